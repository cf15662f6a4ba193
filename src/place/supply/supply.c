/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/supply/supply.h"

/* The placer's innermost routine. It reads all it can before its first store,
 * as many processors hold a load until earlier stores have their addresses. */
static inline void book(supply_t *supply, usable_run_t *run, leaf_t *leaf,
			int count)
{
	const uint32_t *tres_avail = run->node_run->traits.tres_avail;
	const int *caps = run->caps.at, *costs = run->costs.at;
	int64_t *slots = supply->slots;
	int cap_count = run->caps.count;

	for (int tres = 0; tres < supply->tres_count; tres++)
		supply->got[tres] +=
			(uint64_t) ((int64_t) count * tres_avail[tres]);
	supply->nodes += count;
	run->taken += count;
	leaf->taken += count;
	for (int i = 0; i < cap_count; i++)
		slots[caps[i]] -= (int64_t) count * costs[i];
}

void supply_book(supply_t *supply, int run, int count)
{
	book(supply, &supply->runs[run], supply->leaves, count);
}

int supply_take(supply_t *supply, int run, int leaf, int most)
{
	usable_run_t *from = &supply->runs[run];
	int count = from->usable
			    ? MIN(most, from->node_run->count - from->taken)
			    : 0;

	supply->steps++;
	for (int i = 0; i < from->caps.count; i++) {
		int64_t slots = supply->slots[from->caps.at[i]];

		if (slots < (int64_t) count * from->costs.at[i])
			count = (int) (slots / from->costs.at[i]);
	}
	if (count <= 0)
		return 0;
	if (supply->depth == supply->capacity)
		(void) ARENA_PUSH(supply->arena, supply->stack,
				  supply->capacity);
	supply->stack[supply->depth++] = (taking_t) { run, leaf, count };
	book(supply, from, &supply->leaves[leaf], count);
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
	usable_run_t *runs = supply->runs;
	leaf_t *leaves = supply->leaves;
	const taking_t *stack = supply->stack;

	for (int at = supply->depth - 1; at >= depth; at--)
		book(supply, &runs[stack[at].run], &leaves[stack[at].leaf],
		     -stack[at].count);
	supply->depth = MIN(supply->depth, depth);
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
