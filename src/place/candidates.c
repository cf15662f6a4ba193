/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/candidates.h"

#include "model/topology.h"

candidates_t *candidates_create(const model_t *model,
				const topology_t *topology,
				const request_t *request)
{
	arena_t *arena = arena_create();
	candidates_t *offer = ARENA_NEW(arena, candidates_t, 1);

	offer->arena = arena;
	offer->model = model;
	offer->request = request;
	if (topology && topology_has_members(topology)) {
		offer->topology = topology;
		offer->sorts[offer->sort_count++] = &topology->members;
	}
	for (int i = 0; i < request->count; i++)
		offer->sorts[offer->sort_count++] =
			&model->resources[request->at[i].resource].members;
	return offer;
}

void candidates_destroy(candidates_t *offer)
{
	if (!offer)
		return;
	xfree(offer->indexes);
	xfree(offer->nodes);
	arena_destroy(offer->arena);
}

void candidates_reserve(candidates_t *offer, int count)
{
	if (count <= offer->capacity)
		return;
	offer->capacity = count;
	xrealloc_nz(offer->indexes, count * sizeof(int));
	xrealloc_nz(offer->nodes, count * sizeof(int));
}

/* How many of the nodes, from the first on, have its class in every sort. */
static int count_alike(const candidates_t *offer, const int *nodes, int count)
{
	for (int i = 0; i < offer->sort_count; i++) {
		const membership_t *sort = offer->sorts[i];
		int class = membership_class(sort, nodes[0]), same = 1;

		while (same < count &&
		       membership_class(sort, nodes[same]) == class)
			same++;
		count = same;
	}
	return count;
}

static bool joins_last_lot(const candidates_t *offer, const traits_t *traits)
{
	return offer->lot_count &&
	       !memcmp(&offer->lots[offer->lot_count - 1].traits, traits,
		       sizeof(*traits)) &&
	       count_alike(offer, &offer->nodes[offer->count - 1], 2) == 2;
}

/* Makes lots of the nodes that have been listed after the last. */
static void add_lots(candidates_t *offer, int count, const traits_t *traits)
{
	int end = offer->count + count;

	for (bool joins = count && joins_last_lot(offer, traits);
	     offer->count < end; joins = false) {
		int alike = count_alike(offer, &offer->nodes[offer->count],
					end - offer->count);

		if (!joins)
			*ARENA_PUSH(offer->arena, offer->lots,
				    offer->lot_count) =
				(lot_t) { offer->count, 0, *traits };
		offer->lots[offer->lot_count - 1].count += alike;
		offer->count += alike;
	}
}

static void make_space(candidates_t *offer, int count)
{
	if (offer->count + count > offer->capacity)
		candidates_reserve(offer, MAX(offer->count + count,
					      MAX(256, 4 * offer->capacity)));
}

void candidates_add(candidates_t *offer, int index, int node,
		    const traits_t *traits)
{
	make_space(offer, 1);
	offer->indexes[offer->count] = index;
	offer->nodes[offer->count] = node;
	add_lots(offer, 1, traits);
}

void candidates_add_alike(candidates_t *offer, const ints_t *indexes,
			  const int *nodes, const traits_t *traits)
{
	int first = offer->count, count = indexes->count;

	make_space(offer, count);
	for (int i = 0; i < count; i++) {
		offer->indexes[first + i] = indexes->at[i];
		offer->nodes[first + i] = nodes[indexes->at[i]];
	}
	add_lots(offer, count, traits);
}

bool candidates_are_within(const candidates_t *offer, int layer)
{
	const model_t *model = offer->model;
	const resource_t *resource =
		&model->resources[model->layers[layer].resource];

	for (int i = 0; i < offer->lot_count; i++) {
		int node = offer->nodes[offer->lots[i].first];

		if (!ints_has(membership_sets(&resource->members, node),
			      layer - resource->first))
			return false;
	}
	return true;
}
