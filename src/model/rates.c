/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "model/model.h"

#include <fnmatch.h>

bool rates_exist(const model_t *model)
{
	for (int id = 0; id < model->resource_count; id++) {
		if (model->resources[id].rate_count)
			return true;
	}
	return false;
}

void rates_add_waking(const model_t *model, int node, int sign, int64_t *sums)
{
	FOR_EACH (const resource_t, resource, model->resources,
		  model->resource_count) {
		const resource_t *leader = &model->resources[resource->leader];
		const rate_t *rate =
			leader->has_sleepers &&
					membership_class(&leader->members, node)
				? rates_of(leader, node)
				: NULL;
		const ints_t *layers =
			membership_sets(&resource->members, node);

		for (int i = 0; rate && i < layers->count; i++)
			sums[resource->first + layers->at[i]] +=
				sign * rate->waking;
	}
}

static int add_gres(model_t *model, const char *name, int untyped)
{
	int id = names_find(&model->gres, name);

	if (id != NONE || model->gres.count == MOST_RATED_GRES)
		return id;
	id = names_add(&model->gres, name);
	model->untyped[id] = untyped == NONE ? id : untyped;
	return id;
}

/* NVIDIA names a slice as in 1g.10gb, perhaps after the model. */
bool rates_is_slice(const char *typed)
{
	return !fnmatch("gpu:*[0-9]g.[0-9]*gb*", typed, FNM_CASEFOLD) ||
	       !fnmatch("@(shard|mps)?(:*)", typed, FNM_EXTMATCH);
}

int rates_add_gres(model_t *model, const char *name, const char *typed)
{
	int untyped = add_gres(model, name, NONE);

	return untyped == NONE ? NONE : add_gres(model, typed, untyped);
}

int rates_find_gres(const model_t *model, const char *name, const char *type)
{
	int untyped = name ? names_find(&model->gres, name) : NONE;

	for (int id = untyped + 1;
	     type && untyped != NONE && id < model->gres.count; id++) {
		if (model->untyped[id] == untyped &&
		    !strcmp(model->gres.at[id] + strlen(name) + 1, type))
			return id;
	}
	return untyped;
}
