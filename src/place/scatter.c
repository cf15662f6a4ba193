/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Dragonfly networks: replaces the best solution, under switch top, with one
 * that deals its nodes round the leaves of that whole fabric.
 */
#include "place/search.h"

static bool take_required(search_t *search, const ints_t *leaves)
{
	supply_t *supply = search->supply;

	for (int i = 0; i < supply->required.count; i++) {
		const cell_t *cell = &supply->cells[supply->required.at[i]];

		for (int j = 0; j < cell->bins->count; j++) {
			if (ints_has(leaves, cell->bins->at[j]))
				supply_take(supply, supply->required.at[i],
					    cell->bins->at[j],
					    cell->lot->count);
		}
		if (cell->taken < cell->lot->count)
			return false;
	}
	return true;
}

/* Brings each leaf up to so many nodes. Returns whether any might give more. */
static bool deal(search_t *search, const ints_t *leaves, int each)
{
	supply_t *supply = search->supply;
	bool more = false;

	for (int rank = supply->ranked.count - 1; rank >= 0; rank--) {
		int bin = supply->ranked.at[rank];

		if (goal_met(search) || supply->nodes == search->goal.most)
			return false;
		if (ints_has(leaves, bin))
			more |= supply->bins[bin].taken >= each ||
				supply_take_bin(supply, bin, 1);
	}
	return more;
}

void scatter(search_t *search, const goal_t *goal, int top)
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
	if (dealing && goal_met(search) &&
	    !supply_unpaid(supply, supply->stack, supply->depth))
		solution_capture(&search->best, supply, 0);
	supply_undo(supply, 0);
}
