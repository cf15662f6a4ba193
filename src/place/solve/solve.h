/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_PLACE_SOLVE_SOLVE_H
#define STRATA_PLACE_SOLVE_SOLVE_H

#include "place/supply/supply.h"

/*
 * search.c: The state of a search, which the stages share. From the outside in
 * they are the rules, scope.c, fewest_leaves.c and cover.c. None
 * fails: a result is a solution's found. All memory is the supply's arena.
 */

#define FIND_BUDGET INT64_MAX

typedef struct {
	int least; /* nodes, with those taken before the search */
	int most;
	int max_leaves;
	int max_levels; /* of switches; 0: any number */
	int segment; /* each leaf gives a multiple of this, if it is not 0 */
	bool one_segment_a_block;
	bool partial; /* one large segment: the job's other rules wait */
	bool unpaid; /* and so do its MODE_1 layers */
	bool any; /* only feasibility matters */
} goal_t;

/* Rule 2 of blocks: at most so many groups of span consecutive leaves. */
typedef struct {
	int span; /* 0: no such rule */
	int most;
} groups_t;

typedef struct {
	supply_t *supply;
	goal_t goal;
	groups_t groups;
	int base; /* the supply's depth when the search began */
	int base_nodes;
	int64_t allowed; /* steps that the job's budget leaves it */
	bool cut_short;
	int skip; /* nodes of best's first run that it passes over */

	ints_t scope; /* leaves that supply something, by rank */
	bool *in_scope; /* by leaf */
	taking_t *pins; /* takings that every solution must have */
	int pin_count;

	ints_t forced; /* leaves that every solution uses */
	bool *is_forced;
	ints_t open; /* the rest of the scope, by rank */
	int *position; /* by leaf, in open */
	int top; /* the highest open position in the last cover, or NONE */

	solution_t best; /* that obeys every rule, over all scopes */
	solution_t local; /* for these pins, MODE_1 aside */
	solution_t trial;
	solution_t floor; /* nothing with these pins can be tighter */

	/* Scratch space, by leaf or by run and leaf. */
	entry_t *heap;
	int64_t *sums;
	bool *group_is_in;
	taking_t *offers;
	entry_t *order; /* of the offers */
} search_t;

void search_init(search_t *search, supply_t *supply);

/* Sets the goal, and forgets the best solution. */
void search_begin(search_t *search, const goal_t *goal);

/* These set the scope: to leaves first..first+count-1, or to a list. */
void search_set_range(search_t *search, int first, int count);
void search_set_leaves(search_t *search, const ints_t *leaves);

/* Whether work may go on under this budget; sets cut_short if not. */
bool search_within(search_t *search, int64_t budget);

/* The same for branching, which gets less once there is a solution. */
bool search_may_branch(search_t *search);

/* Whether any solution would do, and there is one. */
bool search_is_over(const search_t *search);

/* The worth that the goal calls for, beyond what was taken before. */
int64_t search_need(const search_t *search);

/* Most scopes are too poor, and a sum shows it. */
bool search_may_suffice(const search_t *search, const ints_t *leaves,
			int64_t need);

/* What a leaf alone could give toward the goal. */
int64_t search_leaf_yield(const search_t *search, int leaf);

/* Whether the takings so far complete the goal. */
bool search_goal_is_met(const search_t *search);

/* Takes the pins from the supply. False if they do not all fit. */
bool search_take_pins(search_t *search);

/*
 * greedy.c: Ways to meet the goal from a list of leaves, which has the forced
 * ones and then the others, the largest first. Each starts again from the pins,
 * and returns whether it met the goal. The caller undoes the takings.
 */

/*
 * Lazy greedy, on the forced leaves and up to most others: O(L log L) for L
 * leaves. When caps nest with the leaves, what a leaf adds only shrinks as
 * others are taken, and no other choice gives more nodes.
 */
bool take_largest_leaves(search_t *search, const ints_t *leaves, int most);

/* The nodes that a leaf would add to the takings. */
int leaf_gain(search_t *search, int leaf);

/* The richest or cheapest nodes first, on any number of leaves. */
bool take_best_nodes(search_t *search, const ints_t *leaves);

/* The same, or the maximum flow where two families of caps cross. */
bool take_most_nodes(search_t *search, const ints_t *leaves);

/*
 * cover.c: Branch and bound on which leaves, and which groups of base blocks,
 * the job uses. It is exponential at worst, and so stops with the budget. It
 * looks in the forced leaves and open[0..limit-1]. A find updates search->local
 * and search->top. It leaves the supply as it was.
 */
bool cover(search_t *search, int limit, int most_leaves);

/* fewest_leaves.c: The fewest leaves in a scope, and then the smallest. */

/* Sets search->local from the pins, unless search->best is as tight. */
void find_fewest_leaves(search_t *search);

/*
 * scope.c: The search within one scope: the leaves under a switch, or the base
 * blocks of one block. It pins the nodes that a solution must have: required
 * ones, and, where the tightest misses every MODE_1 layer with room, one in
 * such a layer.
 */

/* Improves search->best from the scope, if it can. */
void search_scope(search_t *search);

/* exhaustive.c: Depth-first enumeration, where no quicker rule decides. */

/*
 * Tries every way to take from the scope, within the budget, and improves
 * search->best. Segments of that size, if not 0, each lie in one home of so
 * many leaves and obey search->groups.
 */
void exhaustive_search(search_t *search, int segment, int home_span);

#endif
