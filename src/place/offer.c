/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/offer.h"

#include "model/topology.h"

offer_t *offer_create(const model_t *model, const topology_t *topology,
		      const request_t *request)
{
	arena_t *arena = arena_create();
	offer_t *offer = ARENA_NEW(arena, offer_t, 1);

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

void offer_destroy(offer_t *offer)
{
	if (!offer)
		return;
	xfree(offer->indexes);
	xfree(offer->nodes);
	arena_destroy(offer->arena);
}

void offer_reserve(offer_t *offer, int count)
{
	if (count <= offer->capacity)
		return;
	offer->capacity = count;
	xrealloc_nz(offer->indexes, count * sizeof(int));
	xrealloc_nz(offer->nodes, count * sizeof(int));
}

void offer_add(offer_t *offer, int index, int node, const traits_t *traits)
{
	bool alike = offer->lot_count &&
		     !memcmp(&offer->lots[offer->lot_count - 1].traits, traits,
			     sizeof(*traits));

	for (int i = 0; i < offer->sort_count; i++) {
		int class = membership_class(offer->sorts[i], node);

		alike &= class == offer->classes[i];
		offer->classes[i] = class;
	}
	if (!alike)
		*ARENA_PUSH(offer->arena, offer->lots, offer->lot_count) =
			(lot_t){ offer->count, 0, *traits };
	offer->lots[offer->lot_count - 1].count++;
	if (offer->count == offer->capacity)
		offer_reserve(offer, MAX(256, 4 * offer->capacity));
	offer->indexes[offer->count] = index;
	offer->nodes[offer->count++] = node;
}
