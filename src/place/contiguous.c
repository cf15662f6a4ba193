/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/contiguous.h"

static bool follows(const supply_t *supply, int at)
{
	return supply->candidates->indexes[at] ==
	       supply->candidates->indexes[at - 1] + 1;
}

static bool is_legal(const search_t *search)
{
	const supply_t *supply = search->supply;

	for (int i = 0; i < supply->required.count; i++) {
		const usable_run_t *run = &supply->runs[supply->required.at[i]];

		if (run->taken < run->node_run->count)
			return false;
	}
	return search_goal_is_met(search) &&
	       !supply_unpaid(supply, supply->stack, supply->depth);
}

/* Takes nodes from a position on, and returns the position that stopped it. */
static int take_stretch(search_t *search, int run, int start)
{
	supply_t *supply = search->supply;
	int at = start;

	for (; run < supply->run_count; run++) {
		const node_run_t *node_run = supply->runs[run].node_run;

		if (node_run->first > at)
			break;
		for (; at < node_run->first + node_run->count; at++) {
			if (supply->nodes == search->goal.most ||
			    search_goal_is_met(search) ||
			    (at > start && !follows(supply, at)) ||
			    !supply_take(supply, run, 0, 1))
				return at;
		}
	}
	return at;
}

void search_contiguous(search_t *search, const goal_t *goal)
{
	supply_t *supply = search->supply;
	int resume = 0;

	search_begin(search, goal);
	/* A stretch stops at the goal, perhaps short of a node that it needs.
	 */
	search->cut_short |= goal->most > goal->least;
	for (int run = 0; run < supply->run_count; run++) {
		const node_run_t *node_run = supply->runs[run].node_run;

		for (int at = MAX(node_run->first, resume);
		     at < node_run->first + node_run->count;
		     at = MAX(at + 1, resume)) {
			int end = take_stretch(search, run, at);

			if (is_legal(search)) {
				solution_capture(&search->best, supply, 0);
				search->skip = at - node_run->first;
			} else if (!search_goal_is_met(search) &&
				   (end == supply->candidates->count ||
				    (end > at && !follows(supply, end)))) {
				resume = end;
			}
			supply_undo(supply, 0);
			if (search->best.found)
				return;
		}
	}
}
