/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a job pays on one node, for what it is given there. Nothing here fails.
 */
#ifndef STRATA_LEDGER_PRICE_H
#define STRATA_LEDGER_PRICE_H

#include "ledger/request.h"

typedef struct {
	int64_t cpus;
	int64_t gres[MOST_RATED_GRES]; /* as many as the model has */
} allotment_t;

void allotment_clear(const model_t *model, allotment_t *allotment);

/* The entry that prices a demand on a node, or NULL. */
const rate_t *price_rate(const model_t *model, const demand_t *demand,
			 int node);

/* The only routine that prices. With no rate, the allotment is not read. */
int price_of(const model_t *model, const demand_t *demand, const rate_t *rate,
	     const allotment_t *allotment);

/* Whether a demand can cost more on one node than on another. */
bool price_varies(const model_t *model, const demand_t *demand);
bool request_varies(const model_t *model, const request_t *request);

/*
 * A node in no layer of the leader is charged nothing, nor are its followers.
 */
static inline bool price_is_due(const model_t *model, const demand_t *demand,
				int node)
{
	return membership_class(
		&model->resources[model->resources[demand->resource].leader]
			 .members,
		node);
}

/* What a job is given on each of its nodes. */
typedef struct allocation allocation_t;

struct allocation {
	const ints_t *nodes; /* the model's ids */

	/* Where the type of a GRES is open, the rate shows the dearest. */
	void (*allot)(const allocation_t *allocation, int nth,
		      const rate_t *rate, allotment_t *allotment);
	const void *context;
};

/*
 * Gives prices to the demands that rates bear on, unless they have them; with
 * explain, terms too. Both are in the arena.
 */
void request_price(arena_t *arena, const model_t *model, request_t *request,
		   const allocation_t *allocation, bool explain);

/*
 * By node, in the arena: the part of the enforced resource's rate that is left
 * unpaid, of EXACT_ONE. NULL if the request has no such demand.
 */
const int *request_unpaid(arena_t *arena, const model_t *model,
			  const request_t *request,
			  const allocation_t *allocation);

/* That part of a rate, which is what a device is to give up. */
int64_t price_cut(int64_t rate, int unpaid);

/*
 * Adds to the enforced resource's prices, and its followers', what each node
 * has failed to take off. That may be NULL.
 */
void request_add_unheld(arena_t *arena, const model_t *model,
			request_t *request, const int *unheld, int nodes);

/* Makes a job that pays nothing of the metered resource pay 0, so that it has a
 * claim to raise. */
void request_add_metered(arena_t *arena, const model_t *model,
			 request_t *request, int nodes);

/* The highest of a demand's prices on so many nodes, or else its amount. */
int price_dearest(const demand_t *demand, int nodes);

#endif
