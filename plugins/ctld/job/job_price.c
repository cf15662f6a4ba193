/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/job/job.h"
#include "cons_tres/nodes/nodes.h"

static job_price_t begin(const job_record_t *job, request_t *request)
{
	return (job_price_t) { arena_create(), site_nodes_in(job->node_bitmap),
			       request };
}

/*
 * A job whose layout is lost pays for its nodes whole. With cuts, it also
 * lists how they hold it.
 */
static void set_prices(const job_record_t *job, bool has_started,
		       const job_price_t *price, const node_cut_t **cuts)
{
	ints_t indexes;
	quote_t quote = { 0 };
	estimate_t whole = quote_estimate(&quote, &price->nodes, NULL);
	allocation_t exact;
	job_layout_t layout;

	if (!rates_exist(site.model))
		return;
	indexes = bits_list(job->node_bitmap);
	job_quote(job, &quote);
	layout = (job_layout_t) { job, &quote, indexes.at, has_started };
	exact = job_layout_allocation(&layout);
	exact.nodes = &price->nodes;
	if (!job_layout_is_for(job, job->node_bitmap)) {
		quote.grain = BY_NODE;
		exact.allot = NULL;
	}
	request_price(price->arena, site.model, price->request,
		      exact.allot ? &exact : &whole.allocation, has_started);
	if (cuts)
		*cuts = request_cuts(price->arena, site.model, price->request,
				     exact.allot ? &exact : &whole.allocation);
	xfree(indexes.at);
}

job_price_t job_price_selected(const job_record_t *job, request_t *request)
{
	job_price_t price = begin(job, request);

	set_prices(job, false, &price, NULL);
	return price;
}

job_price_t job_price_held(const job_record_t *job, const char *record,
			   request_t *request)
{
	job_price_t price = begin(job, request);

	job_named_request(job, request);
	record_recall(price.arena, site.model, record, &price.nodes, request);
	job_complete_request(job, job->system_comment, request);
	set_prices(job, true, &price, NULL);
	request_add_metered(price.arena, site.model, request,
			    price.nodes.count);
	if (site.model->enforced != NONE)
		price.unheld = record_read_unheld(price.arena, site.model,
						  record, &price.nodes);
	price.range = record_read_range(price.arena, site.model, record,
					&price.nodes);
	return price;
}

/* It is planned as the held price is, which shedding may have changed. */
const node_cut_t *job_price_cuts(const job_record_t *job,
				 const job_price_t *price)
{
	const demand_t *held =
		request_find(price->request, site.model->enforced);
	const node_cut_t *cuts = NULL;
	request_t request;

	job_named_request(job, &request);
	request_complete(site.model, NULL, &request);
	if (held && !held->ceiling)
		request_plan_in_full(&request);
	set_prices(job, true,
		   &(job_price_t) { price->arena, price->nodes, &request },
		   &cuts);
	return cuts;
}

/*
 * A job that no device can slow has one share, unless other components may be
 * slowed.
 */
void job_price_find_range(const job_record_t *job, job_price_t *price)
{
	int resource = site.model->enforced, count = price->nodes.count;
	const demand_t *demand = request_find(price->request, resource);
	const node_cut_t *cuts = job_price_cuts(job, price);
	const int *paid = job_price_by_node(price, resource);
	int *least = ARENA_NEW(price->arena, int, 3 * count);
	int *swing = least + count, *most = swing + count;
	int minimum = site.model->resources[resource].minimum_share, asked = 0;

	for (int i = 0; cuts && i < count; i++) {
		int added =
			cuts[i].planned ? MAX(paid[i] - cuts[i].planned, 0) : 0;

		least[i] =
			(int) MIN((int64_t) cuts[i].least + added, MOST_AMOUNT);
		most[i] =
			(int) MIN((int64_t) cuts[i].most + added, MOST_AMOUNT);
		if ((swing[i] = cuts[i].swing))
			asked = MAX(asked,
				    100 - cuts[i].unpaid / (EXACT_ONE / 100));
	}
	if (!asked) {
		asked = demand && !demand->amount && demand->share
				? demand->share
				: 100;
		minimum = job->het_job_id ? minimum : asked;
	}
	minimum = MIN(minimum, asked);
	price->range =
		(share_range_t) { minimum,
				  demand && demand->ceiling
					  ? MAX(MIN(demand->ceiling, asked),
						minimum)
					  : asked,
				  asked,
				  job_is_exempt(job),
				  least,
				  swing,
				  most };
}

const int *job_price_by_node(const job_price_t *price, int resource)
{
	const demand_t *demand = request_find(price->request, resource);
	int *prices;

	if (demand && demand->prices)
		return demand->prices;
	prices = ARENA_NEW(price->arena, int, price->nodes.count);
	for (int i = 0; demand && i < price->nodes.count; i++)
		prices[i] = demand->amount;
	return prices;
}

const int *job_price_at_share(const job_record_t *job, const job_price_t *price,
			      int resource, int share)
{
	const resource_t *own = &site.model->resources[resource];
	request_t request = {
		1, .at = { { resource, share ? 0 : (int) own->minimum, true,
			     NONE, share ? share : own->minimum_share } }
	};
	job_price_t other = { price->arena, price->nodes, &request };

	request_take_as_asked(&request);
	set_prices(job, true, &other, NULL);
	return job_price_by_node(&other, resource);
}

void job_price_add_unheld(job_price_t *price)
{
	request_add_unheld(price->arena, site.model, price->request,
			   price->unheld, price->nodes.count);
}

const char *job_price_record(const job_record_t *job, const ledger_t *ledger)
{
	const claim_t *claim =
		ledger ? ledger_find(ledger, CLAIM_HELD, job->job_id) : NULL;

	return claim && claim->record ? claim->record : job->system_comment;
}

charge_t job_price_charge(const job_price_t *price)
{
	charge_t charge;

	charge_compute(site.model, price->request, &price->nodes, NULL, &charge,
		       NULL);
	return charge;
}

charge_t job_price_asked(const job_price_t *price)
{
	request_t request = *price->request;

	FOR_EACH (demand_t, demand, request.at, request.count) {
		if (price->range.asked &&
		    model_is_enforced(site.model, demand->resource))
			demand->prices = price->range.most;
	}
	return job_price_charge(
		&(job_price_t) { price->arena, price->nodes, &request });
}

void job_price_clear(job_price_t *price)
{
	xfree(price->nodes.at);
	arena_destroy(price->arena);
}
