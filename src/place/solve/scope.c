/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/solve/solve.h"

static void pin(search_t *search, int run, int leaf, int count)
{
	search->pins[search->pin_count++] = (taking_t) { run, leaf, count };
}

static bool may_branch(search_t *search)
{
	if (search->best.found && search->goal.any)
		return false;
	return search_within(search,
			     search->best.found ? TIGHTEN_BUDGET : FIND_BUDGET);
}

static void pay_layers(search_t *search);

/* A default is not owed by a job that keeps off all the resource's layers. */
static void avoid_layers(search_t *search, uint64_t demand)
{
	supply_t *supply = search->supply;
	arena_t *arena = arena_create();
	ints_t avoided = { 0 };

	for (int i = 0; i < supply->run_count; i++) {
		if (supply->runs[i].usable && (supply->runs[i].owes & demand))
			ints_push(arena, &avoided, i);
	}
	supply->steps += supply->run_count;
	for (int i = 0; i < avoided.count; i++)
		supply->runs[avoided.at[i]].usable = false;
	pay_layers(search);
	for (int i = 0; i < avoided.count; i++)
		supply->runs[avoided.at[i]].usable = true;
	arena_destroy(arena);
}

static void anchor_in_leaf(search_t *search, int leaf, uint64_t demand)
{
	const supply_t *supply = search->supply;
	const ints_t *runs = &supply->leaves[leaf].runs;

	for (int i = 0; i < runs->count; i++) {
		const usable_run_t *run = &supply->runs[runs->at[i]];

		if (!run->usable || !(run->hits & demand) ||
		    !may_branch(search))
			continue;
		pin(search, runs->at[i], leaf, 1);
		pay_layers(search);
		search->pin_count--;
	}
}

static void pay_layers(search_t *search)
{
	supply_t *supply = search->supply;
	const solution_t *local = &search->local;
	uint64_t unpaid, demand;

	find_fewest_leaves(search);
	if (!solution_beats(supply, local, &search->best))
		return;
	unpaid = search->goal.unpaid
			 ? 0
			 : supply_unpaid(supply, local->takings, local->count);
	if (!unpaid) {
		solution_copy(&search->best, local, supply);
		return;
	}
	demand = unpaid & -unpaid;
	if (supply->candidates->request->at[__builtin_ctzll(demand)].implied &&
	    may_branch(search))
		avoid_layers(search, demand);
	/* Largest first: if the budget ends, they need the fewest leaves. */
	for (int i = search->scope.count - 1; i >= 0; i--) {
		if (supply->leaves[search->scope.at[i]].hits & demand)
			anchor_in_leaf(search, search->scope.at[i], demand);
	}
}

static bool is_pinned(const search_t *search, int leaf)
{
	for (int i = search->pin_count - 1; i >= 0; i--) {
		if (search->pins[i].leaf == leaf)
			return true;
	}
	return false;
}

/* The leaf that a required run counts in; NONE if it has none, or a choice. */
static int evident_leaf(const search_t *search, const usable_run_t *run,
			int *choices)
{
	int leaf = NONE;

	*choices = 0;
	for (int i = 0; i < run->leaves->count; i++) {
		if (!search->in_scope[run->leaves->at[i]])
			continue;
		leaf = run->leaves->at[i];
		++*choices;
		if (run->leaves->count > 1 && is_pinned(search, leaf))
			return leaf;
	}
	return *choices == 1 ? leaf : NONE;
}

static void pin_required(search_t *search, int next)
{
	const supply_t *supply = search->supply;
	int kept = search->pin_count, choices = 0;
	const usable_run_t *run = NULL;

	for (; next < supply->required.count && !search->goal.partial; next++) {
		int id = supply->required.at[next];
		int leaf = evident_leaf(search, &supply->runs[id], &choices);

		if (leaf == NONE) {
			run = &supply->runs[id];
			break;
		}
		pin(search, id, leaf, supply->runs[id].node_run->count);
	}
	if (!run)
		pay_layers(search);
	for (int i = 0; run && choices && i < run->leaves->count; i++) {
		if (!search->in_scope[run->leaves->at[i]] ||
		    !may_branch(search))
			continue;
		pin(search, supply->required.at[next], run->leaves->at[i],
		    run->node_run->count);
		pin_required(search, next + 1);
		search->pin_count--;
	}
	search->pin_count = kept;
}

/* Spares the branching for a scope that no MODE_1 layer with room reaches. */
static bool may_pay(const search_t *search)
{
	const supply_t *supply = search->supply;
	const request_t *request = supply->candidates->request;
	uint64_t hits = 0;

	if (!supply->runs[0].owes || search->goal.unpaid)
		return true;
	for (int i = 0; i < search->scope.count; i++)
		hits |= supply->leaves[search->scope.at[i]].hits;
	for (int i = 0; i < request->count; i++) {
		if (!request->at[i].implied &&
		    (supply->runs[0].owes & ~hits) >> i & 1)
			return false;
	}
	return true;
}

/* Under one family of caps, taking the richest runs first gives the most. */
static bool is_too_poor(search_t *search)
{
	supply_t *supply = search->supply;
	int tres = supply->scarcest;

	for (int i = 0; i < supply->run_count; i++) {
		const ints_t *leaves = supply->runs[i].leaves;

		for (int j = 0; j < leaves->count; j++) {
			if (search->in_scope[leaves->at[j]])
				supply_take(supply, i, leaves->at[j],
					    search->goal.most - supply->nodes);
		}
	}
	return supply->got[tres] < supply->shape->tres_needed[tres];
}

/* Whether the caps alone show that no choice of leaves would do. */
static bool is_refuted(search_t *search)
{
	supply_t *supply = search->supply;
	int lack = search->goal.least - supply->nodes;
	bool refuted;

	/* Cheapest first says nothing of segments that a cap cuts through. */
	if (supply->priced)
		return supply->cheapest_first &&
		       supply->surely <= search->goal.least &&
		       !(search->goal.segment && supply->crossing);
	if (supply->families > 2)
		return false;
	refuted = max_flow_take(supply, search->scope.at, search->scope.count,
				lack) < lack;
	supply_undo(supply, search->base);
	if (!refuted && supply->scarcest != NONE && supply->families < 2)
		refuted = is_too_poor(search);
	supply_undo(supply, search->base);
	return refuted;
}

void search_scope(search_t *search)
{
	const supply_t *supply = search->supply;
	bool inexact = supply->crossing ||
		       (supply->priced && !supply->cheapest_first) ||
		       supply->surely > search->goal.least;

	if (!may_pay(search))
		return;
	search->floor.found = false;
	pin_required(search, 0);
	if (inexact && search->floor.found &&
	    search->floor.leaves <= search->goal.max_leaves &&
	    !search->best.found && !search->goal.partial && !is_refuted(search))
		exhaustive_search(search, search->goal.segment, 1);
}
