/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "topology/candidates.h"

#include "common/bits.h"
#include "common/weight.h"
#include "topology/cores.h"

static int32_t order_of(const candidates_t *candidates, int index,
			uint32_t cpus)
{
	const node_record_t *node = node_record_table_ptr[index];
	int32_t free = candidates->eval->avail_res_array[index]->max_cpus;
	int32_t locality = candidates->eval->job_ptr->gres_list_req
				   ? node->sched_weight & 0xff
				   : 0;

	switch (candidates->method.selector) {
	case SELECTOR_LEAST_LOADED:
		return -((free << 14) / MAX(node->cpus, 1));
	case SELECTOR_BUSY:
		return !node->run_job_cnt;
	case SELECTOR_SERIAL_AT_END:
	case SELECTOR_SPREAD:
		return 0;
	default:
		/* The smallest that will do, which keeps idle nodes whole. */
		return locality << 16 | (int32_t) cpus;
	}
}

static void examine(candidates_t *candidates, int index)
{
	finding_t *finding = &candidates->findings[candidates->count++];
	uint32_t *gives = finding->traits.gives;

	*finding = (finding_t) { .index = index };
	if (bits_test(candidates->examined, index) &&
	    cores_examine(candidates->eval, index, gives))
		finding->traits.order = order_of(candidates, index, gives[0]);
	else
		gives[0] = 0;
}

static bool required_are_usable(const candidates_t *candidates)
{
	bitstr_t *required =
		candidates->eval->job_ptr->details->req_node_bitmap;
	const survey_t *survey = candidates->survey;
	int usable = 0;

	if (!required)
		return true;
	for (int i = 0; survey && i < survey->run_count; i++) {
		const run_t *run = &survey->runs[i];

		if (run->required &&
		    candidates->findings[run->class].traits.gives[0])
			usable += run->count;
	}
	for (int i = 0; !survey && i < candidates->count; i++) {
		const finding_t *finding = &candidates->findings[i];

		usable += finding->traits.gives[0] &&
			  bits_test(required, finding->index);
	}
	return usable == bit_set_count(required);
}

bool candidates_examine(candidates_t *candidates, const candidates_t *known)
{
	const survey_t *survey = candidates->survey;

	candidates->count = 0;
	for (int i = 0; survey && i < survey->class_count; i++)
		examine(candidates, survey->samples[i]);
	for (bits_t bits = bits_of(candidates->examined);
	     !survey && bits_next(&bits);) {
		const finding_t *finding =
			known ? candidates_find(known, bits.at) : NULL;

		if (finding)
			candidates->findings[candidates->count++] = *finding;
		else
			examine(candidates, bits.at);
	}
	return required_are_usable(candidates);
}

static int by_index(const void *key, const void *finding)
{
	return ORDER(*(const int *) key, ((const finding_t *) finding)->index);
}

finding_t *candidates_find(const candidates_t *candidates, int index)
{
	return bsearch(&index, candidates->findings, candidates->count,
		       sizeof(finding_t), by_index);
}

static void offer_run(const candidates_t *candidates, offer_t *offer,
		      const ints_t *indexes, traits_t *traits)
{
	const int *ids = site_node_ids();

	if (candidates->method.selector != SELECTOR_SERIAL_AT_END) {
		offer_add_alike(offer, indexes, ids, traits);
		return;
	}
	for (int i = 0; i < indexes->count; i++) {
		traits->order = -indexes->at[i];
		offer_add(offer, indexes->at[i], ids[indexes->at[i]], traits);
	}
}

static void offer_runs(const candidates_t *candidates, offer_t *offer,
		       time_t when)
{
	const survey_t *survey = candidates->survey;

	offer_reserve(offer, survey->indexes.count);
	for (int i = 0; i < survey->run_count; i++) {
		const run_t *run = &survey->runs[i];
		traits_t traits = candidates->findings[run->class].traits;

		if (!traits.gives[0] || run->free_at > when)
			continue;
		traits.weight = run->weight;
		traits.required = run->required;
		offer_run(candidates, offer,
			  &(ints_t) { survey->indexes.at + run->first,
				      run->count },
			  &traits);
	}
}

static void offer_findings(const candidates_t *candidates, offer_t *offer)
{
	bitstr_t *required =
		candidates->eval->job_ptr->details->req_node_bitmap;

	offer_reserve(offer, candidates->count);
	for (int i = 0; i < candidates->count; i++) {
		traits_t traits = candidates->findings[i].traits;
		int index = candidates->findings[i].index;

		if (!traits.gives[0])
			continue;
		traits.weight = weight_of(node_record_table_ptr[index],
					  candidates->trial->planning);
		traits.required = required && bits_test(required, index);
		offer_run(candidates, offer, &(ints_t) { &index, 1 }, &traits);
	}
}

offer_t *candidates_offer(const candidates_t *candidates, time_t when)
{
	offer_t *offer = offer_create(site.model, candidates->method.topology,
				      candidates->trial->request);

	if (candidates->survey)
		offer_runs(candidates, offer, when);
	else
		offer_findings(candidates, offer);
	return offer;
}

bitstr_t *candidates_usable(const survey_t *survey, bitstr_t *examined)
{
	bitstr_t *usable = bit_copy(survey->candidates);

	for (int i = 0; i < survey->run_count; i++) {
		const run_t *run = &survey->runs[i];

		if (!bits_test(examined, survey->samples[run->class]))
			bit_nclear(usable, survey->indexes.at[run->first],
				   survey->indexes
					   .at[run->first + run->count - 1]);
	}
	return usable;
}
