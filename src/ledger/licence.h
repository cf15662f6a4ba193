/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Slurm's licence strings, such as "power:1000,matlab;lic(n[1-4]):2". */
#ifndef STRATA_LEDGER_LICENCE_H
#define STRATA_LEDGER_LICENCE_H

#include "model/model.h"

/* Between resource and layer in the name of a layer's licence row. */
#define LAYER_SEPARATOR '/'

/*
 * After a resource's name, in that of the licence that accounts for its totals.
 */
#define TOTAL_ENDING "_total"

typedef struct {
	char *name;
	char *nodes; /* in parentheses after the name, or NULL */
	char *value; /* or NULL */
} licence_t;

/* Cuts the next item out of *text, in place. False at the end. */
bool licence_next(char **text, licence_t *item);

/* The layer that a row's name, "resource/layer", stands for; or NONE. */
int licence_layer(const model_t *model, const char *name);

/* The resource whose totals a name would stand for, or NONE. */
int licence_total_of(const model_t *model, const char *name);

#endif
