/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/solve/solve.h"

enum {
	OPEN,
	IN,
	OUT
};

/* A limit on leaves, or on groups of base blocks. */
typedef struct {
	int span;
	int left; /* that may still be in */
	int count;
	char *states;
	int64_t *sums; /* scratch */
} quota_t;

typedef struct {
	search_t *search;
	arena_t *arena;
	int depth; /* with the pins */
	ints_t leaves; /* in question */
	quota_t quotas[2]; /* the wider first */
	int quota_count;
	int *shut_at; /* by leaf: the level of branching that ruled it out, or 0
		       */
	entry_t *offers; /* runs or segments, the cheapest first */
	taking_t *offered; /* by their items */
	int offer_count;
	entry_t *yields; /* scratch */
} bidding_t;

static void add_offer(bidding_t *bidding, int64_t key, taking_t taking)
{
	int count = bidding->offer_count;

	*ARENA_PUSH(bidding->arena, bidding->offers, count) =
		(entry_t) { key, bidding->offer_count };
	*ARENA_PUSH(bidding->arena, bidding->offered, bidding->offer_count) =
		taking;
}

static bool take_segment(search_t *search, int leaf)
{
	supply_t *supply = search->supply;
	int depth = supply->depth, size = search->goal.segment;

	if (search->goal.one_segment_a_block && supply->leaves[leaf].taken)
		return false;
	if (supply_take_leaf(supply, leaf, size) == size)
		return true;
	supply_undo(supply, depth);
	return false;
}

static void offer_segments(bidding_t *bidding, int leaf)
{
	search_t *search = bidding->search;
	supply_t *supply = search->supply;

	for (int from = supply->depth;
	     !search_goal_is_met(search) && take_segment(search, leaf);
	     from = supply->depth) {
		int64_t price = 0;

		for (int i = from; i < supply->depth; i++)
			price += supply->runs[supply->stack[i].run].price *
				 supply->stack[i].count;
		add_offer(bidding, price, (taking_t) { NONE, leaf });
	}
	supply_undo(supply, bidding->depth);
}

/* Among equals the larger leaves come first, so that few are touched. */
static void list_offers(bidding_t *bidding)
{
	supply_t *supply = bidding->search->supply;

	for (int i = 0; i < bidding->leaves.count; i++) {
		int leaf = bidding->leaves.at[i];
		const ints_t *runs = &supply->leaves[leaf].runs;

		if (bidding->search->goal.segment)
			offer_segments(bidding, leaf);
		for (int j = 0;
		     !bidding->search->goal.segment && j < runs->count; j++)
			add_offer(bidding, supply->runs[runs->at[j]].price,
				  (taking_t) { runs->at[j], leaf });
	}
	sort_entries(bidding->offers, bidding->offer_count);
	supply->steps += 2LL * bidding->offer_count;
}

static bool take_cheapest(bidding_t *bidding)
{
	search_t *search = bidding->search;
	supply_t *supply = search->supply;

	supply_undo(supply, bidding->depth);
	for (int i = 0; i < bidding->offer_count && !search_goal_is_met(search);
	     i++) {
		const taking_t *offer =
			&bidding->offered[bidding->offers[i].item];

		if (bidding->shut_at[offer->leaf])
			continue;
		if (offer->run == NONE)
			take_segment(search, offer->leaf);
		else
			supply_take(supply, offer->run, offer->leaf,
				    search->goal.least - supply->nodes);
	}
	return search_goal_is_met(search);
}

/* Sums the yields by span. Lists the open spans, ascending, and returns how
 * many. */
static int list_yields(bidding_t *bidding, quota_t *quota, int64_t *of_those_in)
{
	int count = 0;

	memset(quota->sums, 0, quota->count * sizeof(int64_t));
	for (int i = 0; i < bidding->leaves.count; i++) {
		int leaf = bidding->leaves.at[i];

		if (!bidding->shut_at[leaf])
			quota->sums[leaf / quota->span] +=
				search_leaf_yield(bidding->search, leaf);
	}
	*of_those_in = 0;
	for (int i = 0; i < quota->count; i++) {
		if (quota->states[i] == IN)
			*of_those_in += quota->sums[i];
		else if (quota->states[i] == OPEN && quota->sums[i])
			bidding->yields[count++] =
				(entry_t) { quota->sums[i], i };
	}
	sort_entries(bidding->yields, count);
	bidding->search->supply->steps +=
		bidding->leaves.count + quota->count / 4;
	return count;
}

