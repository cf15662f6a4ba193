/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a job asks of the layered resources. */
#ifndef STRATA_LEDGER_REQUEST_H
#define STRATA_LEDGER_REQUEST_H

#include "model/model.h"

#define MOST_DEMANDS (MOST_NAMED + MOST_DEFAULTS)

typedef struct {
	int resource;
	int amount;
	bool implied; /* a default, so nodes in no layer stay usable */
	int layer; /* MODE_1: the layer that already pays, or NONE */
} demand_t;

typedef struct {
	int count;
	demand_t at[MOST_DEMANDS];
} request_t;

/* If the name is no plain licence, adds those that there are to choices. */
typedef bool (*is_licence_fn)(const char *name, names_t *choices);

/*
 * Reads a licence string, which may be NULL. Names that are not resources must
 * pass is_licence, if it is given. Returns NULL, or the first fault for the
 * caller to xfree; the request then still holds every demand that was sound.
 */
char *request_parse(const model_t *model, const char *text,
		    is_licence_fn is_licence, request_t *request);

/* The text's other licences and the request's counts, or NULL; to be xfreed. */
char *request_rewrite(const model_t *model, const char *text,
		      const request_t *request);

/* Returns NULL, or which amount is below its minimum, to be xfreed. */
char *request_check_minimums(const model_t *model, const request_t *request);

/* Adds the default of each resource that the request does not name. */
void request_add_defaults(const model_t *model, request_t *request);

/* Drops the demands for nothing, which bind neither nodes nor layers. */
void request_drop_zeros(request_t *request);

/* The request's own demand for a resource, or NULL; and its amount, or 0. */
demand_t *request_find(request_t *request, int resource);
int request_amount(const request_t *request, int resource);

#endif
