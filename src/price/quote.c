/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "price/price.h"

/* More than any error of rounding in a bound. */
#define SLACK 1e-12

bool quote_is_uneven(const quote_t *quote, int nodes)
{
	for (int i = 0; quote && quote->grain != BY_NODE && i < MOST_TOTALS;
	     i++) {
		if (quote->totals[i] >
		    (uint64_t) MAX(nodes, 1) * quote->least[i])
			return true;
	}
	return false;
}

bool quote_has_open_types(const quote_t *quote)
{
	for (int i = 0; quote && i < quote->gres_count; i++) {
		const gres_ask_t *ask = &quote->gres[i];

		if (ask->any_type && ask->id != NONE &&
		    quote->kinds->mixed >> ask->id & 1)
			return true;
	}
	return false;
}

static bool answers(const model_t *model, const gres_ask_t *ask, int id)
{
	return ask->any_type ? model->untyped[id] == ask->id : id == ask->id;
}

/* Of the types that answer the ask and are not used up; or NONE. */
static int next_type(const node_kind_t *kind, const model_t *model,
		     const gres_ask_t *ask, const rate_t *rate, bool cheapest,
		     const allotment_t *allotment)
{
	int best = NONE;

	for (int id = MAX(ask->id, 0); id < model->gres.count; id++) {
		if (answers(model, ask, id) &&
		    allotment->gres[id] < kind->gres[id] &&
		    (best == NONE ||
		     (rate->per_gres[id] < rate->per_gres[best]) == cheapest))
			best = id;
	}
	return best;
}

void quote_allot_gres(const node_kind_t *kind, const model_t *model,
		      const gres_ask_t *ask, const rate_t *rate, bool cheapest,
		      allotment_t *allotment)
{
	int64_t left = ask->id == NONE ? 0 : ask->count;

	for (int id;
	     left > 0 && (id = next_type(kind, model, ask, rate, cheapest,
					 allotment)) != NONE;) {
		int64_t count = MIN(left, kind->gres[id] - allotment->gres[id]);

		if (kind->unconsumed >> id & 1)
			return;
		allotment->gres[id] += count;
		left -= count;
	}
	if (left > 0)
		allotment->gres[ask->id] +=
			MIN(left, INT64_MAX - allotment->gres[ask->id]);
}

static int64_t round_cpus(const quote_t *quote, const node_kind_t *kind,
			  int64_t cpus)
{
	int64_t threads = MAX(kind->threads, 1);
	int64_t used = quote->threads ? MIN(quote->threads, threads) : threads;

	if (quote->grain == BY_NODE)
		return kind->cpus;
	if (quote->grain == BY_CPU || !kind->cpus)
		return cpus;
	if (quote->task_cpus > used)
		cpus = divide_up(cpus, quote->task_cpus) *
		       divide_up(quote->task_cpus, used) * used;
	cpus = divide_up(cpus, used) * threads;
	if (quote->grain == BY_SOCKET && kind->socket_cpus)
		cpus = MAX(cpus, MIN(divide_up(cpus, kind->socket_cpus) *
					     kind->socket_cpus,
				     kind->cpus));
	return cpus;
}

/* A whole node comes with all its shards if the job asks for any. */
static uint64_t whole_gres(const quote_t *quote, const node_kind_t *kind)
{
	const model_t *model = quote->kinds->model;
	uint64_t given = 0;

	for (int id = 0; id < model->gres.count; id++) {
		const char *name = model->gres.at[model->untyped[id]];
		bool is_given = !(kind->on_request >> id & 1) &&
				!(quote->shares_gpus && !strcmp(name, "gpu"));

		for (int i = 0; quote->shares_gpus && i < quote->gres_count;
		     i++)
			is_given |= quote->gres[i].id != NONE &&
				    model->untyped[quote->gres[i].id] ==
					    model->untyped[id] &&
				    gres_is_shared(name);
		given |= (uint64_t) is_given << id;
	}
	return given & ~kind->unconsumed;
}

void quote_allot_cpus(const quote_t *quote, const node_kind_t *kind,
		      int64_t cpus, allotment_t *allotment)
{
	allotment->cpus = cpus;
	allotment->is_asleep = kind->is_asleep;
	allotment->has_packages =
		quote->grain >= BY_SOCKET || (kind->cpus && cpus >= kind->cpus);
}

void quote_allot(const quote_t *quote, int node, const rate_t *rate,
		 const portion_t *portion, bool cheapest,
		 allotment_t *allotment)
{
	const node_kind_t *kind = kinds_of(quote->kinds, node);
	int64_t cpus = MAX(quote->least[0], portion ? portion->of[0] : 0);
	uint64_t whole = quote->grain == BY_NODE ? whole_gres(quote, kind) : 0;

	for (int i = 0; i < quote->gres_count; i++) {
		gres_ask_t ask = quote->gres[i];

		if (portion && ask.total)
			ask.count = MAX(ask.count, portion->of[ask.total]);
		cpus = MAX(cpus, MIN(ask.count, UINT16_MAX) * ask.cpus_each);
		quote_allot_gres(kind, quote->kinds->model, &ask, rate,
				 cheapest, allotment);
	}
	for (; whole; whole &= whole - 1) {
		int id = __builtin_ctzll(whole);

		allotment->gres[id] = MAX(allotment->gres[id], kind->gres[id]);
	}
	quote_allot_cpus(quote, kind, round_cpus(quote, kind, cpus), allotment);
}