/* Rules out the leaves that the quota leaves no use for. False if too few
 * remain. */
static bool shut_useless(bidding_t *bidding, quota_t *quota, int level)
{
	int64_t reach, least = 0;
	int count = list_yields(bidding, quota, &reach);

	for (int i = MAX(count - quota->left, 0); i < count; i++)
		reach += bidding->yields[i].key;
	reach -= search_need(bidding->search);
	if (!quota->left)
		least = INT64_MAX;
	else if (count > quota->left)
		least = bidding->yields[count - quota->left].key - reach;
	for (int i = 0; i < bidding->leaves.count; i++) {
		int leaf = bidding->leaves.at[i], at = leaf / quota->span;

		if (!bidding->shut_at[leaf] &&
		    (quota->states[at] == OUT ||
		     (quota->states[at] == OPEN && quota->sums[at] < least)))
			bidding->shut_at[leaf] = level;
	}
	return reach >= 0;
}

/* The open span with most of the takings, if more are in use than the quota
 * has. */
static int busiest_over(const bidding_t *bidding, quota_t *quota)
{
	const supply_t *supply = bidding->search->supply;
	int busiest = NONE, used = 0;

	memset(quota->sums, 0, quota->count * sizeof(int64_t));
	for (int i = bidding->depth; i < supply->depth; i++) {
		int at = supply->stack[i].leaf / quota->span;

		if (quota->states[at] != OPEN)
			continue;
		used += !quota->sums[at];
		quota->sums[at] += supply->stack[i].count;
		if (busiest == NONE || quota->sums[at] > quota->sums[busiest])
			busiest = at;
	}
	return used > quota->left ? busiest : NONE;
}

static bool branch(bidding_t *bidding, int level);

static bool branch_on(bidding_t *bidding, quota_t *quota, int at, int level)
{
	bool found;

	quota->states[at] = IN;
	quota->left--;
	found = branch(bidding, level + 1);
	quota->left++;
	quota->states[at] = OUT;
	found = found || (search_may_branch(bidding->search) &&
			  branch(bidding, level + 1));
	quota->states[at] = OPEN;
	return found;
}

static bool branch(bidding_t *bidding, int level)
{
	bool found = true;

	for (int i = 0; found && i < bidding->quota_count; i++)
		found = shut_useless(bidding, &bidding->quotas[i], level);
	found = found && take_cheapest(bidding);
	for (int i = 0; found && i < bidding->quota_count; i++) {
		int at = busiest_over(bidding, &bidding->quotas[i]);

		if (at == NONE)
			continue;
		found = search_may_branch(bidding->search) &&
			branch_on(bidding, &bidding->quotas[i], at, level);
		break;
	}
	for (int i = 0; i < bidding->leaves.count; i++) {
		if (bidding->shut_at[bidding->leaves.at[i]] == level)
			bidding->shut_at[bidding->leaves.at[i]] = 0;
	}
	return found;
}

/* Returns false if the forced leaves alone are over it. */
static bool add_quota(bidding_t *bidding, int span, int most)
{
	const search_t *search = bidding->search;
	int count = (int) divide_up(search->supply->leaf_count, span);
	quota_t *quota = &bidding->quotas[bidding->quota_count++];

	*quota = (quota_t) { span, MIN(most, count), count,
			     ARENA_NEW(bidding->arena, char, count),
			     ARENA_NEW(bidding->arena, int64_t, count) };
	for (int i = 0; i < search->forced.count; i++) {
		char *state = &quota->states[search->forced.at[i] / span];

		quota->left -= *state == OPEN;
		*state = IN;
	}
	return quota->left >= 0;
}

bool priced_cover(search_t *search, int limit, int most_leaves)
{
	int count = search->supply->leaf_count;
	bidding_t bidding = { search, arena_create(), search->supply->depth };
	bool found;

	bidding.shut_at = ARENA_NEW(bidding.arena, int, count);
	bidding.yields = ARENA_NEW(bidding.arena, entry_t, count);
	for (int i = 0; i < search->forced.count; i++)
		ints_push(bidding.arena, &bidding.leaves, search->forced.at[i]);
	for (int i = limit - 1; i >= 0; i--)
		ints_push(bidding.arena, &bidding.leaves, search->open.at[i]);
	list_offers(&bidding);
	found = (!search->groups.span ||
		 add_quota(&bidding, search->groups.span,
			   search->groups.most)) &&
		add_quota(&bidding, 1, most_leaves) && branch(&bidding, 1);
	arena_destroy(bidding.arena);
	return found;
}
