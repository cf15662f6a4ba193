/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The inside of the candidates. Private to place/, like every header but
 * place.h. */
#ifndef STRATA_PLACE_CANDIDATES_H
#define STRATA_PLACE_CANDIDATES_H

#include "place/place.h"

/* Consecutive candidates that nothing tells apart. */
typedef struct {
	int first; /* in the candidates' lists */
	int count;
	traits_t traits;
} node_run_t;

struct candidates {
	arena_t *arena;
	const model_t *model;
	const topology_t *topology;
	const request_t *request;
	budget_t *budget; /* or NULL */
	int *indexes;
	int *nodes;
	int count;
	int capacity;
	node_run_t *runs;
	int run_count;

	/* What tells nodes apart. */
	const membership_t *sorts[MOST_DEMANDS + 1];
	int sort_count;
};

#endif
