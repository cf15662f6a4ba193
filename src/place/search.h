/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The search within one scope: the leaves under a switch, or the base blocks of
 * one block. Each stage has a file; from the outside in they are scopes.c,
 * pins.c, tighten.c and cover.c, with exhaust.c as the last resort.
 */
#ifndef STRATA_PLACE_SEARCH_H
#define STRATA_PLACE_SEARCH_H

#include "place/solution.h"
#include "util/sort.h"

/* Steps after which the search stops looking for tighter, or for any, nodes. */
#define TIE_BUDGET 40000
#define TIGHTEN_BUDGET 400000
#define FIND_BUDGET 1000000

typedef struct {
	int least; /* nodes, with those taken before the search */
	int most;
	int max_bins;
	int segment; /* each bin gives a multiple of this, if it is not 0 */
	bool one_segment_a_bin;
	bool partial; /* one large segment: the job's other rules wait */
	bool any; /* only feasibility matters */
} goal_t;

/* Rule 2 of blocks: at most so many groups of span consecutive bins. */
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
	bool cut_short;
	int skip; /* nodes of best's first cell that it passes over */

	ints_t scope; /* bins that supply something, by rank */
	bool *in_scope; /* by bin */
	taking_t *pins; /* takings that every solution must have */
	int pin_count;

	ints_t forced; /* bins that every solution uses */
	bool *is_forced;
	ints_t open; /* the rest of the scope, by rank */
	int *position; /* by bin, in open */
	int top; /* the highest open position in the last cover, or NONE */

	solution_t best; /* that obeys every rule, over all scopes */
	solution_t local; /* for these pins, MODE_1 aside */
	solution_t trial;
	solution_t floor; /* nothing with these pins can be tighter */

	/* Scratch space, by bin or by cell and bin. */
	entry_t *heap;
	int64_t *sums;
	char *group_state;
	int *group_use;
	int64_t *pairs;
} search_t;

/* scopes.c */
void search_init(search_t *search, supply_t *supply);

/* Whether work may go on under this budget; notes it if not. */
bool search_within(search_t *search, int64_t budget);

/* These set search->best to the tightest solution, if there is one. */
void search_flat(search_t *search, const goal_t *goal);
int search_tree(search_t *search, const goal_t *goal); /* returns its switch */
void search_blocks(search_t *search, const goal_t *goal, int first, int count);

/* The level of the smallest size that holds so many nodes, or size_count. */
int block_level(const topology_t *topology, int nodes);

/* The base blocks in one block of that level. */
int block_span(const topology_t *topology, int level);

groups_t block_groups(const topology_t *topology, int nodes);

/* The fewest nodes for which the block rules are those for this many. */
int block_class_floor(const topology_t *topology, int nodes);

void search_begin(search_t *search, const goal_t *goal);

/* The worth that the goal calls for, beyond what was taken before. */
int64_t search_need(const search_t *search);

void search_set_range(search_t *search, int first, int count);

/* pins.c: improves search->best from the scope. */
void search_scope(search_t *search);

/* tighten.c: sets search->local from the pins, unless best is as tight. */
void tighten(search_t *search);

/*
 * cover.c: looks for nodes in the forced bins and in open[0..limit-1], on at
 * most so many bins. A find updates search->local and search->top.
 */
bool cover(search_t *search, int limit, int bins);

/* What a bin alone could give toward the goal. */
int64_t bin_yield(const search_t *search, int bin);

/* Whether the takings so far complete the goal. */
bool goal_met(const search_t *search);

/* fill.c: takes the preferred nodes from the bins, within the limits. */
bool fill(search_t *search, const int *bins, int count, int max_bins);
bool take_pins(search_t *search);
int nodes_wanted(const search_t *search, int cell);

/*
 * exhaust.c: tries every way to take from the scope, within the budget, and
 * improves search->best. Segments of that size, if not 0, each lie in one home
 * of so many bins and obey search->groups.
 */
void exhaust(search_t *search, int segment, int home_span);

/* segments.c, scatter.c and run.c: see the head of each. */
void search_segments(search_t *search, const goal_t *goal);
void scatter(search_t *search, const goal_t *goal, int top);
void search_runs(search_t *search, const goal_t *goal);

#endif
