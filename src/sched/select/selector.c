/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/select/select.h"

bool selection_charge(const model_t *model, const request_t *request,
		      const selector_t *selector, const selection_t *result,
		      const int64_t *room, charge_t *charge, refusal_t *refusal)
{
	const ints_t *indexes = &result->nodes;
	ints_t ids = { xmalloc_nz((indexes->count + 1) * sizeof(int)),
		       indexes->count };
	estimate_t estimate =
		quote_estimate(request->quote, &ids, result->portions);
	allocation_t exact = result->exact;
	bool fits;

	for (int i = 0; i < ids.count; i++)
		ids.at[i] = selector->node_ids[indexes->at[i]];
	exact.nodes = &ids;
	fits = place_charge(model, request,
			    exact.allot ? &exact : &estimate.allocation, room,
			    charge, refusal);
	xfree(ids.at);
	return fits;
}

portion_t *selection_sort_portions(arena_t *arena, const placement_t *placement)
{
	int count = placement->indexes.count;
	portion_t *portions;
	entry_t *order;

	if (!placement->portions)
		return NULL;
	order = ARENA_NEW(arena, entry_t, count);
	portions = ARENA_NEW(arena, portion_t, count);
	for (int i = 0; i < count; i++)
		order[i] = (entry_t) { placement->indexes.at[i], i };
	sort_entries(order, count);
	for (int i = 0; i < count; i++)
		portions[i] = placement->portions[order[i].item];
	return portions;
}
