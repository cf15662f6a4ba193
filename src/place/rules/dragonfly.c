/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/rules/rules.h"

static bool take_required(search_t *search, const ints_t *fabric)
{
	supply_t *supply = search->supply;

	for (int i = 0; i < supply->required.count; i++) {
		const usable_run_t *run = &supply->runs[supply->required.at[i]];

		for (int j = 0; j < run->leaves->count; j++) {
			if (ints_has(fabric, run->leaves->at[j]))
				supply_take(supply, supply->required.at[i],
					    run->leaves->at[j],
					    run->node_run->count);
		}
		if (run->taken < run->node_run->count)
			return false;
	}
	return true;
}

/* Brings each leaf up to so many nodes. Returns whether any might give more. */
static bool deal(search_t *search, const ints_t *fabric, int each)
{
	supply_t *supply = search->supply;
	bool more = false;

	for (int rank = supply->ranked.count - 1; rank >= 0; rank--) {
		int leaf = supply->ranked.at[rank];

		if (search_goal_is_met(search) ||
		    supply->nodes == search->goal.most)
			return false;
		if (ints_has(fabric, leaf))
			more |= supply->leaves[leaf].taken >= each ||
				supply_take_leaf(supply, leaf, 1);
	}
	return more;
}

void spread_over_leaves(search_t *search, const goal_t *goal, int top)
{
	supply_t *supply = search->supply;
	const unit_t *units = supply->topology->units;
	bool dealing;

	while (units[top].parent != NONE)
		top = units[top].parent;
	search->goal = *goal;
	dealing = take_required(search, &units[top].leaves);
	for (int each = 1; dealing && deal(search, &units[top].leaves, each);
	     each++)
		;
	if (dealing && search_goal_is_met(search) &&
	    !supply_unpaid(supply, supply->stack, supply->depth))
		solution_capture(&search->best, supply, 0);
	supply_undo(supply, 0);
}
