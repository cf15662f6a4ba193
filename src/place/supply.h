/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The candidates that a job can use, counted by run and by leaf, and a stack of
 * takings that keeps within every MODE_3 layer and can be undone.
 */
#ifndef STRATA_PLACE_SUPPLY_H
#define STRATA_PLACE_SUPPLY_H

#include "place/candidates.h"

/* A node run that the layers let the job use. */
typedef struct {
	const node_run_t *node_run;
	const ints_t *leaves;
	ints_t caps; /* the MODE_3 layers that may bind, innermost first */
	int *costs; /* of a node, by those caps; NULL if each is 1 */
	const int *prices; /* by demand; NULL if each is its amount */
	int64_t price; /* orders the runs */
	uint64_t hits; /* by demand: in a MODE_1 layer that has room */
	uint64_t owes; /* by demand: using it calls for such a hit */
	int64_t worth; /* of one node, toward the scarcest need */
	int64_t company; /* orders runs to share MODE_2 layers */
	int tier; /* equal for runs that differ only in their names */
	int taken;
	bool usable;
} usable_run_t;

/* A leaf, a base block, or all nodes if there is no topology. */
typedef struct {
	ints_t runs;
	int64_t supply; /* the worth that it could give alone */
	uint64_t hits;
	int rank; /* by best fit; NONE if it supplies nothing */
	int taken;
} leaf_t;

typedef struct {
	int run;
	int leaf;
	int count;
} taking_t;

typedef struct {
	arena_t *arena;
	const candidates_t *candidates;
	const shape_t *shape;
	const int64_t *room;
	const topology_t *topology; /* NULL: one leaf */

	usable_run_t *runs; /* the preferred first */
	int run_count;
	int node_count;
	ints_t required; /* runs */
	leaf_t *leaves;
	int leaf_count;
	ints_t ranked; /* leaves, the least supply first */

	int fewest; /* nodes that might meet the needs */
	int surely; /* nodes that meet them whichever they are */
	int scarcest; /* the tres that worth measures, or NONE for nodes */
	bool unequal; /* some nodes give more toward the needs than others */
	bool overlapping; /* some node is in two leaves */
	bool crossing; /* caps do not nest with each other and the leaves */
	bool priced; /* under some cap, some nodes cost more than others */
	bool cheapest_first; /* if so: that order takes the most nodes */
	int families; /* of nested caps, that they fall into; or 3 */
	uint64_t second_family; /* by demand, if there are two */

	int *runs_in; /* by layer that is a cap */
	uint8_t *demand_of; /* the same */
	struct network *network; /* flow.c's scratch space */

	int64_t *slots; /* by layer: what it can still pay, in costs */
	taking_t *stack;
	int depth;
	int capacity;
	int nodes;
	uint64_t got[PLACE_TRES];
	int tres_count; /* got counts none from this one on: none is needed */
	int64_t steps; /* of work so far */
} supply_t;

static inline int run_cost(const usable_run_t *run, int nth_cap)
{
	return run->costs ? run->costs[nth_cap] : 1;
}

/* Takes up to most nodes, and returns how many. */
int supply_take(supply_t *supply, int run, int leaf, int most);
int supply_take_leaf(supply_t *supply, int leaf, int most);

/* Counts so many nodes of the taking's run, unchecked and outside the stack. */
void supply_book(supply_t *supply, const taking_t *taking, int count);

/* Gives back all that was taken since the stack had this depth. */
void supply_undo(supply_t *supply, int depth);

bool supply_meets_needs(const supply_t *supply);

/* The demands that the takings owe a MODE_1 layer to, and do not hit. */
uint64_t supply_unpaid(const supply_t *supply, const taking_t *takings,
		       int count);

#endif
