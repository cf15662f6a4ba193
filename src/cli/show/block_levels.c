/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/show/show.h"
#include "place/place.h"

static bool is_idle(const view_t *view, int node)
{
	return view->nodes[node].known && !view->nodes[node].busy;
}

static bool is_free(const view_t *view, const topology_t *blocks, int id)
{
	const ints_t *nodes = &blocks->units[id].nodes;
	int idle = 0;

	for (int i = 0; i < nodes->count; i++)
		idle += is_idle(view, nodes->at[i]);
	return idle >= blocks->sizes[0];
}

static int count_free(const view_t *view, const topology_t *blocks, int span)
{
	int count = 0, run = 0;

	for (int id = 0; id < blocks->unit_count; id++) {
		run = (id % span ? run : 0) + is_free(view, blocks, id);
		count += run == span;
	}
	return count;
}

static int largest_job(candidates_t *candidates, int most)
{
	placement_t placement;

	return place_job(candidates, &(shape_t) { 1, most, most }, NULL,
			 &placement)
		       ? placement.nodes.count
		       : 0;
}

int block_levels(const view_t *view, const topology_t *blocks,
		 block_level_t **levels)
{
	static const request_t nothing;
	candidates_t *candidates =
		candidates_create(view->model, blocks, &nothing);
	int count = 0, nodes = 0;

	for (int id = 0; id < view->node_count; id++) {
		if (!membership_class(&blocks->members, id))
			continue;
		nodes++;
		if (is_idle(view, id))
			candidates_add(candidates, id, id, &(traits_t) { 0 });
	}
	for (int i = 0; i < blocks->size_count; i++)
		*ARENA_PUSH(view->arena, *levels, count) = (block_level_t) {
			blocks->sizes[i],
			count_free(view, blocks, topology_span(blocks, i)),
			largest_job(candidates, blocks->sizes[i])
		};
	if (count && nodes > blocks->sizes[count - 1])
		*ARENA_PUSH(view->arena, *levels, count) =
			(block_level_t) { nodes, NONE,
					  largest_job(candidates, nodes) };
	candidates_destroy(candidates);
	return count;
}
