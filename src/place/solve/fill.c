/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/solve/solve.h"

static int nodes_wanted(const search_t *search, int run)
{
	const supply_t *supply = search->supply;
	const uint32_t *tres_avail =
		supply->runs[run].node_run->traits.tres_avail;
	int64_t wanted = search->goal.least - supply->nodes;

	for (int tres = 0; supply->scarcest != NONE && tres < PLACE_TRES;
	     tres++) {
		int64_t lack = (int64_t) (supply->shape->tres_needed[tres] -
					  supply->got[tres]);

		if (lack > 0 && tres_avail[tres])
			wanted = MAX(wanted, divide_up(lack, tres_avail[tres]));
	}
	return (int) MIN(wanted, search->goal.most - supply->nodes);
}

/*
 * Lists the leaves' runs, the preferred first. Among equals each leaf's stand
 * together, so that it is filled before the next whatever its nodes' names.
 */
static int gather(search_t *search, const int *leaves, int count)
{
	const supply_t *supply = search->supply;
	int pairs = 0;

	for (int i = 0; i < count; i++) {
		const ints_t *runs = &supply->leaves[leaves[i]].runs;

		for (int j = 0, first = 0; j < runs->count; j++) {
			if (!j || supply->runs[runs->at[j]].tier !=
					  supply->runs[first].tier)
				first = runs->at[j];
			search->pairs[pairs++] =
				(entry_t) { (int64_t) first << 32 | runs->at[j],
					    leaves[i] };
		}
	}
	if (count > 1)
		sort_entries(search->pairs, pairs);
	search->supply->steps += pairs;
	return pairs;
}

typedef struct {
	search_t *search;
	int leaves;
	int groups;
} leaf_use_t;

/* Leaves are marked in sums: a leaf's own count includes earlier segments. */
static void count_leaf(leaf_use_t *use, int leaf)
{
	search_t *search = use->search;
	int span = search->groups.span;

	if (search->sums[leaf])
		return;
	search->sums[leaf] = 1;
	use->leaves++;
	if (span && !search->group_use[leaf / span]++)
		use->groups++;
}

static bool may_use(const leaf_use_t *use, int leaf, int max_leaves)
{
	const search_t *search = use->search;
	int span = search->groups.span;

	return search->sums[leaf] ||
	       (use->leaves < max_leaves &&
		(!span || search->group_use[leaf / span] ||
		 use->groups < search->groups.most));
}

bool fill(search_t *search, const int *leaves, int count, int max_leaves)
{
	int pairs = gather(search, leaves, count), span = search->groups.span;
	leaf_use_t use = { .search = search };

	if (!search_take_pins(search))
		return false;
	for (int i = 0; i < count; i++) {
		search->sums[leaves[i]] = 0;
		if (span)
			search->group_use[leaves[i] / span] = 0;
	}
	for (int i = 0; i < search->pin_count; i++)
		count_leaf(&use, search->pins[i].leaf);
	for (int i = 0; i < pairs && !search_goal_is_met(search); i++) {
		int run = (int) (search->pairs[i].key & INT_MAX);
		int leaf = search->pairs[i].item;

		if (may_use(&use, leaf, max_leaves) &&
		    supply_take(search->supply, run, leaf,
				nodes_wanted(search, run)))
			count_leaf(&use, leaf);
	}
	return search_goal_is_met(search) && use.leaves <= max_leaves &&
	       (!span || use.groups <= search->groups.most);
}
