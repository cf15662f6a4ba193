/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "price/price.h"

static size_t size_of_kind(const model_t *model)
{
	return offsetof(node_kind_t, gres) +
	       model->gres.count * sizeof(int64_t);
}

static void note_mixed(kinds_t *kinds, const node_kind_t *kind)
{
	uint64_t seen = 0;

	for (int id = 0; id < kinds->model->gres.count; id++) {
		uint64_t bit = (uint64_t) !!kind->gres[id]
			       << kinds->model->untyped[id];

		kinds->mixed |= seen & bit;
		seen |= bit;
	}
}

static bool have_same_rates(const model_t *model, int a, int b)
{
	for (int id = 0; id < model->resource_count; id++) {
		if (rates_of(&model->resources[id], a) !=
		    rates_of(&model->resources[id], b))
			return false;
	}
	return true;
}

static int class_for(kinds_t *kinds, int node, const node_kind_t *kind)
{
	char *key = xstrdup_printf("%" PRId64 " %" PRId64 " %" PRId64
				   " %" PRIx64 " %" PRIx64 " %" PRId64,
				   kind->cpus, kind->threads, kind->socket_cpus,
				   kind->on_request, kind->unconsumed,
				   kind->is_asleep);
	int class;

	for (int id = 0; id < kinds->model->gres.count; id++)
		xstrfmtcat(key, " %" PRId64, kind->gres[id]);
	FOR_EACH (const resource_t, resource, kinds->model->resources,
		  kinds->model->resource_count)
		if (resource->rate_count)
			xstrfmtcat(key, " %d",
				   membership_class(&resource->rated, node));
	if ((class = names_add(&kinds->keys, key)) == kinds->count) {
		*ARENA_PUSH(kinds->arena, kinds->at, kinds->count) = *kind;
		note_mixed(kinds, kind);
	}
	xfree(key);
	return class;
}

kinds_t *kinds_create(arena_t *arena, const model_t *model)
{
	static const node_kind_t unknown;
	kinds_t *kinds = ARENA_NEW(arena, kinds_t, 1);

	*kinds = (kinds_t) {
		model,
		arena,
		{ model->nodes.count,
		  ARENA_NEW(arena, int, model->nodes.count) },
		.keys.arena = arena,
		.last = NONE,
	};
	class_for(kinds, NONE, &unknown);
	for (int node = 0; node < model->nodes.count; node++)
		kinds_set(kinds, node, &unknown);
	return kinds;
}

void kinds_set(kinds_t *kinds, int node, const node_kind_t *kind)
{
	if (node < 0 || node >= kinds->members.node_count)
		return;
	kinds->members.class_of[node] =
		!memcmp(kind, kinds_of(kinds, kinds->last),
			size_of_kind(kinds->model)) &&
				have_same_rates(kinds->model, node, kinds->last)
			? membership_class(&kinds->members, kinds->last)
			: class_for(kinds, node, kind);
	kinds->last = node;
}

bool gres_is_shared(const char *name)
{
	return !xstrcmp(name, "shard") || !xstrcmp(name, "mps");
}

void kind_add_gres(const model_t *model, const char *text, node_kind_t *kind)
{
	char *copy = xstrdup(text), *rest = copy;
	gres_item_t item;

	while (gres_text_next(&rest, &item)) {
		int id = rates_find_gres(model, item.name, item.type);

		if (id == NONE)
			continue;
		kind->gres[id] += MIN(item.count, INT64_MAX - kind->gres[id]);
		kind->unconsumed |= (uint64_t) item.no_consume << id;
		kind->on_request |= (uint64_t) gres_is_shared(item.name) << id;
	}
	xfree(copy);
}
