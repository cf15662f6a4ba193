/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_PLACE_RULES_RULES_H
#define STRATA_PLACE_RULES_RULES_H

#include "place/solve/solve.h"

/* tree.c: A job stays under one switch, the lowest that will do. */

/* Sets search->best to the tightest solution. Returns its switch, or NONE. */
int search_tree(search_t *search, const goal_t *goal);

/* block.c: The block rules, 1 and 2 of doc/placement.md. */

/* The level of the smallest size that holds so many nodes, or size_count. */
int block_level(const topology_t *topology, int nodes);

/* The base blocks in one block of that level. */
int block_span(const topology_t *topology, int level);

/* Rule 2 for a job of so many nodes. */
groups_t block_groups(const topology_t *topology, int nodes);

/* The fewest nodes for which the block rules are those for this many. */
int block_class_floor(const topology_t *topology, int nodes);

/* Sets search->best to the tightest solution in those base blocks, if any. */
void search_blocks(search_t *search, const goal_t *goal, int first, int count);

/*
 * segments.c: A job on blocks, in one segment or more. Segments that fit a base
 * block only round what each block yields. Larger ones are placed one by one,
 * and then improved by enumeration.
 */

/* Sets search->best, with one segment after another, if there is a solution. */
void search_segments(search_t *search, const goal_t *goal);

/*
 * large_segments.c: Segments larger than a base block, each as tight as those
 * before it allow. Each lies in one home: the aligned base blocks of the size
 * that it needs.
 */

/*
 * Places the goal's nodes on so many leaves from first on, and keeps them in
 * result if they beat it. It can miss. The supply is left as it was found.
 */
void place_large_segments(search_t *search, const goal_t *goal, int first,
			  int count, solution_t *result);

/*
 * fabric.c: Blocks on a tree: the lowest switch, the fewest base blocks, then
 * the fewest leaves. It puts the block search to the nodes of one switch after
 * another, and then to fewer and fewer of that switch's leaves.
 */

/* How far a solution spreads over the switches. */
typedef struct {
	int level;
	int leaves;
} reach_t;

/* Sets search->best, and returns its reach. */
reach_t search_fabric(search_t *search, const goal_t *goal);

/* contiguous.c: A sliding window. The runs must be in the candidates' order. */

/*
 * Sets search->best to the first stretch of consecutive nodes that the layers
 * can pay for, if any, and search->skip if it starts inside a run.
 */
void search_contiguous(search_t *search, const goal_t *goal);

/* The fewest nodes of a stretch that has all the required ones. */
int contiguous_floor(const supply_t *supply);

/* dragonfly.c: Dragonfly networks. */

/*
 * Replaces search->best, which is under switch top, with a solution that deals
 * its nodes round the leaves of that whole fabric; or leaves it as it is.
 */
void spread_over_leaves(search_t *search, const goal_t *goal, int top);

#endif
