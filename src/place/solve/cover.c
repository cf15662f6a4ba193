/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/solve/solve.h"

/* A limit on the leaves in use, or on the groups of base blocks. */
typedef struct {
	int span; /* leaves in each of the units that it counts; 0: no limit */
	int left; /* units, besides those that are in */
	bool *is_in; /* by unit */
} quota_t;

typedef struct {
	search_t *search;
	quota_t groups;
	quota_t leaves;
} cover_t;

static bool nodes_are_equal(const supply_t *supply)
{
	return supply->scarcest == NONE && !supply->priced;
}

/* Whether the largest leaves are as good as any, groups aside. */
static bool greedy_is_exact(const supply_t *supply)
{
	return nodes_are_equal(supply) && !supply->crossing &&
	       !supply->overlapping;
}

/* Sums by unit start at 0 for the leaves in question. */
static int64_t *clear_sums(search_t *search, const quota_t *quota,
			   const ints_t *leaves)
{
	for (int i = 0; i < leaves->count; i++)
		search->sums[leaves->at[i] / quota->span] = 0;
	search->supply->steps += leaves->count / 2;
	return search->sums;
}

/* Under one family of caps, a leaf adds most when only those in are taken. */
static bool measures_gains(const supply_t *supply, const quota_t *quota)
{
	return quota->span == 1 && supply->crossing && supply->families == 1 &&
	       nodes_are_equal(supply);
}

/*
 * The bound: no unit gives more than its leaves' yields. Drops the units that
 * are too poor for any solution, or else all but the richest. Returns false if
 * even those are short.
 */
static bool narrow(search_t *search, const quota_t *quota, ints_t *leaves,
		   bool to_richest)
{
	bool by_gains = measures_gains(search->supply, quota);
	int64_t *sums = clear_sums(search, quota, leaves),
		spare = -search_need(search);
	entry_t *open = search->heap;
	int count = 0, kept = 0, poorer;

	if (by_gains && take_largest_leaves(search, leaves, 0))
		return true;
	if (by_gains)
		spare = search->supply->nodes - search->goal.least;
	for (int i = 0; i < leaves->count; i++) {
		int leaf = leaves->at[i], unit = leaf / quota->span;
		int64_t yield = by_gains ? leaf_gain(search, leaf)
					 : search_leaf_yield(search, leaf);

		if (quota->is_in[unit])
			spare += yield;
		else if (yield && !sums[unit])
			open[count++].item = unit;
		sums[unit] += yield;
	}
	for (int i = 0; i < count; i++)
		open[i].key = sums[open[i].item];
	sort_entries(open, count);
	search->supply->steps += count;
	poorer = MAX(count - quota->left, 0);
	for (int i = poorer; i < count; i++)
		spare += open[i].key;
	for (int i = 0; i < poorer; i++) {
		if (to_richest || !quota->left ||
		    open[i].key + spare < open[poorer].key)
			sums[open[i].item] = 0;
	}
	for (int i = 0; i < leaves->count; i++) {
		int unit = leaves->at[i] / quota->span;

		if (quota->is_in[unit] || sums[unit])
			leaves->at[kept++] = leaves->at[i];
	}
	leaves->count = kept;
	return spare >= 0;
}

/* A greedy try, which keeps within both quotas. */
static bool take_richest(const cover_t *cover, const ints_t *leaves)
{
	search_t *search = cover->search;
	ints_t richest = ints_duplicate(leaves);
	bool found = !cover->groups.span ||
		     narrow(search, &cover->groups, &richest, true);

	if (search->supply->scarcest == NONE)
		found = found && take_largest_leaves(search, &richest,
						     cover->leaves.left);
	else
		found = found &&
			narrow(search, &cover->leaves, &richest, true) &&
			take_best_nodes(search, &richest);
	xfree(richest.at);
	return found;
}

/*
 * NONE if the takings keep within the quota. Otherwise the open unit that they
 * use most, or with least the one that they use least.
 */
static int choose_unit(search_t *search, const quota_t *quota,
		       const ints_t *leaves, bool least)
{
	const supply_t *supply = search->supply;
	int64_t *sums = clear_sums(search, quota, leaves);
	int chosen = NONE, used = 0;

	for (int i = search->base; i < supply->depth; i++) {
		int unit = supply->stack[i].leaf / quota->span;

		used += !quota->is_in[unit] && !sums[unit];
		sums[unit] += supply->stack[i].count;
	}
	for (int i = 0; used > quota->left && i < leaves->count; i++) {
		int unit = leaves->at[i] / quota->span;

		if (!quota->is_in[unit] &&
		    (chosen == NONE || (sums[unit] <= sums[chosen]) == least))
			chosen = unit;
	}
	return chosen;
}

