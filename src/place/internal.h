/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_PLACE_INTERNAL_H
#define STRATA_PLACE_INTERNAL_H

#include "place/rules/rules.h"

/*
 * uneven_prices.c: Jobs whose price on a node depends on the other nodes, such
 * as those with -n or --gpus. A search needs one price for each node, so it
 * assumes a portion. Its choice is then laid out as Slurm would, and priced.
 * Where a layer has to pay more than was assumed, the search is repeated with
 * that much less room.
 */

typedef bool (*place_fn)(candidates_t *candidates, const shape_t *shape,
			 const int64_t *room, bool any, placement_t *placement);

/* Whether the job is one of those. */
bool uneven_are_open(const candidates_t *candidates, const shape_t *shape);

/* Places it by calls of place. A failure that is not cut short is a proof. */
bool uneven_place(candidates_t *candidates, const shape_t *shape,
		  const int64_t *room, bool any, place_fn place,
		  placement_t *placement);

/* Whether a layer around all candidates lacks room for any spread of it. */
bool uneven_exceed_a_layer(const candidates_t *candidates, const shape_t *shape,
			   const int64_t *room, shortfall_t *shortfall);

/* dispatch.c: Sends each search of a placement to the rules that apply. */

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
} job_search_t;

static inline int round_up(int count, int step)
{
	return (int) MIN(divide_up(count, step) * step, INT_MAX);
}

/* Searches the usable runs as they are ranked; the result is search.best. */
bool dispatch_search(job_search_t *job, int least, int most, bool any);

/* Whether the budget allows one more turn of a loop; sets cut_short if not. */
bool dispatch_may_go_on(job_search_t *job);

/* After a search has failed with less budget than one that succeeded. */
bool dispatch_take_witness(job_search_t *job);

/* node_range.c: How many nodes of its range a job can have. */

/*
 * The most nodes from low to high that can be placed, which the witness then
 * has; or 0. Both must be whole segments. It leaves some of the budget.
 */
int range_most_that_fit(job_search_t *job, int low, int high);

/* prefer_layers.c: Searches inside single layers; keeps what is as tight. */

/* Moves search.best inside its MODE_1 layers, and to fewer MODE_2 layers. */
void prefer_layers(job_search_t *job);

#endif
