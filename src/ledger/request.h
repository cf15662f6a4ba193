/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a job asks of the layered resources. */
#ifndef STRATA_LEDGER_REQUEST_H
#define STRATA_LEDGER_REQUEST_H

#include "model/model.h"

#define MOST_DEMANDS (MOST_NAMED + MOST_DEFAULTS)

/* Ends the licence name under which a share of a resource's rate is stored. */
#define SHARE_MARK '%'

/* On each node it costs the more of its amount and its share of the rate. */
typedef struct {
	int resource;
	int amount;
	bool implied; /* the job does not name it, so nodes in no layer stay
			 usable */
	int layer; /* MODE_1: the layer that already pays, or NONE */
	int share; /* percent */

	/* Once the nodes are known, and only where rates bear on it; see
	 * price.h. */
	const int *prices; /* in the order of those nodes */
	const char *terms; /* how the dearest is made up, or NULL */

	bool as_asked; /* it is priced as if every node could take its share off
			*/
} demand_t;

typedef struct quote quote_t;

typedef struct {
	int count;
	const quote_t *quote; /* or NULL */
	demand_t at[MOST_DEMANDS];
} request_t;

/* Copies only what is in use; a request is large. */
void request_copy(request_t *to, const request_t *from);

/*
 * The resource that a licence name stands for, as a count or a share; or NONE.
 */
int request_resource(const model_t *model, const char *name);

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

/* These return NULL, or which amount is below its minimum, to be xfreed. */
char *demand_check_minimum(const resource_t *resource, const demand_t *demand);
char *request_check_minimums(const model_t *model, const request_t *request);

/*
 * Adds what a job pays without asking: defaults, rates, the minimum share under
 * a count, and the resources that follow.
 */
void request_add_defaults(const model_t *model, request_t *request);

/* The last of those alone. */
void request_add_followers(const model_t *model, request_t *request);

/* A device may be mended, so what nodes can take off proves nothing against a
 * job. */
void request_take_as_asked(request_t *request);

/*
 * Drops the demands that bind no node or layer: for nothing, or only observed.
 */
void request_drop_unbinding(const model_t *model, request_t *request);

/* The request's own demand for a resource, or NULL. */
demand_t *request_find(const request_t *request, int resource);

#endif
