/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/supply/supply.h"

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
		ranks.at[i] = -supply->leaves[solution->takings[i].leaf].rank;
	}
	ints_to_set(&ranks);
	for (int i = 0; i < ranks.count; i++)
		ranks.at[i] = -ranks.at[i];
	solution->leaves = ranks.count;
	supply->steps += solution->count;
}

void solution_copy(solution_t *to, const solution_t *from, supply_t *supply)
{
	reserve(to, supply, from->count);
	to->found = from->found;
	to->count = from->count;
	to->leaves = from->leaves;
	if (!from->count)
		return;
	memcpy(to->takings, from->takings, from->count * sizeof(taking_t));
	memcpy(to->ranks, from->ranks, from->leaves * sizeof(int));
}

void solution_replay(const solution_t *solution, supply_t *supply)
{
	FOR_EACH (const taking_t, taking, solution->takings, solution->count)
		supply_take(supply, taking->run, taking->leaf, taking->count);
}

int solution_compare(const supply_t *supply, const solution_t *a,
		     const solution_t *b)
{
	int order = ORDER(a->leaves, b->leaves);

	for (int i = 0; !order && i < a->leaves; i++)
		order = ORDER(
			supply->leaves[supply->ranked.at[a->ranks[i]]].supply,
			supply->leaves[supply->ranked.at[b->ranks[i]]].supply);
	return order;
}

bool solution_beats(const supply_t *supply, const solution_t *a,
		    const solution_t *b)
{
	int order;

	if (!a->found || !b->found)
		return a->found;
	order = solution_compare(supply, a, b);
	for (int i = 0; !order && i < a->leaves; i++)
		order = ORDER(a->ranks[i], b->ranks[i]);
	return order < 0;
}

void solution_export(const solution_t *solution, const supply_t *supply,
		     int skip, placement_t *placement)
{
	const candidates_t *candidates = supply->candidates;
	int *listed = xcalloc(supply->run_count, sizeof(int));

	*placement = (placement_t) { .leaves = solution->leaves };
	listed[solution->takings[0].run] = skip;
	FOR_EACH (const taking_t, taking, solution->takings, solution->count) {
		int first = supply->runs[taking->run].node_run->first;

		for (int j = 0; j < taking->count; j++) {
			int at = first + listed[taking->run]++;

			ints_push(candidates->arena, &placement->indexes,
				  candidates->indexes[at]);
			ints_push(candidates->arena, &placement->nodes,
				  candidates->nodes[at]);
		}
	}
	xfree(listed);
}
