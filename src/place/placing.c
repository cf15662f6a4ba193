/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/placing.h"

#include "place/block.h"
#include "place/contiguous.h"
#include "place/scope.h"
#include "place/segments.h"
#include "place/tree.h"

#define MOST_SEGMENT_COUNTS 32

/* The caller mends a smaller job's poor segments, and may do better. */
#define FEWEST_NODES_SHARED_OUT 32

bool placing_may_go_on(placing_t *placing)
{
	bool may =
		placing->supply.candidates->budget->steps >= BUDGET_STEPS / 8;

	placing->search.cut_short |= !may;
	return may;
}

static goal_t goal_for(const shape_t *shape, int least, int most, bool any)
{
	goal_t goal = { least, most, INT_MAX, .any = any };

	if (shape->tight && shape->tight->kind == TIGHT_LEAVES)
		goal.max_leaves = tight_step(shape->tight, least)->most;
	else if (shape->tight)
		goal.max_levels = tight_step(shape->tight, least)->most;
	return goal;
}

static void search_switches(placing_t *placing)
{
	const supply_t *supply = &placing->supply;

	if (supply->shape->max_leaves)
		placing->goal.max_leaves = MIN(placing->goal.max_leaves,
					       supply->shape->max_leaves);
	placing->top = search_tree(&placing->search, &placing->goal);
	if (placing->top != NONE)
		placing->reach.level =
			supply->topology->units[placing->top].level;
}

static bool search_once(placing_t *placing, int least, int most, bool any)
{
	supply_t *supply = &placing->supply;
	budget_t *budget = supply->candidates->budget;
	const shape_t *shape = supply->shape;
	search_t *search = &placing->search;
	goal_t *goal = &placing->goal;

	*goal = goal_for(shape, least, most, any);
	placing->top = NONE;
	placing->reach = (reach_t) { 0 };
	/* A part, so that one search cannot spoil all those after it. */
	search->allowed = budget->steps / (placing->is_growing ? 8 : 2);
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
		search_switches(placing);
	} else if (supply->candidates->fabric) {
		placing->reach = search_fabric(search, goal);
	} else {
		search_segments(search, goal);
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

/* The segments that are short of their tasks, unless the job is small. */
static int count_poor_segments(const placing_t *placing, int nodes)
{
	const supply_t *supply = &placing->supply;
	const shape_t *shape = supply->shape;
	const solution_t *found = &placing->search.best;
	uint64_t task = shape->cpus_per_task, share, cpus = 0;
	int poor = 0, left = shape->segment;

	if (!task || !supply->unequal || nodes < FEWEST_NODES_SHARED_OUT)
		return 0;
	share = shape->tres_needed[0] / task / (nodes / shape->segment) * task;
	for (int i = 0; i < found->count; i++) {
		const taking_t *taking = &found->takings[i];

		for (int j = 0; j < taking->count; j++) {
			cpus += supply->runs[taking->run]
					.node_run->traits.tres_avail[0];
			if (--left)
				continue;
			poor += cpus < share;
			cpus = 0;
			left = shape->segment;
		}
	}
	return poor;
}

/* Drops the solution if it has poor segments; returns how many. */
static int drop_if_poor(placing_t *placing, int nodes)
{
	int poor = count_poor_segments(placing, nodes);

	if (poor) {
		placing->search.best.found = false;
		placing->search.cut_short = true;
	}
	return poor;
}

/* As a last resort it leaves a few poor segments, for the caller to mend. */
static bool search_shares(placing_t *placing, int nodes, bool any, bool is_last)
{
	int poor = 0;

	if (search_once(placing, nodes, nodes, any) &&
	    !(poor = drop_if_poor(placing, nodes)))
		return true;
	if (search_equal_shares(placing, nodes, any) &&
	    !drop_if_poor(placing, nodes))
		return true;
	return is_last && poor && poor < MOST_POOR_SEGMENTS &&
	       search_once(placing, nodes, nodes, any);
}

/* With fewer nodes, no segment with a required node could have its tasks. */
static int fewest_for_required(const supply_t *supply)
{
	const shape_t *shape = supply->shape;
	int64_t task = shape->cpus_per_task, poorest = UINT32_MAX, richest = 0;
	int64_t tasks, segments;

	if (!task || !supply->required.count)
		return 0;
	for (int i = 0; i < supply->run_count; i++) {
		const traits_t *traits = &supply->runs[i].node_run->traits;

		richest = MAX(richest, traits->tres_avail[0]);
		if (traits->required)
			poorest = MIN(poorest, traits->tres_avail[0]);
	}
	tasks = (poorest + (shape->segment - 1) * richest) / task;
	segments = (int64_t) shape->tres_needed[0] / task / (tasks + 1) + 1;
	return (int) MIN(segments * shape->segment, INT_MAX);
}

static bool search_segment_counts(placing_t *placing, int least, int most,
				  bool any)
{
	int segment = placing->supply.shape->segment;

	least = MAX(least, fewest_for_required(&placing->supply));
	for (int nodes = least, tried = 0;
	     nodes <= most && tried < MOST_SEGMENT_COUNTS &&
	     (!tried || placing_may_go_on(placing));
	     nodes += segment, tried++) {
		if (search_shares(placing, nodes, any, nodes + segment > most))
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
