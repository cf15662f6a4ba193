/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/supply.h"

void supply_book(supply_t *supply, const taking_t *taking, int count)
{
	usable_run_t *run = &supply->runs[taking->run];

	run->taken += count;
	supply->leaves[taking->leaf].taken += count;
	supply->nodes += count;
	for (int i = 0; i < run->caps.count; i++)
		supply->slots[run->caps.at[i]] -=
			(int64_t) count * run_cost(run, i);
	for (int tres = 0; tres < PLACE_TRES; tres++)
		supply->got[tres] +=
			(uint64_t) ((int64_t) count *
				    run->node_run->traits.tres_avail[tres]);
}

int supply_take(supply_t *supply, int run, int leaf, int most)
{
	const usable_run_t *from = &supply->runs[run];
	int count = from->usable
			    ? MIN(most, from->node_run->count - from->taken)
			    : 0;

	supply->steps++;
	for (int i = 0; i < from->caps.count; i++) {
		int64_t slots = supply->slots[from->caps.at[i]];

		if (slots < (int64_t) count * run_cost(from, i))
			count = (int) (from->costs ? slots / from->costs[i]
						   : slots);
	}
	if (count <= 0)
		return 0;
	if (supply->depth == supply->capacity) {
		taking_t *old = supply->stack;

		supply->capacity = MAX(64, 4 * supply->capacity);
		supply->stack =
			ARENA_NEW(supply->arena, taking_t, supply->capacity);
		if (old)
			memcpy(supply->stack, old,
			       supply->depth * sizeof(*old));
	}
	supply->stack[supply->depth] = (taking_t) { run, leaf, count };
	supply_book(supply, &supply->stack[supply->depth++], count);
	return count;
}

int supply_take_leaf(supply_t *supply, int leaf, int most)
{
	const ints_t *runs = &supply->leaves[leaf].runs;
	int count = 0;

	for (int i = 0; i < runs->count && count < most; i++)
		count += supply_take(supply, runs->at[i], leaf, most - count);
	return count;
}

void supply_undo(supply_t *supply, int depth)
{
	while (supply->depth > depth) {
		const taking_t *taking = &supply->stack[--supply->depth];

		supply_book(supply, taking, -taking->count);
	}
}

bool supply_meets_needs(const supply_t *supply)
{
	for (int tres = 0; tres < PLACE_TRES; tres++) {
		if (supply->got[tres] < supply->shape->tres_needed[tres])
			return false;
	}
	return true;
}

uint64_t supply_unpaid(const supply_t *supply, const taking_t *takings,
		       int count)
{
	uint64_t owed = 0, hit = 0;

	for (int i = 0; i < count; i++) {
		owed |= supply->runs[takings[i].run].owes;
		hit |= supply->runs[takings[i].run].hits;
	}
	return owed & ~hit;
}
