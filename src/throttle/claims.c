/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "throttle/internal.h"

static int by_id(const void *id, const void *node)
{
	return ORDER(*(const int *) id, ((const throttled_node_t *) node)->id);
}

throttled_node_t *throttle_node(const throttled_job_t *job, int id)
{
	return bsearch(&id, job->nodes, job->node_count, sizeof(*job->nodes),
		       by_id);
}

/* A node that cannot be told anything costs what it may be at, at any share. */
static share_cost_t cost_by_devices(const throttled_job_t *job,
				    const throttled_node_t *node)
{
	int lost = MIN(node->lost, node->swing);
	share_cost_t cost = { NONE, (int64_t) node->least + lost,
			      node->swing - lost, (int64_t) node->most + lost };

	cost.most = share_cost_at(&cost, job->range.minimum, job->range.asked);
	if (node->contact != CONTACT_SILENT && job->stage != STAGE_LEAVING)
		return cost;
	cost.least = cost.most =
		share_cost_at(&cost, job->range.minimum, node->held);
	cost.swing = 0;
	return cost;
}

static int as_amount(int64_t watts)
{
	return (int) MIN(watts, MOST_AMOUNT);
}

/* The meter learns what the job may draw, and tells what it does. */
static void consult_meter(const throttle_t *throttle, throttled_job_t *job,
			  time_t now)
{
	metered_job_t *metered = meter_find(throttle->meter, job->id);

	for (int i = 0; metered && i < metered->count; i++) {
		alloc_t *alloc = &metered->allocs[i];
		throttled_node_t *node = throttle_node(job, alloc->node);
		share_cost_t cost;

		if (!node)
			continue;
		cost = cost_by_devices(job, node);
		meter_allow(
			throttle->meter, alloc,
			(allowance_t) {
				as_amount(share_cost_at(
					&cost, job->range.minimum, node->held)),
				as_amount(cost.least),
				as_amount(MAX(cost.most, node->most)) },
			now);
		node->over = MAX(alloc->claim - alloc->price, 0);
		node->trusted = alloc->claim < alloc->price ? alloc->claim
							    : MOST_AMOUNT;
	}
}

/* The rise is summed before it is rounded, as the rule's is. */
static void add_node(throttle_t *throttle, const throttled_job_t *job,
		     const throttled_node_t *node)
{
	const model_t *model = throttle->model;
	share_cost_t cost = cost_by_devices(job, node);

	for (int id = 0; id < model->resource_count; id++) {
		const resource_t *resource = &model->resources[id];
		const ints_t *layers =
			membership_sets(&resource->members, node->id);

		for (int i = 0;
		     model_is_enforced(model, id) && i < layers->count; i++) {
			int layer = resource->first + layers->at[i];
			share_cost_t *sum = &throttle->scratch[layer];

			sum->least +=
				MIN(cost.least, node->trusted) + node->over;
			sum->most += MIN(cost.most, node->trusted) + node->over;
			sum->swing += cost.swing;
			throttle->scratch_granted[layer] +=
				cost.swing * (node->held - job->range.minimum);
		}
	}
}

static void take_sum(throttle_t *throttle, throttled_job_t *job, debit_t booked)
{
	share_cost_t cost = throttle->scratch[booked.layer];
	int64_t rise = divide_up(throttle->scratch_granted[booked.layer],
				 MAX(100 - job->range.minimum, 1));
	int64_t granted = job->stage == STAGE_DELAYED
				  ? 0
				  : MIN(cost.least + rise, cost.most);

	cost.layer = booked.layer;
	job->costs[job->count] = cost;
	job->granted[job->count] = granted;
	job->booked[job->count++] = booked.amount;
	throttle->granted[booked.layer] += granted;
	throttle->booked[booked.layer] += booked.amount;
	throttle->scratch[booked.layer] = (share_cost_t) { 0 };
	throttle->scratch_granted[booked.layer] = 0;
}

void throttle_uncount(throttle_t *throttle, throttled_job_t *job)
{
	for (int i = 0; i < job->count; i++) {
		throttle->granted[job->costs[i].layer] -= job->granted[i];
		throttle->booked[job->costs[i].layer] -= job->booked[i];
	}
	job->count = 0;
	throttle->due = 0;
}

static bool pays_enforced(const model_t *model, const charge_t *charge)
{
	for (int i = 0; i < charge->count; i++) {
		if (model->layers[charge->at[i].layer].resource ==
		    model->enforced)
			return true;
	}
	return false;
}

void throttle_recount(throttle_t *throttle, throttled_job_t *job, time_t now)
{
	const model_t *model = throttle->model;
	const charge_t *charge =
		&ledger_find(throttle->ledger, CLAIM_HELD, job->id)->charge;

	throttle_uncount(throttle, job);
	if (!pays_enforced(model, charge))
		return;
	consult_meter(throttle, job, now);
	FOR_EACH (const throttled_node_t, node, job->nodes, job->node_count)
		add_node(throttle, job, node);
	FOR_EACH (const debit_t, debit, charge->at, charge->count) {
		if (model_is_enforced(model,
				      model->layers[debit->layer].resource))
			take_sum(throttle, job, *debit);
	}
}

int64_t *throttle_surpluses(arena_t *arena, const throttle_t *throttle,
			    bool at_minimum)
{
	int64_t *sums = ARENA_NEW(arena, int64_t, throttle->model->layer_count);

	for (int i = 0; i < throttle->model->layer_count; i++)
		sums[i] = at_minimum ? -throttle->booked[i]
				     : throttle_surplus(throttle, i);
	for (int i = 0; at_minimum && i < throttle->count; i++) {
		FOR_EACH (const share_cost_t, cost, throttle->jobs[i]->costs,
			  throttle->jobs[i]->count)
			sums[cost->layer] += cost->least;
	}
	return sums;
}

/* Its costs are in the order of its debits. */
void throttle_apply(const throttled_job_t *job, int share, charge_t *charge)
{
	int next = 0;

	FOR_EACH (debit_t, debit, charge->at, charge->count) {
		if (next < job->count && job->costs[next].layer == debit->layer)
			debit->amount = share_cost_at(
				&job->costs[next++], job->range.minimum, share);
	}
}
