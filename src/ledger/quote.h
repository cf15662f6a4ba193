/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a job would be given on a node, worked out from its options. The placer
 * and the plans price with this; a start is priced by what Slurm really gives.
 */
#ifndef STRATA_LEDGER_QUOTE_H
#define STRATA_LEDGER_QUOTE_H

#include "ledger/kinds.h"
#include "ledger/price.h"

/* CPUs, and the generic resources that a job counts over all its nodes. */
#define MOST_TOTALS 4

#define MOST_GRES_ASKED 16

typedef struct {
	int id; /* the model's GRES, or NONE if it has no rate */
	bool any_type;
	int total; /* its place among the totals, or 0 */
	int64_t count; /* the least on a node */
	int cpus_each;
} gres_ask_t;

typedef enum {
	BY_CPU,
	BY_CORE,
	BY_SOCKET,
	BY_NODE,
} grain_t;

struct quote {
	const kinds_t *kinds;
	grain_t grain;
	int threads; /* that it uses of a core; 0 is all */
	int task_cpus; /* if no two tasks may share a core, and else 0 */
	bool shares_gpus; /* so a whole node comes without them */
	gres_ask_t gres[MOST_GRES_ASKED];
	int gres_count;
	uint32_t least[MOST_TOTALS]; /* on each node */
	uint64_t totals[MOST_TOTALS];
};

/* What one node gives toward the totals. */
typedef struct {
	uint32_t of[MOST_TOTALS];
} portion_t;

/* Whether it is open how a job on so many nodes is spread over them. */
bool quote_is_uneven(const quote_t *quote, int nodes);

/* Whether it is open which of a node's types, at different rates, it gets. */
bool quote_has_open_types(const quote_t *quote);

/*
 * Adds to a cleared allotment. A NULL portion is the least. Open types are the
 * dearest, unless cheapest.
 */
void quote_allot(const quote_t *quote, int node, const rate_t *rate,
		 const portion_t *portion, bool cheapest,
		 allotment_t *allotment);

/* Adds so many of a GRES that the job asks for. */
void quote_allot_gres(const node_kind_t *kind, const model_t *model,
		      const gres_ask_t *ask, const rate_t *rate, bool cheapest,
		      allotment_t *allotment);

/* A demand's price by those two. The request may lack a quote. */
int quote_price(const model_t *model, const request_t *request,
		const demand_t *demand, int node, const portion_t *portion,
		bool cheapest);

/* Whether the same portion of these two nodes surely costs the same. */
static inline bool quote_is_same(const model_t *model, const request_t *request,
				 const demand_t *demand, int a, int b)
{
	const quote_t *quote = request->quote;

	return price_is_due(model, demand, a) ==
		       price_is_due(model, demand, b) &&
	       (quote ? kinds_of(quote->kinds, a) == kinds_of(quote->kinds, b)
		      : price_rate(model, demand, a) ==
				price_rate(model, demand, b));
}

/* Whether a node plainly lacks a GRES, and so must not count as a cheap one. */
bool quote_rules_out(const model_t *model, const request_t *request,
		     const demand_t *demand, int node);

/* The nodes, with a portion each, or with NULL in equal portions. */
typedef struct {
	allocation_t allocation;
	const quote_t *quote;
	const portion_t *portions;
} estimate_t;

/* The arguments must outlive it. The quote may be NULL. */
estimate_t quote_estimate(const quote_t *quote, const ints_t *nodes,
			  const portion_t *portions);

/* The least of each part of a price, over some nodes. */
typedef struct {
	bool is_set;
	int price;
	double fixed;
	double each[MOST_TOTALS];
} least_cost_t;

void least_cost_add(least_cost_t *least, const model_t *model,
		    const request_t *request, const demand_t *demand, int node);

/* A job on so many of those nodes, or more, pays no less than this. */
int64_t least_cost_total(const least_cost_t *least, const request_t *request,
			 int nodes);

#endif
