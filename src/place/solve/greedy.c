/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/solve/solve.h"

/* Pinned nodes need the rest of their segment before anything else is taken. */
static bool restart_from_pins(search_t *search)
{
	const goal_t *goal = &search->goal;
	supply_t *supply = search->supply;

	supply_undo(supply, search->base);
	if (!search_take_pins(search))
		return false;
	for (int i = 0; goal->segment && i < search->pin_count; i++) {
		int leaf = search->pins[i].leaf,
		    has = supply->leaves[leaf].taken;
		int lack =
			(goal->segment - has % goal->segment) % goal->segment;

		if ((goal->one_segment_a_block && has > goal->segment) ||
		    supply_take_leaf(supply, leaf, lack) < lack)
			return false;
	}
	return supply->nodes <= goal->most;
}

/* Takes whole segments, of up to so many nodes, and returns the nodes. */
static int take_leaf(search_t *search, int leaf, int most)
{
	const goal_t *goal = &search->goal;
	supply_t *supply = search->supply;
	int depth = supply->depth, count;

	most = MIN(most, goal->least - supply->nodes);
	if (goal->one_segment_a_block)
		most = MIN(most, goal->segment - supply->leaves[leaf].taken);
	count = supply_take_leaf(supply, leaf, most);
	if (!goal->segment || count % goal->segment == 0)
		return count;
	supply_undo(supply, depth);
	return supply_take_leaf(supply, leaf, count - count % goal->segment);
}

int leaf_gain(search_t *search, int leaf)
{
	int depth = search->supply->depth,
	    gain = take_leaf(search, leaf, INT_MAX);

	supply_undo(search->supply, depth);
	return gain;
}

bool take_largest_leaves(search_t *search, const ints_t *leaves, int most)
{
	supply_t *supply = search->supply;
	entry_t *heap = search->heap;
	int count = 0;

	if (!restart_from_pins(search))
		return false;
	for (int i = 0; i < leaves->count; i++) {
		int leaf = leaves->at[i];

		if (search->is_forced[leaf])
			take_leaf(search, leaf, INT_MAX);
		else
			heap[count++] =
				(entry_t) { search_leaf_yield(search, leaf),
					    leaf };
	}
	supply->steps += count / 4;
	while (count && most > 0 && !search_goal_is_met(search)) {
		int depth = supply->depth;
		int gain = take_leaf(search, heap[0].item, INT_MAX);

		heap[0].key = gain;
		supply->steps++;
		if (!gain || search_goal_is_met(search) ||
		    heap_top_holds(heap, count)) {
			most -= gain > 0;
			heap[0] = heap[--count];
		} else {
			supply_undo(supply, depth);
		}
		heap_sift_down(heap, count, 0);
	}
	return search_goal_is_met(search);
}

/* A leaf's key is minus its last segment's price; the next costs no less. */
static void take_cheapest_segments(search_t *search, const ints_t *leaves)
{
	supply_t *supply = search->supply;
	entry_t *heap = search->heap;
	int count = leaves->count;

	for (int i = 0; i < count; i++)
		heap[i] = (entry_t) { 0, leaves->at[i] };
	while (count && !search_goal_is_met(search)) {
		int depth = supply->depth;

		heap[0].key = 0;
		if (!take_leaf(search, heap[0].item, search->goal.segment))
			heap[0] = heap[--count];
		for (int i = depth; i < supply->depth; i++)
			heap[0].key -=
				supply->runs[supply->stack[i].run].price *
				supply->stack[i].count;
		if (!heap_top_holds(heap, count))
			supply_undo(supply, depth);
		heap_sift_down(heap, count, 0);
	}
}

static int nodes_wanted(const search_t *search, int run)
{
	const supply_t *supply = search->supply;
	const uint32_t *tres_avail =
		supply->runs[run].node_run->traits.tres_avail;
	int64_t wanted = search->goal.least - supply->nodes;

	for (int tres = 0; supply->scarcest != NONE && tres < PLACE_TRES;
	     tres++) {
		int64_t lack = (int64_t) (supply->shape->tres_needed[tres] -
					  supply->got[tres]);

		if (lack > 0 && tres_avail[tres])
			wanted = MAX(wanted, divide_up(lack, tres_avail[tres]));
	}
	return (int) MIN(wanted, search->goal.most - supply->nodes);
}

/* Among equal runs, each leaf is filled before the next. */
static void take_best_runs(search_t *search, const ints_t *leaves)
{
	supply_t *supply = search->supply;
	int count = 0;

	for (int i = 0; i < leaves->count; i++) {
		const ints_t *runs = &supply->leaves[leaves->at[i]].runs;

		for (int j = 0; j < runs->count; j++, count++) {
			search->offers[count] =
				(taking_t) { runs->at[j], leaves->at[i] };
			search->order[count] =
				(entry_t) { supply->runs[runs->at[j]].tier,
					    count };
		}
	}
	sort_entries(search->order, count);
	supply->steps += count;
	for (int i = 0; i < count && !search_goal_is_met(search); i++) {
		const taking_t *offer = &search->offers[search->order[i].item];

		supply_take(supply, offer->run, offer->leaf,
			    nodes_wanted(search, offer->run));
	}
}

bool take_best_nodes(search_t *search, const ints_t *leaves)
{
	if (!restart_from_pins(search))
		return false;
	if (search->goal.segment)
		take_cheapest_segments(search, leaves);
	else
		take_best_runs(search, leaves);
	return search_goal_is_met(search);
}

bool take_most_nodes(search_t *search, const ints_t *leaves)
{
	supply_t *supply = search->supply;

	if (supply->families != 2 || supply->priced ||
	    supply->scarcest != NONE || search->goal.segment)
		return take_best_nodes(search, leaves);
	if (!restart_from_pins(search))
		return false;
	max_flow_take(supply, leaves->at, leaves->count,
		      search->goal.least - supply->nodes);
	return search_goal_is_met(search);
}
