/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Blocks on a tree: the lowest switch, the fewest base blocks, then the fewest
 * leaves. It puts the block search to the nodes of one switch after another,
 * and then to fewer and fewer of that switch's leaves.
 */
#ifndef STRATA_PLACE_FABRIC_H
#define STRATA_PLACE_FABRIC_H

#include "place/search.h"

/* How far a solution spreads over the switches. */
typedef struct {
	int level;
	int leaves;
} reach_t;

/* Sets search->best, and returns its reach. */
reach_t search_fabric(search_t *search, const goal_t *goal);

#endif
