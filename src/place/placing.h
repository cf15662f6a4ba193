/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One placement in progress: sends each search to the rules that apply. */
#ifndef STRATA_PLACE_PLACING_H
#define STRATA_PLACE_PLACING_H

#include "place/fabric.h"

typedef struct {
	supply_t supply;
	search_t search;
	int least; /* the node counts that are still in question */
	int most;
	bool is_growing; /* a range, by many searches */
	solution_t witness; /* of the last search that found one */
	int witness_skip;
	goal_t goal; /* of the last search */
	int top; /* the switch that it found in a tree, or NONE */
	reach_t reach; /* of what it found; a tree's leaves are not counted */
} placing_t;

static inline int round_up(int count, int step)
{
	return (int) MIN(divide_up(count, step) * step, INT_MAX);
}

/* Searches the usable runs as they are ranked; the result is search.best. */
bool placing_search(placing_t *placing, int least, int most, bool any);

/* Whether the budget allows one more turn of a loop; sets cut_short if not. */
bool placing_may_go_on(placing_t *placing);

/* After a search has failed with less budget than an earlier one that did not.
 */
bool placing_take_witness(placing_t *placing);

#endif
