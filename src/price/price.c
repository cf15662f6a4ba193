/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "price/price.h"

/* Keeps any sum within 128 bits. Beyond it, the least rate passes every cap. */
#define MOST_COUNTED ((int64_t) 1 << 56)

__extension__ typedef __int128 wide_t;

static const resource_t *leader_of(const model_t *model, const demand_t *demand)
{
	return &model->resources[model->resources[demand->resource].leader];
}

void allotment_clear(const model_t *model, allotment_t *allotment)
{
	allotment->cpus = 0;
	allotment->has_packages = allotment->is_asleep = false;
	memset(allotment->gres, 0, model->gres.count * sizeof(int64_t));
}

const rate_t *price_rate(const model_t *model, const demand_t *demand, int node)
{
	return demand_is_rated(demand)
		       ? rates_of(leader_of(model, demand), node)
		       : NULL;
}

static wide_t full_rate(const model_t *model, const demand_t *demand,
			const rate_t *rate, const allotment_t *allotment)
{
	wide_t sum;

	if (!rate)
		return (wide_t) MAX(leader_of(model, demand)->default_amount,
				    0) *
		       EXACT_ONE;
	sum = rate->per_node + (wide_t) rate->per_cpu * allotment->cpus;
	for (int id = 0; id < model->gres.count; id++)
		sum += (wide_t) rate->per_gres[id] *
		       MIN(allotment->gres[id], MOST_COUNTED);
	return sum;
}

static int share_of(wide_t full, int percent)
{
	const int64_t whole = 100LL * EXACT_ONE;
	wide_t parts = MIN(full * percent, (wide_t) MOST_AMOUNT * whole);

	return (int) divide_up((int64_t) parts, whole);
}

/* No limit can hold a GPU's slice to less, so under enforce it pays in full. */
static int share_due(const model_t *model, const demand_t *demand,
		     const rate_t *rate, const allotment_t *allotment)
{
	bool is_enforced = model_is_enforced(model, demand->resource);

	for (uint64_t slices = rate && is_enforced ? model->slices : 0; slices;
	     slices &= slices - 1) {
		if (allotment->gres[__builtin_ctzll(slices)])
			return 100;
	}
	return demand->share;
}

static int price_asked(const model_t *model, const demand_t *demand,
		       const rate_t *rate, const allotment_t *allotment)
{
	int64_t minimum = leader_of(model, demand)->minimum;
	wide_t full;
	int price;

	if (!demand->share)
		return demand->amount;
	full = full_rate(model, demand, rate, allotment);
	price = MAX(share_of(full, share_due(model, demand, rate, allotment)),
		    demand->amount);
	/* A minimum stops a job from asking for less; it raises no rate. */
	if (price < minimum)
		price = MAX(price, (int) MIN(minimum, share_of(full, 100)));
	return price;
}

static int unpaid_at(int share)
{
	return (100 - share) * (EXACT_ONE / 100);
}

static int price_unpaid(const model_t *model, const demand_t *demand,
			const rate_t *rate, const allotment_t *allotment)
{
	wide_t full = full_rate(model, demand, rate, allotment);
	int price = price_asked(model, demand, rate, allotment);

	if (!demand->share || (wide_t) price * EXACT_ONE >= full)
		return 0;
	if (price == share_of(full, demand->share))
		return unpaid_at(demand->share);
	return (int) (EXACT_ONE -
		      (wide_t) price * EXACT_ONE * EXACT_ONE / full);
}

int64_t price_cut(int64_t rate, int unpaid)
{
	return (int64_t) ((wide_t) rate * unpaid / EXACT_ONE);
}

/* What the job would be let off, and the node's devices cannot give up. */
static wide_t out_of_reach(const model_t *model, const rate_t *rate,
			   const allotment_t *allotment, int unpaid)
{
	wide_t sum =
		(wide_t) allotment->cpus *
		MAX(price_cut(rate->per_cpu, unpaid) - rate->reach->cpu, 0);

	for (int id = 0; id < model->gres.count; id++) {
		if (allotment->gres[id] && reach_is_gpu(model, id))
			sum += (wide_t) MIN(allotment->gres[id], MOST_COUNTED) *
			       MAX(price_cut(rate->per_gres[id], unpaid) -
					   rate->reach->gpu,
				   0);
	}
	return sum;
}

static int price_held(const model_t *model, const demand_t *demand,
		      const rate_t *rate, const allotment_t *allotment)
{
	int price = price_asked(model, demand, rate, allotment), unpaid;

	if (!rate || !rate->reach || demand->as_asked ||
	    !(unpaid = price_unpaid(model, demand, rate, allotment)))
		return price;
	return (int) MIN(
		(int64_t) price +
			share_of(out_of_reach(model, rate, allotment, unpaid),
				 100),
		share_of(full_rate(model, demand, rate, allotment), 100));
}

