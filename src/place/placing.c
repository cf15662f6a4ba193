/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/placing.h"

#include "place/block.h"
#include "place/contiguous.h"
#include "place/scope.h"
#include "place/segments.h"
#include "place/tree.h"

#define MOST_SEGMENT_COUNTS 32

bool placing_may_go_on(placing_t *placing)
{
	bool may =
		placing->supply.candidates->budget->steps >= BUDGET_STEPS / 8;

	placing->search.cut_short |= !may;
	return may;
}

static bool search_once(placing_t *placing, int least, int most, bool any)
{
	supply_t *supply = &placing->supply;
	budget_t *budget = supply->candidates->budget;
	const shape_t *shape = supply->shape;
	search_t *search = &placing->search;
	goal_t *goal = &placing->goal;

	*goal = (goal_t) { least, most, INT_MAX, .any = any };
	placing->top = NONE;
	/* Half, so that one search cannot spoil all those after it. */
	search->allowed = budget->steps / 2;
	supply->steps = 0;
	if (budget->steps < -BUDGET_STEPS) {
		search->best.found = false;
		search->cut_short = true;
	} else if (shape->style == STYLE_CONSECUTIVE) {
		search_contiguous(search, goal);
	} else if (!supply->topology) {
		search_begin(search, goal);
		search_set_range(search, 0, 1);
		search_scope(search);
	} else if (supply->topology->kind == TOPOLOGY_TREE) {
		goal->max_leaves =
			shape->max_leaves ? shape->max_leaves : INT_MAX;
		placing->top = search_tree(search, goal);
	} else if (shape->segment) {
		search_segments(search, goal);
	} else {
		search_blocks(search, goal, 0, supply->leaf_count);
	}
	budget->steps -= supply->steps + supply->leaf_count;
	return search->best.found;
}

/* Unequal nodes in segments: keeps to those that give their share. */
static bool search_equal_shares(placing_t *placing, int nodes, bool any)
{
	supply_t *supply = &placing->supply;
	ints_t poor = { 0 };
	bool found;

	for (int i = 0; i < supply->run_count; i++) {
		usable_run_t *run = &supply->runs[i];

		for (int tres = 0; tres < PLACE_TRES; tres++) {
			if (run->usable && !run->node_run->traits.required &&
			    (uint64_t) run->node_run->traits.tres_avail[tres] *
					    nodes <
				    supply->shape->tres_needed[tres]) {
				run->usable = false;
				ints_push(supply->arena, &poor, i);
			}
		}
	}
	found = poor.count && search_once(placing, nodes, nodes, any);
	for (int i = 0; i < poor.count; i++)
		supply->runs[poor.at[i]].usable = true;
	return found;
}

static bool search_segment_counts(placing_t *placing, int least, int most,
				  bool any)
{
	int segment = placing->supply.shape->segment;

	for (int nodes = least, tried = 0;
	     nodes <= most && tried < MOST_SEGMENT_COUNTS &&
	     (!tried || placing_may_go_on(placing));
	     nodes += segment, tried++) {
		if (search_once(placing, nodes, nodes, any) ||
		    search_equal_shares(placing, nodes, any))
			return true;
	}
	placing->search.cut_short |=
		most - least >= MOST_SEGMENT_COUNTS * segment;
	return false;
}

/* The block rules depend on the node count; the strictest are tried first. */
static bool search_block_classes(placing_t *placing, int least, int most,
				 bool any)
{
	const topology_t *topology = placing->supply.topology;

	while (least <= most) {
		int floor = block_class_floor(topology, least), last = least;

		while (last < most &&
		       block_class_floor(topology, last + 1) == floor)
			last++;
		if (search_once(placing, least, last, any))
			return true;
		least = last + 1;
		/* The last class has the loosest rules. */
		if (least <= most && !placing_may_go_on(placing))
			least = MAX(least, block_class_floor(topology, most));
	}
	return false;
}

static bool search_by_rules(placing_t *placing, int least, int most, bool any)
{
	const supply_t *supply = &placing->supply;

	if (supply->shape->segment)
		return search_segment_counts(placing, least, most, any);
	if (supply->topology && supply->topology->kind == TOPOLOGY_BLOCK)
		return search_block_classes(placing, least, most, any);
	return search_once(placing, least, most, any);
}

bool placing_search(placing_t *placing, int least, int most, bool any)
{
	placing->search.best.found = false;
	if (!search_by_rules(placing, least, most, any))
		return false;
	if (any) {
		solution_copy(&placing->witness, &placing->search.best,
			      &placing->supply);
		placing->witness_skip = placing->search.skip;
	}
	return true;
}

bool placing_take_witness(placing_t *placing)
{
	solution_copy(&placing->search.best, &placing->witness,
		      &placing->supply);
	placing->search.skip = placing->witness_skip;
	placing->search.cut_short |= placing->witness.found;
	return placing->witness.found;
}
