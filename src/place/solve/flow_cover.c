/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/solve/solve.h"

/* Of a leaf, or of a group of base blocks. */
typedef struct {
	int taken;
	bool dropped;
	bool needed; /* dropping it has failed */
} share_t;

typedef struct {
	search_t *search;
	int limit;
	int *listed;
	share_t *shares; /* by leaf; a group's is that of its first */
} thinning_t;

static bool take_from_the_rest(thinning_t *thinning)
{
	search_t *search = thinning->search;
	supply_t *supply = search->supply;
	int count = 0;

	for (int i = 0; i < search->forced.count; i++)
		thinning->listed[count++] = search->forced.at[i];
	for (int i = thinning->limit - 1; i >= 0; i--) {
		if (!thinning->shares[search->open.at[i]].dropped)
			thinning->listed[count++] = search->open.at[i];
	}
	supply_undo(supply, search->base);
	if (!search_take_pins(search))
		return false;
	max_flow_take(supply, thinning->listed, count,
		      search->goal.least - supply->nodes);
	return search_goal_is_met(search);
}

/* Returns how many spans of leaves the takings use. */
static int count_use(thinning_t *thinning, int span)
{
	const search_t *search = thinning->search;
	const supply_t *supply = search->supply;
	int used = 0;

	for (int i = 0; i < supply->leaf_count; i += span)
		thinning->shares[i].taken = 0;
	for (int i = search->base; i < supply->depth; i++) {
		share_t *share =
			&thinning->shares[supply->stack[i].leaf / span * span];

		used += !share->taken;
		share->taken += supply->stack[i].count;
	}
	return used;
}

/* The first leaf of the open span that gives least, or NONE. */
static int least_used(const thinning_t *thinning, int span)
{
	const share_t *shares = thinning->shares;
	int least = NONE;

	for (int i = 0; i < thinning->limit; i++) {
		int leaf = thinning->search->open.at[i],
		    first = leaf / span * span;

		if (!shares[leaf].dropped && !shares[first].needed &&
		    (least == NONE ||
		     shares[first].taken < shares[least].taken))
			least = first;
	}
	return least;
}

static void set_dropped(thinning_t *thinning, int first, int span, bool dropped)
{
	int end = MIN(first + span, thinning->search->supply->leaf_count);

	for (int leaf = first; leaf < end; leaf++)
		thinning->shares[leaf].dropped = dropped;
}

static bool thin_out(thinning_t *thinning, int span, int most)
{
	search_t *search = thinning->search;
	int used = count_use(thinning, span), kept = 0;

	for (int i = 0; i < search->supply->leaf_count; i++)
		thinning->shares[i].needed = false;
	for (int i = 0; i < search->forced.count; i++)
		thinning->shares[search->forced.at[i] / span * span].needed =
			true;
	while (used > most) {
		int first = least_used(thinning, span);

		if (first == NONE || kept > most ||
		    !search_within(search, search->local.found ? TIGHTEN_BUDGET
							       : FIND_BUDGET))
			return false;
		search->supply->steps += thinning->limit / 4;
		set_dropped(thinning, first, span, true);
		if (!thinning->shares[first].taken)
			continue;
		if (take_from_the_rest(thinning)) {
			used = count_use(thinning, span);
			continue;
		}
		set_dropped(thinning, first, span, false);
		thinning->shares[first].needed = true;
		kept++;
	}
	return true;
}

/* What the pins leave to be had from the group, if no other gives any. */
static int group_yield(thinning_t *thinning, int first, bool *is_forced)
{
	search_t *search = thinning->search;
	supply_t *supply = search->supply;
	int end = MIN(first + search->groups.span, supply->leaf_count);
	int count = 0, depth = supply->depth, nodes;

	*is_forced = false;
	for (int leaf = first; leaf < end; leaf++) {
		*is_forced |= search->is_forced[leaf];
		if (search->is_forced[leaf] ||
		    (search->in_scope[leaf] &&
		     search->position[leaf] < thinning->limit))
			thinning->listed[count++] = leaf;
	}
	nodes = count ? max_flow_take(supply, thinning->listed, count,
				      search->goal.least - supply->nodes)
		      : 0;
	supply_undo(supply, depth);
	return nodes;
}

/* Drops all but the groups that yield most. False if even those are short. */
static bool keep_richest_groups(thinning_t *thinning)
{
	search_t *search = thinning->search;
	supply_t *supply = search->supply;
	int span = search->groups.span, left = search->groups.most, count = 0;
	entry_t *groups = search->heap;
	int64_t reach;

	supply_undo(supply, search->base);
	if (!search_take_pins(search))
		return false;
	reach = supply->nodes;
	for (int first = 0; first < supply->leaf_count; first += span) {
		bool is_forced;
		int nodes = group_yield(thinning, first, &is_forced);

		if (is_forced) {
			reach += nodes;
			left--;
		} else {
			groups[count++] = (entry_t) { nodes, first };
		}
	}
	sort_entries(groups, count);
	for (int i = 0; i < count; i++) {
		if (count - i <= left)
			reach += groups[i].key;
		else
			set_dropped(thinning, groups[i].item, span, true);
	}
	return left >= 0 && reach >= search->goal.least;
}

/* Groups that share a cap may give less together than the poorer ones would. */
static bool take_in_groups(thinning_t *thinning)
{
	const groups_t *groups = &thinning->search->groups;

	if (!keep_richest_groups(thinning))
		return false;
	if (take_from_the_rest(thinning))
		return true;
	set_dropped(thinning, 0, thinning->search->supply->leaf_count, false);
	return take_from_the_rest(thinning) &&
	       thin_out(thinning, groups->span, groups->most);
}

bool flow_cover(search_t *search, int limit, int most_leaves)
{
	const groups_t *groups = &search->groups;
	int leaves = search->supply->leaf_count;
	thinning_t thinning = { search, limit, xcalloc(leaves, sizeof(int)),
				xcalloc(leaves, sizeof(share_t)) };
	bool found = (groups->span ? take_in_groups(&thinning)
				   : take_from_the_rest(&thinning)) &&
		     thin_out(&thinning, 1, most_leaves) &&
		     (!groups->span ||
		      count_use(&thinning, groups->span) <= groups->most);

	if (!found)
		supply_undo(search->supply, search->base);
	xfree(thinning.listed);
	xfree(thinning.shares);
	return found;
}