bool price_is_throttled(const model_t *model, int gres)
{
	return !(model->slices >> gres & 1) && reach_is_gpu(model, gres);
}

/* What whole devices give up when that part of their rates goes unpaid. */
static wide_t given_up(const model_t *model, const demand_t *demand,
		       const rate_t *rate, const allotment_t *allotment,
		       int unpaid)
{
	device_reach_t reach =
		rate->reach && !demand->as_asked
			? *rate->reach
			: (device_reach_t) { UNLIMITED, UNLIMITED };
	wide_t sum = (wide_t) allotment->has_packages * allotment->cpus *
		     MIN(price_cut(rate->per_cpu, unpaid), reach.cpu);

	for (int id = 0; id < model->gres.count; id++) {
		if (allotment->gres[id] && price_is_throttled(model, id))
			sum += (wide_t) MIN(allotment->gres[id], MOST_COUNTED) *
			       MIN(price_cut(rate->per_gres[id], unpaid),
				   reach.gpu);
	}
	return sum;
}

/* What the ceiling takes off, beyond what the job asks to do without. */
static int planned_away(const model_t *model, const demand_t *demand,
			const rate_t *rate, const allotment_t *allotment)
{
	wide_t parts;

	if (!rate || !demand->ceiling)
		return 0;
	parts = given_up(model, demand, rate, allotment,
			 unpaid_at(demand->ceiling)) -
		given_up(model, demand, rate, allotment,
			 price_unpaid(model, demand, rate, allotment));
	return (int) MIN(MAX(parts, 0) / EXACT_ONE, MOST_AMOUNT);
}

static int waking_due(const demand_t *demand, const rate_t *rate,
		      const allotment_t *allotment)
{
	return rate && demand->wakes &&
			       (allotment->is_asleep || demand->as_asked)
		       ? (int) rate->waking
		       : 0;
}

int price_of(const model_t *model, const demand_t *demand, const rate_t *rate,
	     const allotment_t *allotment)
{
	int price = price_held(model, demand, rate, allotment);

	/* A price that has overflowed is not known well enough to lower. */
	if (price < MOST_AMOUNT)
		price -= planned_away(model, demand, rate, allotment);
	return (int) MIN((int64_t) price + waking_due(demand, rate, allotment),
			 MOST_AMOUNT);
}

bool price_varies(const model_t *model, const demand_t *demand)
{
	return demand_is_rated(demand) ||
	       model->resources[demand->resource].leader != demand->resource;
}

bool request_varies(const model_t *model, const request_t *request)
{
	for (int i = 0; i < request->count; i++) {
		if (price_varies(model, &request->at[i]))
			return true;
	}
	return false;
}

static void add_term(char **terms, const char *kind, const char *name,
		     int64_t count, int64_t rate)
{
	if (count && rate)
		xstrfmtcat(*terms, " %s%s=%" PRId64 "x%s", kind, name, count,
			   amount_text_exact(rate).text);
}

static char *list_rates(const model_t *model, const demand_t *demand,
			const rate_t *rate, const allotment_t *allotment,
			int price)
{
	wide_t full = full_rate(model, demand, rate, allotment);
	int share = share_due(model, demand, rate, allotment);
	char *terms = xstrdup_printf("share=%d", share);

	add_term(&terms, rate ? "per_node" : "default", "", 1,
		 rate ? rate->per_node : (int64_t) full);
	if (rate)
		add_term(&terms, "per_cpu", "", allotment->cpus, rate->per_cpu);
	for (int id = 0; rate && id < model->gres.count; id++)
		add_term(&terms, "gres/", model->gres.at[id],
			 allotment->gres[id], rate->per_gres[id]);
	if (price > share_of(full, share))
		xstrfmtcat(terms, " minimum=%d", price);
	return terms;
}

/* doc/formats.md has the form. */
static const char *terms_of(arena_t *arena, const model_t *model,
			    const demand_t *demand, const rate_t *rate,
			    const allotment_t *allotment)
{
	int price = price_asked(model, demand, rate, allotment);
	int added = price_held(model, demand, rate, allotment) - price;
	int away = planned_away(model, demand, rate, allotment);
	char *terms;

	if (!demand->share || (demand->amount && price == demand->amount))
		terms = xstrdup_printf("count=%d", price);
	else
		terms = list_rates(model, demand, rate, allotment, price);
	if (added)
		xstrfmtcat(terms, " out_of_reach=%d", added);
	if (away)
		xstrfmtcat(terms, " plan_at=%d planned_away=%d",
			   demand->ceiling, away);
	if (waking_due(demand, rate, allotment))
		xstrfmtcat(terms, " waking=%" PRId64, rate->waking);
	return arena_adopt(arena, terms);
}

