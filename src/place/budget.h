/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The work that all the searches for one job may do together, since any user
 * can submit the worst one. It is counted and not timed, so results repeat.
 * Until it is far overdrawn, a search still makes its first, greedy try, which
 * is enough to find a placement where layers nest with the leaves.
 */
#ifndef STRATA_PLACE_BUDGET_H
#define STRATA_PLACE_BUDGET_H
#include "util/base.h"

/* Steps, of some 20 nanoseconds; a very large cluster gets more. */
#define BUDGET_STEPS 800000
#define BUDGET_STEPS_A_NODE 100

/* Nodes that a picker may examine one by one, beyond its first pass. */
#define BUDGET_EXAMINED 12000

typedef struct {
	int64_t steps; /* that are left */
	int64_t examined; /* the same */
} budget_t;

static inline budget_t budget_for(int nodes)
{
	return (budget_t) { MAX(BUDGET_STEPS,
				(int64_t) BUDGET_STEPS_A_NODE * nodes),
			    BUDGET_EXAMINED + nodes };
}

/* Whether a loop around searches should stop, or go to its last resort. */
static inline bool budget_is_spent(const budget_t *budget)
{
	return budget->steps < BUDGET_STEPS / 8 || budget->examined < 0;
}

#endif