static bool solve(cover_t *cover, const ints_t *leaves);

static bool solve_with(cover_t *cover, quota_t *quota, int unit,
		       const ints_t *leaves)
{
	bool found;

	quota->is_in[unit] = true;
	quota->left--;
	found = quota->left >= 0 && search_may_branch(cover->search) &&
		solve(cover, leaves);
	quota->left++;
	quota->is_in[unit] = false;
	return found;
}

static bool solve_without(cover_t *cover, const quota_t *quota, int unit,
			  const ints_t *leaves)
{
	ints_t rest = { xcalloc(leaves->count, sizeof(int)) };
	bool found;

	for (int i = 0; i < leaves->count; i++) {
		if (leaves->at[i] / quota->span != unit)
			rest.at[rest.count++] = leaves->at[i];
	}
	found = search_may_branch(cover->search) && solve(cover, &rest);
	xfree(rest.at);
	return found;
}

/*
 * The takings meet the goal, but perhaps not the quotas. Under one family of
 * caps the bound is sharp, and the busiest unit is tried first. Where families
 * cross, it pays more to thin out the least used.
 */
static bool branch(cover_t *cover, const ints_t *leaves)
{
	bool thins = cover->search->supply->families > 1;
	quota_t *quota = &cover->groups;
	int unit = quota->span
			   ? choose_unit(cover->search, quota, leaves, thins)
			   : NONE;

	if (unit == NONE)
		unit = choose_unit(cover->search, quota = &cover->leaves,
				   leaves, thins);
	return unit == NONE ||
	       (thins && solve_without(cover, quota, unit, leaves)) ||
	       solve_with(cover, quota, unit, leaves) ||
	       (!thins && solve_without(cover, quota, unit, leaves));
}

/* The relaxation: any groups and, unless that is easy, any count of leaves. */
static bool take_relaxed(const cover_t *cover, const ints_t *leaves)
{
	return greedy_is_exact(cover->search->supply)
		       ? take_largest_leaves(cover->search, leaves,
					     cover->leaves.left)
		       : take_most_nodes(cover->search, leaves);
}

static bool solve(cover_t *cover, const ints_t *leaves)
{
	search_t *search = cover->search;
	ints_t useful = ints_duplicate(leaves);
	bool found = (!cover->groups.span ||
		      narrow(search, &cover->groups, &useful, false)) &&
		     narrow(search, &cover->leaves, &useful, false) &&
		     (take_richest(cover, &useful) ||
		      (take_relaxed(cover, &useful) && branch(cover, &useful)));

	xfree(useful.at);
	return found;
}

static void note_find(search_t *search)
{
	supply_t *supply = search->supply;

	solution_capture(&search->trial, supply, search->base);
	if (solution_beats(supply, &search->trial, &search->local))
		solution_copy(&search->local, &search->trial, supply);
	search->top = NONE;
	for (int i = 0; i < search->trial.count; i++) {
		int leaf = search->trial.takings[i].leaf;

		if (!search->is_forced[leaf])
			search->top = MAX(search->top, search->position[leaf]);
	}
}

/* Returns how many groups have changed. */
static int mark_forced_groups(search_t *search, bool is_in)
{
	int changed = 0;

	for (int i = 0; search->groups.span && i < search->forced.count; i++) {
		bool *mark = &search->group_is_in[search->forced.at[i] /
						  search->groups.span];

		changed += *mark != is_in;
		*mark = is_in;
	}
	return changed;
}

bool cover(search_t *search, int limit, int most_leaves)
{
	supply_t *supply = search->supply;
	/* The forced list has space for the whole scope. */
	ints_t leaves = search->forced;
	cover_t cover = {
		search,
		{ search->groups.span,
		  search->groups.most - mark_forced_groups(search, true),
		  search->group_is_in },
		{ 1, most_leaves - leaves.count, search->is_forced }
	};
	bool is_plain = greedy_is_exact(supply) && !cover.groups.span, found;

	for (int i = limit - 1; i >= 0; i--)
		leaves.at[leaves.count++] = search->open.at[i];
	found = cover.leaves.left >= 0 &&
		(!cover.groups.span || cover.groups.left >= 0) &&
		(take_richest(&cover, &leaves) ||
		 (!is_plain && solve(&cover, &leaves))) &&
		(search->goal.partial || supply_meets_needs(supply));
	mark_forced_groups(search, false);
	if (found)
		note_find(search);
	supply_undo(supply, search->base);
	return found;
}