static const rate_t *allot(const model_t *model, const demand_t *demand,
			   const allocation_t *allocation, int nth,
			   allotment_t *allotment)
{
	const rate_t *rate =
		price_rate(model, demand, allocation->nodes->at[nth]);

	allotment_clear(model, allotment);
	if (rate)
		allocation->allot(allocation, nth, rate, allotment);
	return rate;
}

static void price_demand(arena_t *arena, const model_t *model, demand_t *demand,
			 const allocation_t *allocation, bool explain)
{
	int count = allocation->nodes->count, dearest = 0;
	int *prices = ARENA_NEW(arena, int, count);
	allotment_t allotment;
	const rate_t *rate;

	for (int i = 0; i < count; i++) {
		rate = allot(model, demand, allocation, i, &allotment);
		prices[i] = price_of(model, demand, rate, &allotment);
		dearest = prices[i] > prices[dearest] ? i : dearest;
	}
	demand->prices = prices;
	if (!explain || !count)
		return;
	rate = allot(model, demand, allocation, dearest, &allotment);
	demand->terms = terms_of(arena, model, demand, rate, &allotment);
}

void request_price(arena_t *arena, const model_t *model, request_t *request,
		   const allocation_t *allocation, bool explain)
{
	FOR_EACH (demand_t, demand, request->at, request->count) {
		const demand_t *leader = request_find(
			request, model->resources[demand->resource].leader);

		if (demand->prices || !leader_of(model, demand)->rate_count)
			continue;
		if (leader && leader->prices) {
			demand->prices = leader->prices;
			demand->terms = leader->terms;
		} else {
			price_demand(arena, model, demand, allocation, explain);
		}
	}
}

static node_cut_t cut_of(const model_t *model, demand_t demand,
			 const rate_t *rate, const allotment_t *allotment)
{
	int minimum = leader_of(model, &demand)->minimum_share;
	node_cut_t cut = { .planned =
				   price_of(model, &demand, rate, allotment) };

	demand.ceiling = minimum;
	cut.least = price_of(model, &demand, rate, allotment);
	demand.ceiling = 0;
	cut.most = price_of(model, &demand, rate, allotment);
	if (!rate)
		return cut;
	cut.unpaid = price_unpaid(model, &demand, rate, allotment);
	cut.has_packages = allotment->has_packages;
	if (cut.least < cut.most)
		cut.swing = share_of(given_up(model, &demand, rate, allotment,
					      unpaid_at(minimum)),
				     100);
	return cut;
}

const node_cut_t *request_cuts(arena_t *arena, const model_t *model,
			       const request_t *request,
			       const allocation_t *allocation)
{
	const demand_t *demand = request_find(request, model->enforced);
	node_cut_t *cuts =
		demand ? ARENA_NEW(arena, node_cut_t, allocation->nodes->count)
		       : NULL;
	allotment_t allotment;

	for (int i = 0; demand && i < allocation->nodes->count; i++) {
		const rate_t *rate =
			allot(model, demand, allocation, i, &allotment);

		if (price_is_due(model, demand, allocation->nodes->at[i]))
			cuts[i] = cut_of(model, *demand, rate, &allotment);
	}
	return cuts;
}

void request_add_unheld(arena_t *arena, const model_t *model,
			request_t *request, const int *unheld, int nodes)
{
	for (demand_t *demand = request->at;
	     unheld && demand < request->at + request->count; demand++) {
		int *prices;

		if (!model_is_enforced(model, demand->resource))
			continue;
		prices = ARENA_NEW(arena, int, nodes);
		for (int i = 0; i < nodes; i++)
			prices[i] = (int) MIN(
				(int64_t) unheld[i] +
					(demand->prices ? demand->prices[i]
							: demand->amount),
				MOST_AMOUNT);
		demand->prices = prices;
	}
}

void request_add_metered(arena_t *arena, const model_t *model,
			 request_t *request, int nodes)
{
	if (model->meter.resource == NONE)
		return;
	if (!request_find(request, model->meter.resource) &&
	    request->count < MOST_DEMANDS)
		request->at[request->count++] =
			(demand_t) { model->meter.resource, 0, true, NONE };
	request_add_followers(model, request);
	FOR_EACH (demand_t, demand, request->at, request->count)
		if (model_is_metered(model, demand->resource) &&
		    !demand->amount && !demand->prices)
			demand->prices = ARENA_NEW(arena, int, nodes);
}

int price_dearest(const demand_t *demand, int nodes)
{
	return demand->prices ? number_highest(demand->prices, nodes)
			      : demand->amount;
}
