/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The candidates that a job can use, counted by cell and by bin, and a stack of
 * takings that keeps within every MODE_3 layer and can be undone.
 */
#ifndef STRATA_PLACE_SUPPLY_H
#define STRATA_PLACE_SUPPLY_H

#include "place/candidates.h"

/* A lot that the layers let the job use. */
typedef struct {
	const lot_t *lot;
	const ints_t *bins;
	ints_t caps; /* the MODE_3 layers that may bind */
	uint64_t hits; /* by demand: in a MODE_1 layer that has room */
	uint64_t owes; /* by demand: using it calls for such a hit */
	int64_t worth; /* of one node, toward the scarcest need */
	int64_t company; /* orders cells to share MODE_2 layers */
	int taken;
	bool usable;
} cell_t;

/* A leaf, a base block, or all nodes if there is no topology. */
typedef struct {
	ints_t cells;
	int64_t supply; /* the worth that it could give alone */
	uint64_t hits;
	int rank; /* by best fit; NONE if it supplies nothing */
	int taken;
} bin_t;

typedef struct {
	int cell;
	int bin;
	int count;
} taking_t;

typedef struct {
	arena_t *arena;
	const candidates_t *offer;
	const shape_t *shape;
	const int64_t *room;
	const topology_t *topology; /* NULL: one bin */

	cell_t *cells; /* the preferred first */
	int cell_count;
	int node_count;
	ints_t required; /* cells */
	bin_t *bins;
	int bin_count;
	ints_t ranked; /* bins, the least supply first */

	int fewest; /* nodes that might meet the needs */
	int surely; /* nodes that meet them whichever they are */
	int scarcest; /* the good that worth measures, or NONE for nodes */
	bool overlapping; /* some node is in two bins */
	bool crossing; /* caps do not nest with each other and the bins */

	int *slots; /* by layer: how many more nodes it can pay for */
	taking_t *stack;
	int depth;
	int capacity;
	int nodes;
	uint64_t got[PLACE_TRES];
	int64_t steps; /* of work so far */
} supply_t;

/*
 * With a NULL topology in place of the offer's, only nodes outside that one are
 * used. Returns false if the job plainly cannot be placed.
 */
bool supply_build(supply_t *supply, arena_t *arena, const candidates_t *offer,
		  const shape_t *shape, const int64_t *room,
		  const topology_t *topology);

/* Whether a lot is in a layer of every resource that the job names. */
bool supply_covers(const candidates_t *offer, const lot_t *lot);

/* Measures and ranks the bins by what is usable and not taken. */
void supply_rank(supply_t *supply);

/* Takes up to most nodes, and returns how many. */
int supply_take(supply_t *supply, int cell, int bin, int most);
int supply_take_bin(supply_t *supply, int bin, int most);

/* Gives back all that was taken since the stack had this depth. */
void supply_undo(supply_t *supply, int depth);

bool supply_meets_needs(const supply_t *supply);

/* The demands that the takings owe a MODE_1 layer to, and do not hit. */
uint64_t supply_unpaid(const supply_t *supply, const taking_t *takings,
		       int count);

#endif
