/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The state of a search, which the stages share. From the outside in they are
 * fabric.h, tree.h or block.h, scope.h, tighten.h and cover.h. None fails: a
 * result is a solution's found. All memory is the supply's arena.
 */
#ifndef STRATA_PLACE_SEARCH_H
#define STRATA_PLACE_SEARCH_H

#include "place/solution.h"
#include "util/sort.h"

/* Steps after which a search stops looking for tighter nodes. */
#define TIE_BUDGET 40000
#define BEST_FIT_BUDGET 100000
#define TIGHTEN_BUDGET 200000
#define BRANCH_BUDGET 400000 /* while it has none */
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
	char *group_state;
	int *group_use;
	entry_t *pairs;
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

/* What a leaf alone could give toward the goal. */
int64_t search_leaf_yield(const search_t *search, int leaf);

/* Whether the takings so far complete the goal. */
bool search_goal_is_met(const search_t *search);

/* Takes the pins from the supply. False if they do not all fit. */
bool search_take_pins(search_t *search);

#endif
