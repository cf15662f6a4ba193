/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/internal.h"

bool dispatch_may_go_on(job_search_t *job)
{
	bool may = job->supply.candidates->budget->steps >= BUDGET_STEPS / 8;

	job->search.cut_short |= !may;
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

static void search_switches(job_search_t *job)
{
	const supply_t *supply = &job->supply;

	if (supply->shape->max_leaves)
		job->goal.max_leaves =
			MIN(job->goal.max_leaves, supply->shape->max_leaves);
	job->top = search_tree(&job->search, &job->goal);
	if (job->top != NONE)
		job->reach.level = supply->topology->units[job->top].level;
}

static bool search_once(job_search_t *job, int least, int most, bool any)
{
	supply_t *supply = &job->supply;
	budget_t *budget = supply->candidates->budget;
	const shape_t *shape = supply->shape;
	search_t *search = &job->search;
	goal_t *goal = &job->goal;

	*goal = goal_for(shape, least, most, any);
	job->top = NONE;
	job->reach = (reach_t) { 0 };
	/* A part, so that one search cannot spoil all those after it. */
	search->allowed = budget->steps / (job->is_growing ? 8 : 2);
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
		search_switches(job);
	} else if (supply->candidates->fabric) {
		job->reach = search_fabric(search, goal);
	} else {
		search_segments(search, goal);
	}
	budget->steps -= supply->steps + supply->leaf_count;
	return search->best.found;
}

/* Unequal nodes in segments: keeps to those that give their share. */
static bool search_equal_shares(job_search_t *job, int nodes, bool any)
{
	supply_t *supply = &job->supply;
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
	found = poor.count && search_once(job, nodes, nodes, any);
	for (int i = 0; i < poor.count; i++)
		supply->runs[poor.at[i]].usable = true;
	return found;
}

/* The segments that are short of their tasks, unless the job is small. */
static int count_poor_segments(const job_search_t *job, int nodes)
{
	const supply_t *supply = &job->supply;
	const shape_t *shape = supply->shape;
	const solution_t *found = &job->search.best;
	uint64_t task = shape->cpus_per_task, share, cpus = 0;
	int poor = 0, left = shape->segment;

	if (!task || !supply->unequal || nodes < FEWEST_NODES_SHARED_OUT)
		return 0;
	share = shape->tres_needed[0] / task / (nodes / shape->segment) * task;
	FOR_EACH (const taking_t, taking, found->takings, found->count) {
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
static int drop_if_poor(job_search_t *job, int nodes)
{
	int poor = count_poor_segments(job, nodes);

	if (poor) {
		job->search.best.found = false;
		job->search.cut_short = true;
	}
	return poor;
}

/* As a last resort it leaves a few poor segments, for the caller to mend. */
static bool search_shares(job_search_t *job, int nodes, bool any, bool is_last)
{
	int poor = 0;

	if (search_once(job, nodes, nodes, any) &&
	    !(poor = drop_if_poor(job, nodes)))
		return true;
	if (search_equal_shares(job, nodes, any) && !drop_if_poor(job, nodes))
		return true;
	return is_last && poor && poor < MOST_POOR_SEGMENTS &&
	       search_once(job, nodes, nodes, any);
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

static bool search_segment_counts(job_search_t *job, int least, int most,
				  bool any)
{
	int segment = job->supply.shape->segment;

	least = MAX(least, fewest_for_required(&job->supply));
	for (int nodes = least, tried = 0;
	     nodes <= most && tried < MOST_SEGMENT_COUNTS &&
	     (!tried || dispatch_may_go_on(job));
	     nodes += segment, tried++) {
		if (search_shares(job, nodes, any, nodes + segment > most))
			return true;
	}
	job->search.cut_short |= most - least >= MOST_SEGMENT_COUNTS * segment;
	return false;
}

/* The block rules depend on the node count; the strictest are tried first. */
static bool search_block_classes(job_search_t *job, int least, int most,
				 bool any)
{
	const topology_t *topology = job->supply.topology;

	while (least <= most) {
		int floor = block_class_floor(topology, least), last = least;

		while (last < most &&
		       block_class_floor(topology, last + 1) == floor)
			last++;
		if (search_once(job, least, last, any))
			return true;
		least = last + 1;
		/* The last class has the loosest rules. */
		if (least <= most && !dispatch_may_go_on(job))
			least = MAX(least, block_class_floor(topology, most));
	}
	return false;
}

static bool search_by_rules(job_search_t *job, int least, int most, bool any)
{
	const supply_t *supply = &job->supply;

	if (supply->shape->segment)
		return search_segment_counts(job, least, most, any);
	if (supply->topology && supply->topology->kind == TOPOLOGY_BLOCK)
		return search_block_classes(job, least, most, any);
	return search_once(job, least, most, any);
}

bool dispatch_search(job_search_t *job, int least, int most, bool any)
{
	job->search.best.found = false;
	if (!search_by_rules(job, least, most, any))
		return false;
	if (any) {
		solution_copy(&job->witness, &job->search.best, &job->supply);
		job->witness_skip = job->search.skip;
	}
	return true;
}

bool dispatch_take_witness(job_search_t *job)
{
	solution_copy(&job->search.best, &job->witness, &job->supply);
	job->search.skip = job->witness_skip;
	job->search.cut_short |= job->witness.found;
	return job->witness.found;
}
