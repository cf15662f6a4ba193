/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Taking from the supply, and ranking its bins. */
#include "place/supply.h"

#include "model/topology.h"
#include "util/sort.h"

/* Ties are broken by the supply of this many enclosing switches or blocks. */
#define TIE_LEVELS 3

static void book(supply_t *supply, const taking_t *taking, int count)
{
	cell_t *cell = &supply->cells[taking->cell];

	cell->taken += count;
	supply->bins[taking->bin].taken += count;
	supply->nodes += count;
	for (int i = 0; i < cell->caps.count; i++)
		supply->slots[cell->caps.at[i]] -= count;
	for (int good = 0; good < PLACE_TRES; good++)
		supply->got[good] +=
			(uint64_t) ((int64_t) count *
				    cell->lot->traits.tres_avail[good]);
}

int supply_take(supply_t *supply, int cell, int bin, int most)
{
	const cell_t *from = &supply->cells[cell];
	int count =
		from->usable ? MIN(most, from->lot->count - from->taken) : 0;

	supply->steps++;
	for (int i = 0; i < from->caps.count; i++)
		count = MIN(count, supply->slots[from->caps.at[i]]);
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
	supply->stack[supply->depth] = (taking_t) { cell, bin, count };
	book(supply, &supply->stack[supply->depth++], count);
	return count;
}

int supply_take_bin(supply_t *supply, int bin, int most)
{
	const ints_t *cells = &supply->bins[bin].cells;
	int count = 0;

	for (int i = 0; i < cells->count && count < most; i++)
		count += supply_take(supply, cells->at[i], bin, most - count);
	return count;
}

void supply_undo(supply_t *supply, int depth)
{
	while (supply->depth > depth) {
		const taking_t *taking = &supply->stack[--supply->depth];

		book(supply, taking, -taking->count);
	}
}

bool supply_meets_needs(const supply_t *supply)
{
	for (int good = 0; good < PLACE_TRES; good++) {
		if (supply->got[good] < supply->shape->tres_needed[good])
			return false;
	}
	return true;
}

uint64_t supply_unpaid(const supply_t *supply, const taking_t *takings,
		       int count)
{
	uint64_t owed = 0, hit = 0;

	for (int i = 0; i < count; i++) {
		owed |= supply->cells[takings[i].cell].owes;
		hit |= supply->cells[takings[i].cell].hits;
	}
	return owed & ~hit;
}

static void measure_bin(supply_t *supply, int id)
{
	bin_t *bin = &supply->bins[id];
	int depth = supply->depth;

	bin->supply = 0;
	bin->hits = 0;
	bin->rank = NONE;
	for (int i = 0; i < bin->cells.count; i++) {
		const cell_t *cell = &supply->cells[bin->cells.at[i]];
		int count = cell->lot->count - cell->taken;

		if (!cell->usable)
			continue;
		if (cell->caps.count)
			count = supply_take(supply, bin->cells.at[i], id,
					    count);
		/* A node that gives none of the scarce good is still a node. */
		bin->supply += count * MAX(cell->worth, 1);
		bin->hits |= cell->hits;
	}
	supply_undo(supply, depth);
}

/* The switch or block that encloses a bin so many levels up, or NONE. */
static int enclosing(const topology_t *topology, int bin, int level)
{
	if (topology->kind == TOPOLOGY_BLOCK)
		return level < topology->size_count
			       ? bin / topology_span(topology, level)
			       : NONE;
	for (; level && bin != NONE; level--)
		bin = topology->units[bin].parent;
	return bin;
}

/* Of equal bins, the one among fuller neighbours leaves more groups whole. */
static void sort_by_surroundings(const supply_t *supply, entry_t *bins,
				 int count, int level)
{
	int64_t *sums = xcalloc(supply->bin_count, sizeof(*sums));

	for (int i = 0; i < count; i++) {
		int bin = bins[i].item;

		bins[i].key = enclosing(supply->topology, bin, level);
		if (bins[i].key != NONE)
			sums[bins[i].key] += supply->bins[bin].supply;
	}
	for (int i = 0; i < count; i++)
		bins[i].key = bins[i].key == NONE ? 0 : sums[bins[i].key];
	sort_entries(bins, count);
	xfree(sums);
}

/* The sorts are stable, so the last counts most. */
void supply_rank(supply_t *supply)
{
	entry_t *bins = xmalloc_nz(supply->bin_count * sizeof(*bins));
	int count = 0;

	for (int bin = 0; bin < supply->bin_count; bin++) {
		measure_bin(supply, bin);
		if (supply->bins[bin].supply)
			bins[count++].item = bin;
	}
	for (int level = TIE_LEVELS; level && count > 1; level--)
		sort_by_surroundings(supply, bins, count, level);
	for (int i = 0; i < count; i++)
		bins[i].key = supply->bins[bins[i].item].supply;
	sort_entries(bins, count);
	supply->ranked.count = count;
	for (int rank = 0; rank < count; rank++) {
		supply->ranked.at[rank] = bins[rank].item;
		supply->bins[bins[rank].item].rank = rank;
	}
	xfree(bins);
}
