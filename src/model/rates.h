/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding a node's rates, and the GRES that have any. */
#ifndef STRATA_MODEL_RATES_H
#define STRATA_MODEL_RATES_H

#include "model/model.h"

/* The resource's own entry for a node, which may be NONE; or NULL. */
static inline const rate_t *rates_of(const resource_t *resource, int node)
{
	int class = membership_class(&resource->rated, node);

	return class ? &resource->rates[resource->rated.sets[class].at[0]]
		     : NULL;
}

/* Whether any resource has rates. */
bool rates_exist(const model_t *model);

/*
 * typed is name:type, or name. Returns its id, or NONE if there are too many.
 */
int rates_add_gres(model_t *model, const char *name, const char *typed);

/* That of the type, which may be NULL; else that of the name; else NONE. */
int rates_find_gres(const model_t *model, const char *name, const char *type);

/* Whether a name or name:type is a part of a GPU: a MIG slice, a shard or MPS.
 */
bool rates_is_slice(const char *typed);

#endif