int quote_price(const model_t *model, const request_t *request,
		const demand_t *demand, int node, const portion_t *portion,
		bool cheapest)
{
	const rate_t *rate = price_rate(model, demand, node);
	allotment_t allotment;

	allotment_clear(model, &allotment);
	if (rate && request->quote)
		quote_allot(request->quote, node, rate, portion, cheapest,
			    &allotment);
	return price_of(model, demand, rate, &allotment);
}

/* The kinds may be a moment old, so a rate for the GRES counts as having it. */
bool quote_rules_out(const model_t *model, const request_t *request,
		     const demand_t *demand, int node)
{
	const quote_t *quote = request->quote;
	const rate_t *rate = price_rate(model, demand, node);

	for (int i = 0; quote && rate && i < quote->gres_count; i++) {
		const node_kind_t *kind = kinds_of(quote->kinds, node);
		const gres_ask_t *ask = &quote->gres[i];
		bool may_have = ask->id == NONE || !ask->count || !kind->cpus;

		for (int id = 0; !may_have && id < model->gres.count; id++)
			may_have = answers(model, ask, id) &&
				   (kind->gres[id] || rate->per_gres[id]);
		if (!may_have)
			return true;
	}
	return false;
}

static void allot_estimate(const allocation_t *allocation, int nth,
			   const rate_t *rate, allotment_t *allotment)
{
	const estimate_t *estimate = (const estimate_t *) allocation;
	const quote_t *quote = estimate->quote;
	int nodes = allocation->nodes->count;
	portion_t equal;

	if (!quote)
		return;
	for (int i = 0; !estimate->portions && i < MOST_TOTALS; i++)
		equal.of[i] = (uint32_t) MIN(
			quote->totals[i] / nodes +
				((uint64_t) nth < quote->totals[i] % nodes),
			UINT32_MAX);
	quote_allot(quote, allocation->nodes->at[nth], rate,
		    estimate->portions ? &estimate->portions[nth] : &equal,
		    false, allotment);
}

estimate_t quote_estimate(const quote_t *quote, const ints_t *nodes,
			  const portion_t *portions)
{
	return (estimate_t) { { nodes, allot_estimate }, quote, portions };
}

/* With all of an allotment but its CPUs in fixed. */
static void split_cost(const quote_t *quote, const rate_t *rate, int node,
		       double scale, least_cost_t *cost)
{
	const model_t *model = quote->kinds->model;
	const node_kind_t *kind = kinds_of(quote->kinds, node);
	allotment_t allotment;

	allotment_clear(model, &allotment);
	quote_allot(quote, node, rate, NULL, true, &allotment);
	cost->fixed = scale * (double) rate->per_node;
	for (int id = 0; id < model->gres.count; id++)
		cost->fixed += scale * (double) rate->per_gres[id] *
			       (double) allotment.gres[id];
	cost->each[0] = scale * (double) rate->per_cpu;
	allotment_clear(model, &allotment);
	FOR_EACH (const gres_ask_t, ask, quote->gres, quote->gres_count) {
		int id = next_type(kind, model, ask, rate, true, &allotment);

		if (ask->total && id != NONE && !(kind->unconsumed >> id & 1))
			cost->each[ask->total] =
				scale * (double) rate->per_gres[id];
	}
}

void least_cost_add(least_cost_t *least, const model_t *model,
		    const request_t *request, const demand_t *demand, int node)
{
	const rate_t *rate = price_rate(model, demand, node);
	int share = demand->ceiling ? MIN(demand->share, demand->ceiling)
				    : demand->share;
	least_cost_t own = { true };

	if (price_is_due(model, demand, node)) {
		own.fixed = own.price =
			quote_price(model, request, demand, node, NULL, true);
		if (rate && request->quote)
			split_cost(request->quote, rate, node,
				   share / (100.0 * EXACT_ONE), &own);
	}
	if (!least->is_set)
		*least = own;
	least->price = MIN(least->price, own.price);
	least->fixed = MIN(least->fixed, own.fixed);
	for (int i = 0; i < MOST_TOTALS; i++)
		least->each[i] = MIN(least->each[i], own.each[i]);
}

int64_t least_cost_total(const least_cost_t *least, const request_t *request,
			 int nodes)
{
	const quote_t *quote = request->quote;
	double total = least->fixed * nodes;
	int64_t whole;

	for (int i = 0; quote && i < MOST_TOTALS; i++) {
		double fewest = (double) quote->least[i] * nodes;
		double count = MAX((double) quote->totals[i], fewest);

		/* The fewest GRES are part of what is fixed. */
		if (!i || quote->grain != BY_NODE)
			total += least->each[i] * (i ? count - fewest : count);
	}
	total = MIN(total * (1 - SLACK), (double) MOST_AMOUNT * nodes);
	whole = (int64_t) total;
	return MAX(whole + ((double) whole < total),
		   (int64_t) least->price * nodes);
}
