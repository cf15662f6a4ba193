/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/solution.h"

static void reserve(solution_t *solution, supply_t *supply, int count)
{
	if (count <= solution->capacity)
		return;
	solution->capacity = 2 * count;
	solution->takings =
		ARENA_NEW(supply->arena, taking_t, solution->capacity);
	solution->ranks = ARENA_NEW(supply->arena, int, solution->capacity);
}

void solution_capture(solution_t *solution, supply_t *supply, int depth)
{
	ints_t ranks;

	solution->found = true;
	solution->count = supply->depth - depth;
	reserve(solution, supply, solution->count);
	ranks = (ints_t) { solution->ranks, solution->count };
	for (int i = 0; i < solution->count; i++) {
		solution->takings[i] = supply->stack[depth + i];
		ranks.at[i] = -supply->bins[solution->takings[i].bin].rank;
	}
	ints_to_set(&ranks);
	for (int i = 0; i < ranks.count; i++)
		ranks.at[i] = -ranks.at[i];
	solution->bins = ranks.count;
	supply->steps += solution->count;
}

void solution_copy(solution_t *to, const solution_t *from, supply_t *supply)
{
	reserve(to, supply, from->count);
	to->found = from->found;
	to->count = from->count;
	to->bins = from->bins;
	if (!from->count)
		return;
	memcpy(to->takings, from->takings, from->count * sizeof(taking_t));
	memcpy(to->ranks, from->ranks, from->bins * sizeof(int));
}

void solution_replay(const solution_t *solution, supply_t *supply)
{
	for (int i = 0; i < solution->count; i++) {
		const taking_t *taking = &solution->takings[i];

		supply_take(supply, taking->cell, taking->bin, taking->count);
	}
}

int solution_compare(const supply_t *supply, const solution_t *a,
		     const solution_t *b)
{
	int order = ORDER(a->bins, b->bins);

	for (int i = 0; !order && i < a->bins; i++)
		order = ORDER(
			supply->bins[supply->ranked.at[a->ranks[i]]].supply,
			supply->bins[supply->ranked.at[b->ranks[i]]].supply);
	return order;
}

bool solution_beats(const supply_t *supply, const solution_t *a,
		    const solution_t *b)
{
	int order;

	if (!a->found || !b->found)
		return a->found;
	order = solution_compare(supply, a, b);
	for (int i = 0; !order && i < a->bins; i++)
		order = ORDER(a->ranks[i], b->ranks[i]);
	return order < 0;
}

void solution_export(const solution_t *solution, const supply_t *supply,
		     int skip, placement_t *placement)
{
	const candidates_t *offer = supply->offer;
	int *listed = xcalloc(supply->cell_count, sizeof(int));

	*placement = (placement_t) { .leaves = solution->bins };
	listed[solution->takings[0].cell] = skip;
	for (int i = 0; i < solution->count; i++) {
		const taking_t *taking = &solution->takings[i];
		int first = supply->cells[taking->cell].lot->first;

		for (int j = 0; j < taking->count; j++) {
			int at = first + listed[taking->cell]++;

			ints_push(offer->arena, &placement->indexes,
				  offer->indexes[at]);
			ints_push(offer->arena, &placement->nodes,
				  offer->nodes[at]);
		}
	}
	xfree(listed);
}
