/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/supply/supply.h"

/* What a layer would pay for all its runs. */
typedef struct {
	int64_t sum;
	int least;
	int most;
} bill_t;

static bool is_first_of_its_leader(const candidates_t *candidates, int demand)
{
	const resource_t *resources = candidates->model->resources;
	const demand_t *at = candidates->request->at;

	for (int i = 0; i < demand; i++) {
		if (resources[at[i].resource].leader ==
		    resources[at[demand].resource].leader)
			return false;
	}
	return true;
}

bool price_run(const supply_t *supply, usable_run_t *run)
{
	const candidates_t *candidates = supply->candidates;
	const model_t *model = candidates->model;
	const request_t *request = candidates->request;
	portion_t portion =
		candidates_portion(candidates, &run->node_run->traits);
	int *prices = ARENA_NEW(supply->arena, int, request->count);
	int node = node_of(candidates, run->node_run);

	run->prices = prices;
	for (int i = 0; i < request->count; i++) {
		const demand_t *demand = &request->at[i];

		if (quote_rules_out(model, request, demand, node))
			return false;
		if (price_is_due(model, demand, node))
			prices[i] = quote_price(model, request, demand, node,
						&portion,
						candidates->cheapest_types);
		if (price_varies(model, demand) &&
		    is_first_of_its_leader(candidates, i))
			run->price += prices[i];
	}
	return true;
}

static const bill_t *add_up(const supply_t *supply, const resource_t *resource,
			    int demand)
{
	bill_t *bills = ARENA_NEW(supply->arena, bill_t, resource->count);

	FOR_EACH (const usable_run_t, run, supply->runs, supply->run_count) {
		const ints_t *layers = membership_sets(
			&resource->members,
			node_of(supply->candidates, run->node_run));
		int price = run_price(supply, run, demand);

		for (int j = 0; price && j < layers->count; j++) {
			bill_t *bill = &bills[layers->at[j]];

			bill->least =
				bill->sum ? MIN(bill->least, price) : price;
			bill->most = MAX(bill->most, price);
			bill->sum += (int64_t) price * run->node_run->count;
		}
	}
	return bills;
}

/* Sets the slots of the layers that cannot pay; returns whether any. */
static bool open_caps(supply_t *supply, const resource_t *resource, int demand,
		      const bill_t *bills)
{
	bool any = false;

	for (int i = 0; i < resource->count; i++) {
		int layer = resource->first + i;
		bool differ = bills[i].least < bills[i].most;

		if (!bills[i].sum || bills[i].sum <= supply->room[layer])
			continue;
		supply->priced |= differ;
		supply->demand_of[layer] = (uint8_t) demand;
		supply->slots[layer] =
			supply->room[layer] / (differ ? 1 : bills[i].most);
		any = true;
	}
	return any;
}

/* A layer that could pay for every node that the job might take is no cap. */
void caps_add(supply_t *supply, int demand)
{
	const candidates_t *candidates = supply->candidates;
	const resource_t *resource = demand_resource(
		candidates->model, &candidates->request->at[demand]);
	const bill_t *bills = add_up(supply, resource, demand);

	if (!open_caps(supply, resource, demand, bills))
		return;
	FOR_EACH (usable_run_t, run, supply->runs, supply->run_count) {
		const ints_t *layers = membership_sets(
			&resource->members, node_of(candidates, run->node_run));
		int price = run_price(supply, run, demand);

		for (int j = 0; price && j < layers->count; j++) {
			const bill_t *bill = &bills[layers->at[j]];
			int layer = resource->first + layers->at[j];
			bool differ = bill->least < bill->most;

			if (bill->sum <= supply->room[layer])
				continue;
			ints_push(supply->arena, &run->caps, layer);
			ints_push(supply->arena, &run->costs,
				  differ ? price : 1);
		}
	}
}

static int count_leaders(const candidates_t *candidates)
{
	int count = 0;

	for (int i = 0; i < candidates->request->count; i++)
		count += price_varies(candidates->model,
				      &candidates->request->at[i]) &&
			 is_first_of_its_leader(candidates, i);
	return count;
}

/*
 * Under caps that nest, a cheaper node can stand in for any dearer one in the
 * innermost cap that it would break. That needs one order of cost in all caps.
 */
void caps_judge_order(supply_t *supply)
{
	int *dearest = ARENA_NEW(supply->arena, int,
				 supply->candidates->model->layer_count);

	supply->cheapest_first = supply->families == 1 && !supply->unequal &&
				 (!supply->shape->segment ||
				  count_leaders(supply->candidates) == 1);
	for (int i = 0; supply->cheapest_first && i < supply->run_count; i++) {
		const usable_run_t *run = &supply->runs[i];

		for (int j = 0; j < run->caps.count; j++) {
			supply->cheapest_first &=
				dearest[run->caps.at[j]] <= run->costs.at[j];
			dearest[run->caps.at[j]] = run->costs.at[j];
		}
	}
	/* That search tries every stretch, in whatever order. */
	supply->cheapest_first |= supply->shape->style == STYLE_CONSECUTIVE;
}
