/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * --contiguous: the first stretch of consecutive nodes that the layers can pay
 * for. The cells are in the offer's order. A window that starts inside a cell
 * is recorded in search->skip.
 */
#include "place/search.h"

static bool follows(const supply_t *supply, int at)
{
	return supply->offer->indexes[at] == supply->offer->indexes[at - 1] + 1;
}

static bool is_legal(const search_t *search)
{
	const supply_t *supply = search->supply;

	for (int i = 0; i < supply->required.count; i++) {
		const cell_t *cell = &supply->cells[supply->required.at[i]];

		if (cell->taken < cell->lot->count)
			return false;
	}
	return goal_met(search) &&
	       !supply_unpaid(supply, supply->stack, supply->depth);
}

/* Takes nodes from a position on, and returns the position that stopped it. */
static int take_stretch(search_t *search, int cell, int start)
{
	supply_t *supply = search->supply;
	int at = start;

	for (; cell < supply->cell_count; cell++) {
		const lot_t *lot = supply->cells[cell].lot;

		if (lot->first > at)
			break;
		for (; at < lot->first + lot->count; at++) {
			if (supply->nodes == search->goal.most ||
			    goal_met(search) ||
			    (at > start && !follows(supply, at)) ||
			    !supply_take(supply, cell, 0, 1))
				return at;
		}
	}
	return at;
}

void search_runs(search_t *search, const goal_t *goal)
{
	supply_t *supply = search->supply;
	int resume = 0;

	search_begin(search, goal);
	for (int cell = 0; cell < supply->cell_count; cell++) {
		const lot_t *lot = supply->cells[cell].lot;

		for (int at = MAX(lot->first, resume);
		     at < lot->first + lot->count; at = MAX(at + 1, resume)) {
			int end = take_stretch(search, cell, at);

			if (is_legal(search)) {
				solution_capture(&search->best, supply, 0);
				search->skip = at - lot->first;
			} else if (!goal_met(search) &&
				   (end == supply->offer->count ||
				    (end > at && !follows(supply, end)))) {
				resume = end;
			}
			supply_undo(supply, 0);
			if (search->best.found)
				return;
		}
	}
}
