/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/picker.h"

#include "compat/bitstr.h"
#include "cons_tres/sample.h"

/* For topologies whose plugin knows nothing of layers. */
#define MOST_NARROWINGS 64

void attempt_init(attempt_t *attempt, const job_test_args_t *call)
{
	attempt->call = *call;
	attempt->screen = NULL;
	attempt->candidates = bit_copy(call->nodes);
	attempt->memory = call->job->details->pn_min_memory;
	job_request(call->job, &attempt->request);
	attempt->room =
		attempt->request.count
			? xcalloc(site.model->layer_count, sizeof(int64_t))
			: NULL;
	attempt->trial = (pick_context_t) {
		.job = call->job,
		.request = &attempt->request,
		.room = attempt->room,
		.planning = call->mode == SELECT_MODE_WILL_RUN,
		.explain = call->mode != SELECT_MODE_WILL_RUN,
	};
}

void attempt_clear(attempt_t *attempt)
{
	FREE_NULL_BITMAP(attempt->candidates);
	candidates_destroy(attempt->screen);
	xfree(attempt->room);
}

static candidates_t *offer_all(const attempt_t *attempt)
{
	bitstr_t *required = attempt->call.job->details->req_node_bitmap;
	candidates_t *offer =
		candidates_create(site.model, NULL, &attempt->request);
	const int *ids = site_node_ids();
	ints_t indexes = bits_list(attempt->candidates);

	if (!required)
		candidates_add_alike(offer, &indexes, ids, &(traits_t) { 0 });
	for (int i = 0; required && i < indexes.count; i++) {
		int index = indexes.at[i];

		candidates_add(
			offer, index, ids[index],
			&(traits_t) { .required = bits_test(required, index) });
	}
	xfree(indexes.at);
	return offer;
}

/* Every legal placement has a subset that passes this. */
bool attempt_screen(attempt_t *attempt)
{
	const job_test_args_t *call = &attempt->call;
	shape_t shape = { .min_nodes = (int) call->min_nodes,
			  .max_nodes =
				  (int) MIN(call->max_nodes, INT_MAX / 2) };
	pick_context_t *trial = &attempt->trial;

	trial->refused = false;
	if (!attempt->request.count || !call->max_nodes)
		return true;
	if (!attempt->screen)
		attempt->screen = offer_all(attempt);
	shape.want_nodes = shape.max_nodes;
	trial->refused = !place_exists(attempt->screen, &shape, attempt->room);
	if (trial->refused && trial->explain)
		place_explain(attempt->screen, &shape, attempt->room,
			      &trial->refusal);
	return !trial->refused;
}

bool attempt_fits(attempt_t *attempt)
{
	ints_t nodes = site_nodes_in(attempt->call.nodes);
	refusal_t *refusal = &attempt->trial.refusal;
	shortfall_t shortfall;
	bool fits = charge_fits(site.model, &attempt->request, &nodes,
				attempt->room, &shortfall);

	xfree(nodes.at);
	if (!fits) {
		attempt->trial.refused = true;
		refusal_blame_layer(site.model, &shortfall, refusal);
	}
	return fits;
}

bool attempt_lacked_room(const attempt_t *attempt)
{
	return attempt->trial.refused &&
	       attempt->trial.refusal.kind == REFUSED_LAYER;
}

void attempt_discard(attempt_t *attempt)
{
	free_job_resources(&attempt->call.job->job_resrcs);
	if (attempt->call.victims)
		FREE_NULL_LIST(*attempt->call.victims);
}

/* Takes what made the choice too dear out of allowed. False if nothing goes. */
static bool narrow(attempt_t *attempt, bitstr_t *allowed)
{
	const shortfall_t *shortfall = &attempt->trial.refusal.shortfall;
	const resource_t *resource =
		&site.model->resources[shortfall->resource];
	bitstr_t *required = attempt->call.job->details->req_node_bitmap;
	int amount =
		request_find(&attempt->request, shortfall->resource)->amount;
	bool whole = shortfall->layer == NONE ||
		     (resource->mode != MODE_1 && shortfall->room < amount);
	int64_t excess = divide_up(shortfall->need - shortfall->room, amount);
	const int *ids = site_node_ids();
	bool narrowed = false;

	for (int i = node_record_count - 1; i >= 0; i--) {
		const ints_t *layers =
			membership_sets(&resource->members, ids[i]);
		bool at_fault =
			shortfall->layer == NONE
				? !layers->count
				: resource->mode == MODE_1 ||
					  ints_has(layers,
						   shortfall->layer -
							   resource->first);

		if (!at_fault ||
		    !bit_test(whole ? allowed : attempt->call.nodes, i) ||
		    (required && bit_test(required, i)) ||
		    (!whole && resource->mode == MODE_3 && excess-- <= 0))
			continue;
		bit_clear(allowed, i);
		narrowed = true;
	}
	return narrowed;
}

static void reset(attempt_t *attempt, bitstr_t *allowed)
{
	bit_copybits(attempt->call.nodes, allowed);
	attempt->call.job->details->pn_min_memory = attempt->memory;
}

static int ask_stock(attempt_t *attempt, bitstr_t *allowed)
{
	int rc;

	site.trial = &attempt->trial;
	reset(attempt, allowed);
	if (!sample_test(&attempt->call, &attempt->trial, &rc)) {
		reset(attempt, allowed);
		rc = stock_test(&attempt->call);
	}
	site.trial = NULL;
	return rc;
}

int attempt_run(attempt_t *attempt)
{
	bitstr_t *allowed = NULL;
	int rc;

	if (!attempt_screen(attempt))
		return SLURM_ERROR;
	rc = ask_stock(attempt, attempt->candidates);
	for (int round = 0; rc == SLURM_SUCCESS && attempt->request.count &&
			    !attempt_fits(attempt);
	     round++) {
		attempt_discard(attempt);
		if (!allowed)
			allowed = bit_copy(attempt->candidates);
		rc = round < MOST_NARROWINGS && narrow(attempt, allowed)
			     ? ask_stock(attempt, allowed)
			     : SLURM_ERROR;
	}
	FREE_NULL_BITMAP(allowed);
	if (rc == SLURM_SUCCESS)
		attempt->trial.refused = false;
	return rc;
}
