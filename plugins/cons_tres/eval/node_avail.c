/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/eval/eval.h"

static int32_t order_of(const node_avail_t *avail, int index, uint32_t cpus)
{
	const node_record_t *node = node_record_table_ptr[index];
	int32_t free = cores_free_cpus(avail->eval, index);
	int32_t locality = avail->eval->job_ptr->gres_list_req
				   ? weight_gpu_locality(node)
				   : 0;

	switch (avail->method.eval_method) {
	case EVAL_LEAST_LOADED:
		return -((free << 14) / MAX(node->cpus, 1));
	case EVAL_BUSY:
		return !node->run_job_cnt;
	case EVAL_SERIAL_AT_END:
	case EVAL_SPREAD:
		return 0;
	default:
		/* The smallest that will do, which keeps idle nodes whole. */
		return locality << 16 | (int32_t) cpus;
	}
}

static void examine(node_avail_t *avail, int index)
{
	node_tres_t *found = &avail->tres[avail->count++];
	uint32_t *tres_avail = found->traits.tres_avail;

	*found = (node_tres_t) { .index = index };
	if (bits_test(avail->examined, index) &&
	    cores_examine(avail->eval, index, tres_avail))
		found->traits.order = order_of(avail, index, tres_avail[0]);
	else
		tres_avail[0] = 0;
}

static bool required_are_usable(const node_avail_t *avail)
{
	bitstr_t *required = avail->eval->job_ptr->details->req_node_bitmap;
	const sample_state_t *samples = avail->samples;
	int usable = 0;

	if (!required)
		return true;
	for (int i = 0; samples && i < samples->run_count; i++) {
		const class_run_t *run = &samples->runs[i];

		if (run->required &&
		    avail->tres[run->class].traits.tres_avail[0])
			usable += run->count;
	}
	for (int i = 0; !samples && i < avail->count; i++) {
		const node_tres_t *found = &avail->tres[i];

		usable += found->traits.tres_avail[0] &&
			  bits_test(required, found->index);
	}
	return usable == bit_set_count(required);
}

bool node_avail_examine(node_avail_t *avail, const node_avail_t *known)
{
	const sample_state_t *samples = avail->samples;
	ints_t all = samples ? (ints_t) { 0 } : bits_list(avail->examined);

	avail->count = 0;
	for (int i = 0; samples && i < samples->class_count; i++)
		examine(avail, samples->sample_of[i]);
	for (int i = 0; i < all.count; i++) {
		const node_tres_t *found =
			known ? node_avail_find(known, all.at[i]) : NULL;

		if (found)
			avail->tres[avail->count++] = *found;
		else
			examine(avail, all.at[i]);
	}
	xfree(all.at);
	return required_are_usable(avail);
}

static int by_index(const void *key, const void *found)
{
	return ORDER(*(const int *) key, ((const node_tres_t *) found)->index);
}

node_tres_t *node_avail_find(const node_avail_t *avail, int index)
{
	return bsearch(&index, avail->tres, avail->count, sizeof(node_tres_t),
		       by_index);
}

static void offer_run(const node_avail_t *avail, candidates_t *candidates,
		      const ints_t *indexes, traits_t *traits)
{
	const int *ids = site_node_ids();

	if (avail->method.eval_method != EVAL_SERIAL_AT_END) {
		candidates_add_alike(candidates, indexes, ids, traits);
		return;
	}
	for (int i = 0; i < indexes->count; i++) {
		traits->order = -indexes->at[i];
		candidates_add(candidates, indexes->at[i], ids[indexes->at[i]],
			       traits);
	}
}

/* Splits the run where the CPUs that are left on its nodes differ. */
static void offer_leftovers(const node_avail_t *avail, candidates_t *candidates,
			    const ints_t *indexes, traits_t traits,
			    const uint32_t *cpus)
{
	uint32_t when_idle = traits.tres_avail[0];

	for (int first = 0, end = 0; first < indexes->count; first = end) {
		uint32_t left = cpus[indexes->at[first]];

		while (end < indexes->count && cpus[indexes->at[end]] == left)
			end++;
		traits.tres_avail[0] = MIN(when_idle, left);
		if (left)
			offer_run(
				avail, candidates,
				&(ints_t) { indexes->at + first, end - first },
				&traits);
	}
}

static void offer_runs(const node_avail_t *avail, candidates_t *candidates,
		       time_t when)
{
	const sample_state_t *samples = avail->samples;
	uint32_t *cpus = samples->holdings
				 ? free_times_cpus(samples->holdings,
						   avail->eval->job_ptr, when)
				 : NULL;

	FOR_EACH (const class_run_t, run, samples->runs, samples->run_count) {
		traits_t traits = avail->tres[run->class].traits;
		ints_t indexes = { samples->indexes.at + run->first,
				   run->count };

		if (!traits.tres_avail[0] || run->free_at > when)
			continue;
		traits.weight = run->weight;
		traits.required = run->required;
		if (cpus)
			offer_leftovers(avail, candidates, &indexes, traits,
					cpus);
		else
			offer_run(avail, candidates, &indexes, &traits);
	}
	xfree(cpus);
}

static void offer_examined(const node_avail_t *avail, candidates_t *candidates)
{
	bitstr_t *required = avail->eval->job_ptr->details->req_node_bitmap;

	for (int i = 0; i < avail->count; i++) {
		traits_t traits = avail->tres[i].traits;
		int index = avail->tres[i].index;

		if (!traits.tres_avail[0])
			continue;
		traits.weight = weight_of(node_record_table_ptr[index],
					  avail->context->planning);
		traits.required = required && bits_test(required, index);
		offer_run(avail, candidates, &(ints_t) { &index, 1 }, &traits);
	}
}

candidates_t *node_avail_candidates(const node_avail_t *avail, time_t when)
{
	candidates_t *candidates = candidates_create(
		site.model, avail->method.topology, avail->context->request);

	candidates_share_budget(candidates, avail->context->budget);
	if (avail->samples)
		offer_runs(avail, candidates, when);
	else
		offer_examined(avail, candidates);
	return candidates;
}

bitstr_t *node_avail_usable(const sample_state_t *samples, bitstr_t *examined)
{
	bitstr_t *usable = bit_copy(samples->candidates);

	FOR_EACH (const class_run_t, run, samples->runs, samples->run_count)
		if (!bits_test(examined, samples->sample_of[run->class]))
			bit_nclear(usable, samples->indexes.at[run->first],
				   samples->indexes
					   .at[run->first + run->count - 1]);
	return usable;
}
