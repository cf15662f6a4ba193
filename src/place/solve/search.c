/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/solve/solve.h"

void search_init(search_t *search, supply_t *supply)
{
	arena_t *arena = supply->arena;
	int leaves = supply->leaf_count, pairs = 0;

	for (int i = 0; i < supply->run_count; i++)
		pairs += supply->runs[i].leaves->count;
	*search = (search_t) {
		.supply = supply,
		.scope.at = ARENA_NEW(arena, int, leaves),
		.in_scope = ARENA_NEW(arena, bool, leaves),
		.pins = ARENA_NEW(arena, taking_t,
				  supply->required.count + MOST_DEMANDS),
		.forced.at = ARENA_NEW(arena, int, leaves),
		.is_forced = ARENA_NEW(arena, bool, leaves),
		.open.at = ARENA_NEW(arena, int, leaves),
		.position = ARENA_NEW(arena, int, leaves),
		.floor.ranks = ARENA_NEW(arena, int, leaves),
		.heap = ARENA_NEW(arena, entry_t, leaves),
		.sums = ARENA_NEW(arena, int64_t, leaves + 1),
		.group_is_in = ARENA_NEW(arena, bool, leaves),
		.offers = ARENA_NEW(arena, taking_t, pairs),
		.order = ARENA_NEW(arena, entry_t, pairs),
	};
}

bool search_within(search_t *search, int64_t budget)
{
	if (search->supply->steps < MIN(budget, search->allowed))
		return true;
	search->cut_short = true;
	return false;
}

bool search_may_branch(search_t *search)
{
	return search_within(search, search->local.found || search->best.found
					     ? TIGHTEN_BUDGET
					     : BRANCH_BUDGET);
}

void search_begin(search_t *search, const goal_t *goal)
{
	search->goal = *goal;
	search->groups = (groups_t) { 0 };
	search->base = search->supply->depth;
	search->base_nodes = search->supply->nodes;
	search->best.found = false;
}

int64_t search_need(const search_t *search)
{
	const supply_t *supply = search->supply;

	return supply->scarcest == NONE
		       ? search->goal.least - search->base_nodes
		       : (int64_t) supply->shape->tres_needed[supply->scarcest];
}

bool search_may_suffice(const search_t *search, const ints_t *leaves,
			int64_t need)
{
	for (int i = 0; i < leaves->count && need > 0; i++)
		need -= search->supply->leaves[leaves->at[i]].supply;
	return need <= 0;
}

static void clear_scope(search_t *search)
{
	while (search->scope.count)
		search->in_scope[search->scope.at[--search->scope.count]] =
			false;
}

static void add_to_scope(search_t *search, int leaf)
{
	if (search->supply->leaves[leaf].rank == NONE)
		return;
	search->in_scope[leaf] = true;
	search->scope.at[search->scope.count++] =
		search->supply->leaves[leaf].rank;
}

/* Turns the ranks that add_to_scope() listed into leaves, in order. */
static void close_scope(search_t *search)
{
	const ints_t *ranked = &search->supply->ranked;
	ints_t *scope = &search->scope;

	if (scope->count == ranked->count) {
		memcpy(scope->at, ranked->at, ranked->count * sizeof(int));
		return;
	}
	ints_sort(scope);
	for (int i = 0; i < scope->count; i++)
		scope->at[i] = ranked->at[scope->at[i]];
}

void search_set_range(search_t *search, int first, int count)
{
	clear_scope(search);
	for (int leaf = first;
	     leaf < search->supply->leaf_count && leaf - first < count; leaf++)
		add_to_scope(search, leaf);
	close_scope(search);
}

void search_set_leaves(search_t *search, const ints_t *leaves)
{
	clear_scope(search);
	for (int i = 0; i < leaves->count; i++)
		add_to_scope(search, leaves->at[i]);
	close_scope(search);
}

bool search_is_over(const search_t *search)
{
	return search->best.found && search->goal.any;
}

bool search_goal_is_met(const search_t *search)
{
	const supply_t *supply = search->supply;

	return supply->nodes >= search->goal.least &&
	       (supply->scarcest == NONE || supply_meets_needs(supply));
}

bool search_take_pins(search_t *search)
{
	supply_t *supply = search->supply;

	FOR_EACH (const taking_t, pin, search->pins, search->pin_count)
		if (supply_take(supply, pin->run, pin->leaf, pin->count) <
		    pin->count)
			return false;
	return supply->nodes <= search->goal.most;
}

int64_t search_leaf_yield(const search_t *search, int leaf)
{
	int64_t supply = search->supply->leaves[leaf].supply;
	int segment = search->goal.segment;

	if (!segment)
		return supply;
	supply -= supply % segment;
	return search->goal.one_segment_a_block ? MIN(supply, segment) : supply;
}
