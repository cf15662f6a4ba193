/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/supply/supply.h"

#define ALL_DEMANDS UINT64_MAX

static uint64_t demand_of(const supply_t *supply, int cap)
{
	return 1ULL << supply->demand_of[cap];
}

/* A cap that is inside another comes before it. */
static int64_t width_of(const supply_t *supply, int cap)
{
	return (int64_t) supply->runs_in[cap] << 32 | cap;
}

static void sort_caps(const supply_t *supply, usable_run_t *run)
{
	int *caps = run->caps.at;

	for (int i = 1; i < run->caps.count; i++) {
		for (int at = i; at && width_of(supply, caps[at - 1]) >
					       width_of(supply, caps[at]);
		     at--) {
			SWAP(caps[at - 1], caps[at]);
			SWAP(run->costs.at[at - 1], run->costs.at[at]);
		}
	}
}

/* Caps nest if, taken by size, each is always followed by the same one. */
static bool caps_nest(const supply_t *supply, uint64_t demands)
{
	int *around =
		xcalloc(supply->candidates->model->layer_count, sizeof(int));
	bool nest = true;

	for (int i = 0; nest && i < supply->run_count; i++) {
		const ints_t *caps = &supply->runs[i].caps;

		for (int j = caps->count - 1, outer = NONE; j >= 0; j--) {
			int cap = caps->at[j];

			if (!(demand_of(supply, cap) & demands))
				continue;
			nest &= !around[cap] || around[cap] == outer;
			around[cap] = outer;
			outer = cap + 1;
		}
	}
	xfree(around);
	return nest;
}

/* Puts each demand that crosses this one in the other family. */
static bool divide(supply_t *supply, int demand, uint64_t capped,
		   uint64_t *placed)
{
	uint64_t own = 1ULL << demand;

	*placed |= own;
	for (int i = 0; i < supply->candidates->request->count; i++) {
		uint64_t other = 1ULL << i;

		if (!(capped & ~*placed & other) ||
		    caps_nest(supply, own | other))
			continue;
		if (!(supply->second_family & own))
			supply->second_family |= other;
		if (!divide(supply, i, capped, placed))
			return false;
	}
	return caps_nest(supply, *placed & supply->second_family) &&
	       caps_nest(supply, *placed & ~supply->second_family);
}

static int count_families(supply_t *supply)
{
	const candidates_t *candidates = supply->candidates;
	uint64_t capped = 0, placed = 0;

	if (candidates->request->count == 1)
		return 1;
	for (int cap = 0; cap < candidates->model->layer_count; cap++)
		capped |= supply->runs_in[cap] ? demand_of(supply, cap) : 0;
	/* The caps of one resource always nest. */
	if (__builtin_popcountll(capped) < 2 || caps_nest(supply, ALL_DEMANDS))
		return 1;
	if (__builtin_popcountll(capped) == 2) {
		supply->second_family = capped & (capped - 1);
		return 2;
	}
	for (int i = 0; i < candidates->request->count; i++) {
		if ((capped & ~placed) >> i & 1 &&
		    !divide(supply, i, capped, &placed))
			return 3;
	}
	return 2;
}

/* here counts, by cap, the leaf's runs in it; it is left as zeros. */
static bool cuts_leaf(const supply_t *supply, const ints_t *runs, int *here)
{
	bool cuts = false;

	for (int pass = 0; pass < 2; pass++) {
		for (int i = 0; i < runs->count; i++) {
			const ints_t *caps = &supply->runs[runs->at[i]].caps;

			for (int j = 0; j < caps->count; j++) {
				int *count = &here[caps->at[j]];

				cuts |= pass && *count &&
					*count < runs->count &&
					*count < supply->runs_in[caps->at[j]];
				*count = pass ? 0 : *count + 1;
			}
		}
	}
	return cuts;
}

void families_find(supply_t *supply)
{
	int layers = supply->candidates->model->layer_count;
	int *here = ARENA_NEW(supply->arena, int, layers);

	supply->runs_in = ARENA_NEW(supply->arena, int, layers);
	for (int i = 0; i < supply->run_count; i++) {
		const ints_t *caps = &supply->runs[i].caps;

		for (int j = 0; j < caps->count; j++)
			supply->runs_in[caps->at[j]]++;
	}
	for (int i = 0; i < supply->run_count; i++)
		sort_caps(supply, &supply->runs[i]);
	supply->families = count_families(supply);
	supply->crossing = supply->families > 1;
	for (int i = 0; !supply->crossing && i < supply->leaf_count; i++)
		supply->crossing =
			cuts_leaf(supply, &supply->leaves[i].runs, here);
}

bool families_allow_proof(const supply_t *supply)
{
	if (supply->priced)
		return supply->cheapest_first;
	return supply->families < 2 ||
	       (supply->families == 2 && supply->scarcest == NONE);
}
