/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/supply/supply.h"

/* Ties are broken by the supply of this many enclosing switches or blocks. */
#define TIE_LEVELS 3

static void measure_leaf(supply_t *supply, int id)
{
	leaf_t *leaf = &supply->leaves[id];
	int depth = supply->depth;
	bool capped = false;

	leaf->supply = 0;
	leaf->hits = 0;
	leaf->rank = NONE;
	for (int i = 0; i < leaf->runs.count; i++) {
		const usable_run_t *run = &supply->runs[leaf->runs.at[i]];
		int count = run->node_run->count - run->taken;

		if (!run->usable)
			continue;
		if (run->caps.count) {
			int free = count;

			count = supply_take(supply, leaf->runs.at[i], id, free);
			capped |= count < free;
		}
		/* A node that gives none of the scarce tres is still a node. */
		leaf->supply += count * MAX(run->worth, 1);
		leaf->hits |= run->hits;
	}
	supply_undo(supply, depth);
	/* Where caps cross, the first runs may have shut out better ones. */
	if (capped && supply->families == 2 && !supply->priced &&
	    supply->scarcest == NONE) {
		leaf->supply = max_flow_take(supply, &id, 1, INT_MAX);
		supply_undo(supply, depth);
	}
}

/* The switch or block that encloses a leaf so many levels up, or NONE. */
static int enclosing(const topology_t *topology, int leaf, int level)
{
	if (topology->kind == TOPOLOGY_BLOCK)
		return level < topology->size_count
			       ? leaf / topology_span(topology, level)
			       : NONE;
	for (; level && leaf != NONE; level--)
		leaf = topology->units[leaf].parent;
	return leaf;
}

/* Of equal leaves, the one among fuller neighbours leaves more groups whole. */
static void sort_by_surroundings(const supply_t *supply, entry_t *leaves,
				 int count, int level)
{
	bool are_apart = false;
	int64_t *sums;

	for (int i = 0; i < count; i++) {
		leaves[i].key =
			enclosing(supply->topology, leaves[i].item, level);
		are_apart |= leaves[i].key != leaves[0].key;
	}
	if (!are_apart)
		return;
	sums = xcalloc(supply->leaf_count, sizeof(*sums));
	for (int i = 0; i < count; i++) {
		if (leaves[i].key != NONE)
			sums[leaves[i].key] +=
				supply->leaves[leaves[i].item].supply;
	}
	for (int i = 0; i < count; i++)
		leaves[i].key = leaves[i].key == NONE ? 0 : sums[leaves[i].key];
	sort_entries(leaves, count);
	xfree(sums);
}

/* The sorts are stable, so the last counts most. */
void rank_range(supply_t *supply, int first, int span)
{
	entry_t *leaves = xmalloc_nz(span * sizeof(*leaves));
	int count = 0;

	for (int leaf = first; leaf < first + span; leaf++) {
		measure_leaf(supply, leaf);
		supply->steps += 1 + supply->leaves[leaf].runs.count;
		if (supply->leaves[leaf].supply)
			leaves[count++].item = leaf;
	}
	for (int level = TIE_LEVELS; level && count > 1; level--)
		sort_by_surroundings(supply, leaves, count, level);
	for (int i = 0; i < count; i++)
		leaves[i].key = supply->leaves[leaves[i].item].supply;
	sort_entries(leaves, count);
	supply->ranked.count = count;
	for (int rank = 0; rank < count; rank++) {
		supply->ranked.at[rank] = leaves[rank].item;
		supply->leaves[leaves[rank].item].rank = rank;
	}
	xfree(leaves);
}

void rank_leaves(supply_t *supply)
{
	rank_range(supply, 0, supply->leaf_count);
}

ranking_t ranking_save(const supply_t *supply)
{
	ranking_t ranking = { xcalloc(supply->leaf_count, sizeof(leaf_t)),
			      supply->ranked.count };

	memcpy(ranking.leaves, supply->leaves,
	       supply->leaf_count * sizeof(leaf_t));
	return ranking;
}

void ranking_restore(supply_t *supply, const ranking_t *ranking)
{
	memcpy(supply->leaves, ranking->leaves,
	       supply->leaf_count * sizeof(leaf_t));
	supply->ranked.count = ranking->count;
	for (int leaf = 0; leaf < supply->leaf_count; leaf++) {
		if (supply->leaves[leaf].rank != NONE)
			supply->ranked.at[supply->leaves[leaf].rank] = leaf;
	}
}
