/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The block rules, 1 and 2 of doc/placement.md. */
#ifndef STRATA_PLACE_BLOCK_H
#define STRATA_PLACE_BLOCK_H

#include "place/search.h"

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

#endif
