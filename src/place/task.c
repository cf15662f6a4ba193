/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sends a search to the rules that apply, for each node count in question. */
#include "place/task.h"

#define MOST_SEGMENT_COUNTS 32

static bool search_once(task_t *task, int least, int most, bool any)
{
	const supply_t *supply = &task->supply;
	const shape_t *shape = supply->shape;
	search_t *search = &task->search;
	goal_t *goal = &task->goal;

	*goal = (goal_t) { least, most, INT_MAX, .any = any };
	task->top = NONE;
	if (shape->style == STYLE_CONSECUTIVE) {
		search_runs(search, goal);
	} else if (!supply->topology) {
		search_flat(search, goal);
	} else if (supply->topology->kind == TOPOLOGY_TREE) {
		goal->max_bins =
			shape->max_leaves ? shape->max_leaves : INT_MAX;
		task->top = search_tree(search, goal);
	} else if (shape->segment) {
		search_segments(search, goal);
	} else {
		search_blocks(search, goal, 0, supply->bin_count);
	}
	return search->best.found;
}

/* Unequal nodes in segments: keeps to those that give their share. */
static bool search_equal_shares(task_t *task, int nodes, bool any)
{
	supply_t *supply = &task->supply;
	ints_t poor = { 0 };
	bool found;

	for (int i = 0; i < supply->cell_count; i++) {
		cell_t *cell = &supply->cells[i];

		for (int good = 0; good < PLACE_TRES; good++) {
			if (cell->usable && !cell->lot->traits.required &&
			    (uint64_t) cell->lot->traits.tres_avail[good] *
					    nodes <
				    supply->shape->tres_needed[good]) {
				cell->usable = false;
				ints_push(supply->arena, &poor, i);
			}
		}
	}
	found = poor.count && search_once(task, nodes, nodes, any);
	for (int i = 0; i < poor.count; i++)
		supply->cells[poor.at[i]].usable = true;
	return found;
}

static bool search_segment_counts(task_t *task, int least, int most, bool any)
{
	int segment = task->supply.shape->segment;

	for (int nodes = least, tried = 0;
	     nodes <= most && tried < MOST_SEGMENT_COUNTS;
	     nodes += segment, tried++) {
		if (search_once(task, nodes, nodes, any) ||
		    search_equal_shares(task, nodes, any))
			return true;
	}
	return false;
}

/* The block rules depend on the node count; the strictest are tried first. */
static bool search_block_classes(task_t *task, int least, int most, bool any)
{
	const topology_t *topology = task->supply.topology;

	while (least <= most) {
		int floor = block_class_floor(topology, least), last = least;

		while (last < most &&
		       block_class_floor(topology, last + 1) == floor)
			last++;
		if (search_once(task, least, last, any))
			return true;
		least = last + 1;
	}
	return false;
}

bool task_search(task_t *task, int least, int most, bool any)
{
	const supply_t *supply = &task->supply;

	task->search.best.found = false;
	if (supply->shape->segment)
		return search_segment_counts(task, least, most, any);
	if (supply->topology && supply->topology->kind == TOPOLOGY_BLOCK)
		return search_block_classes(task, least, most, any);
	return search_once(task, least, most, any);
}
