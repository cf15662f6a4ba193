/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Pins the nodes that a solution must have: required ones, and, where the
 * tightest solution misses every MODE_1 layer with room, one in such a layer.
 */
#include "place/search.h"

static void pin(search_t *search, int cell, int bin, int count)
{
	search->pins[search->pin_count++] = (taking_t) { cell, bin, count };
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

	for (int i = 0; i < supply->cell_count; i++) {
		if (supply->cells[i].usable && (supply->cells[i].owes & demand))
			ints_push(arena, &avoided, i);
	}
	supply->steps += supply->cell_count;
	for (int i = 0; i < avoided.count; i++)
		supply->cells[avoided.at[i]].usable = false;
	pay_layers(search);
	for (int i = 0; i < avoided.count; i++)
		supply->cells[avoided.at[i]].usable = true;
	arena_destroy(arena);
}

static void anchor_in_bin(search_t *search, int bin, uint64_t demand)
{
	const supply_t *supply = search->supply;
	const ints_t *cells = &supply->bins[bin].cells;

	for (int i = 0; i < cells->count; i++) {
		const cell_t *cell = &supply->cells[cells->at[i]];

		if (!cell->usable || !(cell->hits & demand) ||
		    !may_branch(search))
			continue;
		pin(search, cells->at[i], bin, 1);
		pay_layers(search);
		search->pin_count--;
	}
}

static void pay_layers(search_t *search)
{
	supply_t *supply = search->supply;
	const solution_t *local = &search->local;
	uint64_t unpaid, demand;

	tighten(search);
	if (!solution_beats(supply, local, &search->best))
		return;
	unpaid = search->base
			 ? 0
			 : supply_unpaid(supply, local->takings, local->count);
	if (!unpaid) {
		solution_copy(&search->best, local, supply);
		return;
	}
	demand = unpaid & -unpaid;
	if (supply->offer->request->at[__builtin_ctzll(demand)].implied &&
	    may_branch(search))
		avoid_layers(search, demand);
	/* The largest first: if the budget ends, they need the fewest bins. */
	for (int i = search->scope.count - 1; i >= 0; i--) {
		if (supply->bins[search->scope.at[i]].hits & demand)
			anchor_in_bin(search, search->scope.at[i], demand);
	}
}

static bool is_pinned(const search_t *search, int bin)
{
	for (int i = search->pin_count - 1; i >= 0; i--) {
		if (search->pins[i].bin == bin)
			return true;
	}
	return false;
}

/* The bin that a required cell counts in; NONE if it has none, or a choice. */
static int evident_bin(const search_t *search, const cell_t *cell, int *choices)
{
	int bin = NONE;

	*choices = 0;
	for (int i = 0; i < cell->bins->count; i++) {
		if (!search->in_scope[cell->bins->at[i]])
			continue;
		bin = cell->bins->at[i];
		++*choices;
		if (cell->bins->count > 1 && is_pinned(search, bin))
			return bin;
	}
	return *choices == 1 ? bin : NONE;
}

static void pin_required(search_t *search, int next)
{
	const supply_t *supply = search->supply;
	int kept = search->pin_count, choices = 0;
	const cell_t *cell = NULL;

	for (; next < supply->required.count && !search->goal.partial; next++) {
		int id = supply->required.at[next];
		int bin = evident_bin(search, &supply->cells[id], &choices);

		if (bin == NONE) {
			cell = &supply->cells[id];
			break;
		}
		pin(search, id, bin, supply->cells[id].lot->count);
	}
	if (!cell)
		pay_layers(search);
	for (int i = 0; cell && choices && i < cell->bins->count; i++) {
		if (!search->in_scope[cell->bins->at[i]] || !may_branch(search))
			continue;
		pin(search, supply->required.at[next], cell->bins->at[i],
		    cell->lot->count);
		pin_required(search, next + 1);
		search->pin_count--;
	}
	search->pin_count = kept;
}

/* Spares the branching for a scope that no MODE_1 layer with room reaches. */
static bool may_pay(const search_t *search)
{
	const supply_t *supply = search->supply;
	const request_t *request = supply->offer->request;
	uint64_t hits = 0;

	if (!supply->cells[0].owes || search->base)
		return true;
	for (int i = 0; i < search->scope.count; i++)
		hits |= supply->bins[search->scope.at[i]].hits;
	for (int i = 0; i < request->count; i++) {
		if (!request->at[i].implied &&
		    (supply->cells[0].owes & ~hits) >> i & 1)
			return false;
	}
	return true;
}

void search_scope(search_t *search)
{
	const supply_t *supply = search->supply;
	bool inexact = supply->crossing || supply->surely > search->goal.least;

	if (!may_pay(search))
		return;
	search->floor.found = false;
	pin_required(search, 0);
	if (inexact && search->floor.found && !search->best.found &&
	    !search->goal.partial)
		exhaust(search, search->goal.segment, 1);
}
