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
	const topology_t *fabric; /* of blocks, if it has nodes; or NULL */
	const request_t *request;
	budget_t *budget; /* or NULL */
	int *indexes;
	int *nodes;
	int count;
	int capacity;
	node_run_t *runs;
	int run_count;

	/* How a search prices a node; see portions.h. */
	portion_t least_portion;
	portion_t portion; /* or less, if the node has less */
	bool cheapest_types;
	int64_t below; /* if not 0, only nodes that cost less are used */

	bool ignores_weight;
	const membership_t *shunned; /* if set, its members are not used */

	/* What tells nodes apart. */
	const membership_t *sorts[3 * MOST_DEMANDS + 3];
	int sort_count;
};

/* The same nodes for a job with no request, in the fewest runs. The copy lives
 * in their arena. */
candidates_t candidates_without_request(const candidates_t *candidates);

static inline int node_of(const candidates_t *candidates,
			  const node_run_t *node_run)
{
	return candidates->nodes[node_run->first];
}

/* What the search takes a node to give. */
static inline portion_t candidates_portion(const candidates_t *candidates,
					   const traits_t *traits)
{
	portion_t portion;

	for (int i = 0; i < PLACE_TRES; i++)
		portion.of[i] = MAX(
			candidates->least_portion.of[i],
			MIN(candidates->portion.of[i], traits->tres_avail[i]));
	return portion;
}

#endif
