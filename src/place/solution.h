/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A choice of nodes, and the order of tightness between choices. */
#ifndef STRATA_PLACE_SOLUTION_H
#define STRATA_PLACE_SOLUTION_H

#include "place/supply.h"

typedef struct {
	bool found;
	taking_t *takings;
	int count;
	int *ranks; /* of the leaves that it touches, the highest first */
	int leaves;
	int capacity;
} solution_t;

/* Sets the solution to what has been taken since the stack had this depth. */
void solution_capture(solution_t *solution, supply_t *supply, int depth);

void solution_copy(solution_t *to, const solution_t *from, supply_t *supply);

/* Takes the solution's nodes again. */
void solution_replay(const solution_t *solution, supply_t *supply);

/* Negative if a is tighter: fewer leaves, then smaller ones. Both are found. */
int solution_compare(const supply_t *supply, const solution_t *a,
		     const solution_t *b);

/* As above with ties broken by rank; any solution beats none. */
bool solution_beats(const supply_t *supply, const solution_t *a,
		    const solution_t *b);

/* Lists the nodes in the candidates' memory, less skip of the first run. */
void solution_export(const solution_t *solution, const supply_t *supply,
		     int skip, placement_t *placement);

#endif
