/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Best fit: the order of the leaves. */
#ifndef STRATA_PLACE_RANK_H
#define STRATA_PLACE_RANK_H

#include "place/supply.h"

/* Measures and ranks the leaves by what is usable and not taken. */
void rank_leaves(supply_t *supply);

/* The same among so many leaves from first on. No other may then be searched.
 */
void rank_range(supply_t *supply, int first, int span);

typedef struct {
	leaf_t *leaves; /* the caller xfrees them */
	int count;
} ranking_t;

/* Ranking again would not bring one back: the runs may have been narrowed
 * since. */
ranking_t ranking_save(const supply_t *supply);
void ranking_restore(supply_t *supply, const ranking_t *ranking);

#endif
