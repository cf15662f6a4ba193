/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/solve/solve.h"

static void force(search_t *search, int leaf)
{
	if (search->is_forced[leaf])
		return;
	search->is_forced[leaf] = true;
	search->forced.at[search->forced.count++] = leaf;
}

static void release(search_t *search, int keep)
{
	while (search->forced.count > keep)
		search->is_forced[search->forced.at[--search->forced.count]] =
			false;
}

static void open_scope(search_t *search)
{
	for (int i = 0; i < search->pin_count; i++)
		force(search, search->pins[i].leaf);
	search->open.count = 0;
	for (int i = 0; i < search->scope.count; i++) {
		int leaf = search->scope.at[i];

		if (search->is_forced[leaf])
			continue;
		search->position[leaf] = search->open.count;
		search->open.at[search->open.count++] = leaf;
	}
	search->supply->steps += search->scope.count / 4;
}

static int64_t worth_needed(const search_t *search)
{
	int64_t need = search_need(search);

	for (int i = 0; i < search->forced.count; i++)
		need -= search_leaf_yield(search, search->forced.at[i]);
	return need;
}

static void set_floor(search_t *search)
{
	ints_t ranks = { search->floor.ranks, search->forced.count };

	for (int i = 0; i < ranks.count; i++)
		ranks.at[i] =
			-search->supply->leaves[search->forced.at[i]].rank;
	ints_sort(&ranks);
	for (int i = 0; i < ranks.count; i++)
		ranks.at[i] = -ranks.at[i];
	search->floor.leaves = ranks.count;
	search->floor.found = true;
}

/*
 * Forces the leaves that would be tightest if each gave its whole yield.
 * Nothing can be tighter, so if they do supply the job the search is over.
 */
static bool force_ideal(search_t *search)
{
	int64_t need = worth_needed(search), *below = search->sums;
	int limit = search->open.count, left = 0;

	below[0] = 0;
	for (int i = 0; i < limit; i++)
		below[i + 1] = below[i] +
			       search_leaf_yield(search, search->open.at[i]);
	if (below[limit] < need)
		return false;
	while (below[limit] - below[limit - left] < need)
		left++;
	for (; left; left--) {
		int too_low = left - 1;

		BISECT(too_low, limit, middle, true,
		       below[middle] - below[middle - left] >= need);
		force(search, search->open.at[--limit]);
		need -= below[limit + 1] - below[limit];
	}
	set_floor(search);
	return true;
}

static void minimise_leaves(search_t *search)
{
	int too_few = search->floor.leaves - 1;

	while (too_few + 1 < search->local.leaves) {
		int leaves = (too_few + search->local.leaves) / 2;

		if (!cover(search, search->open.count, leaves))
			too_few = leaves;
	}
}

/* The lowest position that the largest open leaf can have; NONE if unneeded. */
static int lowest_top(search_t *search, int leaves)
{
	int top = search->top, too_low = NONE, stride = 1;

	while (too_low + 1 < top && search_within(search, BEST_FIT_BUDGET)) {
		int probe = MAX(top - stride, too_low + 1);

		if (cover(search, probe + 1, leaves)) {
			top = search->top;
			stride = MIN(2 * stride, MAX(1, (top - too_low) / 2));
		} else {
			too_low = probe;
			stride = MAX(1, (top - too_low) / 2);
		}
	}
	return top;
}

static int64_t supply_at(const search_t *search, int position)
{
	return search->supply->leaves[search->open.at[position]].supply;
}

/* Settles the leaves from the largest down, after a cover that succeeded. */
static void descend(search_t *search, int limit, int leaves)
{
	int top = lowest_top(search, leaves), kept = search->forced.count;

	/* Leaves of one size can differ in the caps that they share. */
	for (int at = top; at != NONE && at < limit &&
			   supply_at(search, at) == supply_at(search, top);
	     at++) {
		if (at > top &&
		    (!solution_compare(search->supply, &search->local,
				       &search->floor) ||
		     !search_within(search, TIE_BUDGET)))
			break;
		force(search, search->open.at[at]);
		if (search_within(search, BEST_FIT_BUDGET) &&
		    cover(search, at, leaves))
			descend(search, at, leaves);
		release(search, kept);
	}
}

static void search_leaves(search_t *search)
{
	int pinned = search->forced.count;
	int leaves = search->best.found ? search->best.leaves
					: search->goal.max_leaves;

	if (!force_ideal(search) || search->floor.leaves > leaves ||
	    !solution_beats(search->supply, &search->floor, &search->best) ||
	    cover(search, 0, leaves))
		return;
	release(search, pinned);
	if (!cover(search, search->open.count, leaves) || search->goal.any)
		return;
	minimise_leaves(search);
	if (cover(search, search->open.count, search->local.leaves))
		descend(search, search->open.count, search->local.leaves);
}

/* The search took whole leaves in turn; in them, some nodes are preferred. */
static void refill(search_t *search)
{
	supply_t *supply = search->supply;
	solution_t *local = &search->local;
	ints_t leaves = { search->open.at, local->leaves };
	entry_t *order = search->heap;

	/* In the order of their best nodes. */
	for (int i = 0; i < leaves.count; i++) {
		int leaf = supply->ranked.at[local->ranks[i]];

		order[i] = (entry_t) { supply->leaves[leaf].runs.at[0], leaf };
	}
	sort_entries(order, leaves.count);
	for (int i = 0; i < leaves.count; i++)
		leaves.at[i] = order[i].item;
	if (take_best_nodes(search, &leaves) &&
	    (search->goal.partial || supply_meets_needs(supply)))
		solution_capture(local, supply, search->base);
	supply_undo(supply, search->base);
}

void find_fewest_leaves(search_t *search)
{
	search->local.found = search->floor.found = false;
	open_scope(search);
	search_leaves(search);
	release(search, 0);
	if (search->local.found && search->local.leaves > 1 &&
	    !search->goal.segment)
		refill(search);
}
