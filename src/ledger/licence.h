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

/* What strays in a layer, and the part that is proven, share a field of its
 * row. */
static inline int64_t licence_pack_stray(int64_t stray, int64_t proven)
{
	return MIN(stray, MOST_AMOUNT) << 32 | MIN(proven, MOST_AMOUNT);
}

static inline int64_t licence_stray(int64_t packed, bool proven_only)
{
	return proven_only ? packed & MOST_AMOUNT : packed >> 32;
}

/* Cuts the next item out of *text, in place. False at the end. */
bool licence_next(char **text, licence_t *item);

/* The layer that a row's name, "resource/layer", stands for; or NONE. */
int licence_layer(const model_t *model, const char *name);

/* The resource whose totals a name would stand for, or NONE. */
int licence_total_of(const model_t *model, const char *name);

#endif
