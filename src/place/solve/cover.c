/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/solve/solve.h"

enum {
	GROUP_OPEN,
	GROUP_IN,
	GROUP_OUT,
	GROUP_TRIED
};

typedef struct {
	search_t *search;
	int limit;
	int leaves;
	int first_group;
	int last_group;
} query_t;

typedef int (*take_fn)(query_t *query, int item);

static int take_leaf(query_t *query, int leaf)
{
	const goal_t *goal = &query->search->goal;
	supply_t *supply = query->search->supply;
	int most = goal->least - supply->nodes, depth = supply->depth, count;

	if (goal->one_segment_a_block)
		most = MIN(most, goal->segment - supply->leaves[leaf].taken);
	count = supply_take_leaf(supply, leaf, most);
	if (!goal->segment || count % goal->segment == 0)
		return count;
	supply_undo(supply, depth);
	return supply_take_leaf(supply, leaf, count - count % goal->segment);
}

/* Pinned nodes need the rest of their segment before anything else is taken. */
static bool complete_segments(search_t *search)
{
	const goal_t *goal = &search->goal;
	supply_t *supply = search->supply;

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

static bool take_forced(query_t *query)
{
	search_t *search = query->search;

	supply_undo(search->supply, search->base);
	if (!search_take_pins(search) || !complete_segments(search))
		return false;
	for (int i = 0; i < search->forced.count; i++)
		take_leaf(query, search->forced.at[i]);
	return true;
}

/* Each key in the heap is at least what its item would add. */
static bool take_largest(query_t *query, int count, int most, take_fn take)
{
	supply_t *supply = query->search->supply;
	entry_t *heap = query->search->heap;

	while (count && most > 0 && !search_goal_is_met(query->search)) {
		int depth = supply->depth, item = heap[0].item;
		int gain = take(query, item);

		heap[0].key = gain;
		supply->steps++;
		if (!gain || search_goal_is_met(query->search) ||
		    heap_top_holds(heap, count)) {
			most -= gain > 0;
			heap[0] = heap[--count];
		} else {
			supply_undo(supply, depth);
		}
		heap_sift_down(heap, count, 0);
	}
	return search_goal_is_met(query->search);
}

static int state_of(const query_t *query, int leaf)
{
	int span = query->search->groups.span;

	return span ? query->search->group_state[leaf / span] : GROUP_IN;
}

/* states is a mask of the group states whose leaves may be used. */
static bool greedy(query_t *query, int states)
{
	search_t *search = query->search;
	int count = 0;

	if (!take_forced(query))
		return false;
	for (int i = query->limit - 1; i >= 0; i--) {
		int leaf = search->open.at[i];

		if (states & (1 << state_of(query, leaf)))
			search->heap[count++] =
				(entry_t) { search_leaf_yield(search, leaf),
					    leaf };
	}
	search->supply->steps += query->limit / 4;
	return take_largest(query, count, query->leaves - search->forced.count,
			    take_leaf);
}

/* Returns the open leaf that adds most, or NONE if the rest cannot suffice. */
static int most_promising(query_t *query, int left)
{
	search_t *search = query->search;
	supply_t *supply = search->supply;
	int64_t reach = supply->nodes;
	int count = 0, depth = supply->depth, best;

	for (int i = 0; i < query->limit; i++) {
		int leaf = search->open.at[i];

		if (search->group_state[leaf] == GROUP_OPEN)
			search->heap[count++] =
				(entry_t) { take_leaf(query, leaf), leaf };
		supply_undo(supply, depth);
	}
	heap_build(search->heap, count);
	best = count ? search->heap[0].item : NONE;
	for (; count && left > 0; left--) {
		reach += search->heap[0].key;
		search->heap[0] = search->heap[--count];
		heap_sift_down(search->heap, count, 0);
	}
	return reach >= search->goal.least ? best : NONE;
}

static bool branch_on_leaves(query_t *query, int left)
{
	search_t *search = query->search;
	int depth = search->supply->depth, leaf;
	bool found;

	if (search_goal_is_met(search))
		return true;
	if (!search_may_branch(search) ||
	    (leaf = most_promising(query, left)) == NONE)
		return false;
	search->group_state[leaf] = GROUP_OUT;
	take_leaf(query, leaf);
	found = branch_on_leaves(query, left - 1);
	if (!found) {
		supply_undo(search->supply, depth);
		found = branch_on_leaves(query, left);
	}
	search->group_state[leaf] = GROUP_OPEN;
	return found;
}

static int take_group(query_t *query, int group)
{
	search_t *search = query->search;
	int span = search->groups.span, count = 0;
	int end = MIN((group + 1) * span, search->supply->leaf_count);

	for (int leaf = group * span; leaf < end; leaf++) {
		if (search->in_scope[leaf] && !search->is_forced[leaf] &&
		    search->position[leaf] < query->limit)
			count += take_leaf(query, leaf);
	}
	return count;
}

static void count_group_use(query_t *query)
{
	search_t *search = query->search;
	const supply_t *supply = search->supply;

	for (int group = query->first_group; group <= query->last_group;
	     group++)
		search->group_use[group] = 0;
	for (int i = search->base; i < supply->depth; i++)
		search->group_use[supply->stack[i].leaf /
				  search->groups.span] +=
			supply->stack[i].count;
}

/* Whether so many more groups could supply the job, on any number of leaves. */
static bool take_groups(query_t *query, int left)
{
	search_t *search = query->search;
	int count = 0;

	if (!take_forced(query))
		return false;
	for (int group = query->first_group; group <= query->last_group;
	     group++) {
		if (search->group_state[group] == GROUP_IN)
			take_group(query, group);
		else if (search->group_state[group] == GROUP_OPEN)
			search->heap[count++] = (entry_t) { INT_MAX, group };
	}
	return take_largest(query, count, left, take_group);
}

/* Tries the groups that the takings so far use, and no other open one. */
static bool greedy_in_used_groups(query_t *query)
{
	char *state = query->search->group_state;
	bool found;

	count_group_use(query);
	for (int group = query->first_group; group <= query->last_group;
	     group++) {
		if (state[group] == GROUP_OPEN &&
		    query->search->group_use[group])
			state[group] = GROUP_TRIED;
	}
	found = greedy(query, 1 << GROUP_IN | 1 << GROUP_TRIED);
	for (int group = query->first_group; group <= query->last_group;
	     group++) {
		if (state[group] == GROUP_TRIED)
			state[group] = GROUP_OPEN;
	}
	return found;
}

static bool branch_on_groups(query_t *query, int left)
{
	search_t *search = query->search;
	int busiest = NONE, used = 0;
	bool found;

	if (left <= 0)
		return !left && greedy(query, 1 << GROUP_IN);
	if (!greedy(query, 1 << GROUP_IN | 1 << GROUP_OPEN))
		return false;
	count_group_use(query);
	for (int group = query->first_group; group <= query->last_group;
	     group++) {
		if (search->group_state[group] != GROUP_OPEN ||
		    !search->group_use[group])
			continue;
		if (!used++ ||
		    search->group_use[group] > search->group_use[busiest])
			busiest = group;
	}
	if (used <= left)
		return true;
	if (!take_groups(query, left))
		return false;
	if (greedy_in_used_groups(query))
		return true;
	if (!search_may_branch(search))
		return false;
	search->group_state[busiest] = GROUP_IN;
	found = branch_on_groups(query, left - 1);
	search->group_state[busiest] = GROUP_OUT;
	found = found || branch_on_groups(query, left);
	search->group_state[busiest] = GROUP_OPEN;
	return found;
}

static bool cover_in_groups(query_t *query)
{
	search_t *search = query->search;
	int span = search->groups.span, left = search->groups.most;
	bool found;

	query->first_group = INT_MAX;
	for (int i = 0; i < search->scope.count; i++) {
		query->first_group =
			MIN(query->first_group, search->scope.at[i] / span);
		query->last_group =
			MAX(query->last_group, search->scope.at[i] / span);
	}
	for (int i = 0; i < search->forced.count; i++) {
		char *state = &search->group_state[search->forced.at[i] / span];

		left -= *state == GROUP_OPEN;
		*state = GROUP_IN;
	}
	found = branch_on_groups(query, left);
	for (int i = 0; i < search->forced.count; i++)
		search->group_state[search->forced.at[i] / span] = GROUP_OPEN;
	return found;
}

/* Under one family it only picks leaves another way, which seldom pays. */
static bool flow_may_help(const search_t *search)
{
	const supply_t *supply = search->supply;

	return supply->crossing && !search->goal.segment &&
	       (supply->families == 2 ||
		(supply->families == 1 && !search->local.found &&
		 !search->best.found));
}

/* The largest leaves often do, and cost far less to try. */
static bool cover_with_prices(query_t *query)
{
	search_t *search = query->search;

	if (!search->groups.span && greedy(query, 1 << GROUP_IN))
		return true;
	supply_undo(search->supply, search->base);
	return search_take_pins(search) && complete_segments(search) &&
	       priced_cover(search, query->limit, query->leaves);
}

static bool cover_with_nodes(query_t *query)
{
	search_t *search = query->search;

	if (search->supply->priced)
		return cover_with_prices(query);
	if (search->groups.span ? cover_in_groups(query)
				: greedy(query, 1 << GROUP_IN))
		return true;
	if (flow_may_help(search) &&
	    flow_cover(search, query->limit, query->leaves))
		return true;
	return !search->groups.span &&
	       (search->supply->overlapping || search->supply->crossing) &&
	       query->leaves < search->forced.count + query->limit &&
	       take_forced(query) &&
	       branch_on_leaves(query, query->leaves - search->forced.count);
}

/* Keeps the leaves of the richest groups that the rule allows; returns how
 * many. */
static int keep_richest_groups(const search_t *search, int *leaves, int count)
{
	int span = search->groups.span, kept = 0;
	int groups = divide_up(search->supply->leaf_count, span);
	int *places = search->group_use;
	entry_t *order = search->heap;

	for (int i = 0; i < groups; i++)
		order[i] = (entry_t) { 0, i };
	/* The forced leaves are listed first, and so have the last word. */
	for (int i = count - 1; i >= 0; i--) {
		int64_t *worth = &order[leaves[i] / span].key;

		*worth =
			search->is_forced[leaves[i]]
				? INT64_MAX
				: *worth + search_leaf_yield(search, leaves[i]);
	}
	sort_entries(order, groups);
	for (int i = 0; i < groups; i++)
		places[order[i].item] = groups - i;
	for (int i = 0; i < count; i++) {
		if (search->is_forced[leaves[i]] ||
		    places[leaves[i] / span] <= search->groups.most)
			leaves[kept++] = leaves[i];
	}
	search->supply->steps += count + groups;
	return kept;
}

/* Unequal nodes: the richest leaves, and failing that the richest nodes. */
static bool cover_with_tres(query_t *query)
{
	search_t *search = query->search;
	int *leaves = search->forced.at, count = search->forced.count;
	int richest = MIN(query->leaves, count + query->limit);

	/* The forced list has space for the whole scope. */
	for (int i = query->limit - 1; i >= 0; i--)
		leaves[count++] = search->open.at[i];
	if (fill(search, leaves, richest, query->leaves))
		return true;
	supply_undo(search->supply, search->base);
	if (richest < count && fill(search, leaves, count, query->leaves))
		return true;
	supply_undo(search->supply, search->base);
	if (!search->groups.span)
		return false;
	count = keep_richest_groups(search, leaves, count);
	return fill(search, leaves, count, query->leaves);
}

static void note_find(search_t *search)
{
	supply_t *supply = search->supply;

	solution_capture(&search->trial, supply, search->base);
	if (solution_beats(supply, &search->trial, &search->local))
		solution_copy(&search->local, &search->trial, supply);
	search->top = NONE;
	for (int i = 0; i < search->trial.count; i++) {
		int leaf = search->trial.takings[i].leaf;

		if (!search->is_forced[leaf])
			search->top = MAX(search->top, search->position[leaf]);
	}
}

bool cover(search_t *search, int limit, int leaves)
{
	query_t query = { .search = search, .limit = limit, .leaves = leaves };
	supply_t *supply = search->supply;
	bool found = search->forced.count <= leaves &&
		     (supply->scarcest == NONE ? cover_with_nodes(&query)
					       : cover_with_tres(&query)) &&
		     (search->goal.partial || supply_meets_needs(supply));

	if (found)
		note_find(search);
	supply_undo(supply, search->base);
	return found;
}
