/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "topology/candidates.h"

#include "common/bits.h"
#include "topology/cores.h"

/* The low byte of a node's scheduling weight ranks its GPUs' locality. */
#define LOCALITY_BITS 8

/* The scheduler sets a weight for each job; in planning, cons_tres does. */
static uint64_t weight_of(const trial_t *trial, const node_record_t *node)
{
	uint64_t asleep, rebooting;

	if (!trial->planning)
		return node->sched_weight >> LOCALITY_BITS;
	asleep = IS_NODE_POWERED_DOWN(node) || IS_NODE_POWERING_DOWN(node);
	rebooting =
		IS_NODE_REBOOT_REQUESTED(node) || IS_NODE_REBOOT_ISSUED(node);
	return asleep << 33 | (uint64_t) node->weight << 1 | rebooting;
}

static void fetch_weight(const trial_t *trial, int index)
{
	const node_record_t *node = node_record_table_ptr[index];

	if (!trial->planning) {
		__builtin_prefetch(&node->sched_weight);
		return;
	}
	__builtin_prefetch(&node->node_state);
	__builtin_prefetch(&node->weight);
}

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

	*finding = (finding_t){ .index = index };
	if (bits_test(candidates->examined, index) &&
	    cores_examine(candidates->eval, index, gives))
		finding->traits.order = order_of(candidates, index, gives[0]);
	else
		gives[0] = 0;
}

static const finding_t *finding_for(const candidates_t *candidates, int index)
{
	const survey_t *survey = candidates->survey;

	for (int low = 0, high = survey ? survey->count : 0; low < high;) {
		int middle = (low + high) / 2;

		if (survey->members[middle].index == index)
			return &candidates->findings[survey->members[middle]
							     .class];
		if (survey->members[middle].index < index)
			low = middle + 1;
		else
			high = middle;
	}
	return survey ? NULL : candidates_find(candidates, index);
}

bool candidates_examine(candidates_t *candidates)
{
	bitstr_t *required =
		candidates->eval->job_ptr->details->req_node_bitmap;
	const survey_t *survey = candidates->survey;

	candidates->count = 0;
	for (int i = 0; survey && i < survey->class_count; i++)
		examine(candidates, survey->samples[i]);
	for (bits_t bits = bits_of(candidates->examined);
	     !survey && bits_next(&bits);)
		examine(candidates, bits.at);
	for (int i = 0; required && next_node_bitmap(required, &i); i++) {
		const finding_t *finding = finding_for(candidates, i);

		if (!finding || !finding->traits.gives[0])
			return false;
	}
	return true;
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

offer_t *candidates_offer(const candidates_t *candidates, time_t when)
{
	const survey_t *survey = candidates->survey;
	bitstr_t *required =
		candidates->eval->job_ptr->details->req_node_bitmap;
	bool from_the_end =
		candidates->method.selector == SELECTOR_SERIAL_AT_END;
	int count = survey ? survey->count : candidates->count;
	offer_t *offer = offer_create(site.model, candidates->method.topology,
				      candidates->trial->request);
	const int *ids = site_node_ids();

	offer_reserve(offer, count);
	for (int i = 0; i < count; i++) {
		finding_t *finding =
			&candidates->findings
				 [survey ? survey->members[i].class : i];
		int index = survey ? survey->members[i].index : finding->index;
		traits_t *traits = &finding->traits;

		if (survey && i + FETCH_AHEAD < count)
			fetch_weight(candidates->trial,
				     survey->members[i + FETCH_AHEAD].index);
		if (!traits->gives[0] || (survey && survey->free_at &&
					  survey->free_at[index] > when))
			continue;
		traits->weight = weight_of(candidates->trial,
					   node_record_table_ptr[index]);
		traits->required = required && bits_test(required, index);
		if (from_the_end)
			traits->order = -index;
		offer_add(offer, index, ids[index], traits);
	}
	return offer;
}

bitstr_t *candidates_usable(const survey_t *survey, bitstr_t *examined)
{
	bitstr_t *usable = bit_copy(survey->candidates);
	bool all = true;

	for (int i = 0; i < survey->class_count; i++)
		all &= bits_test(examined, survey->samples[i]);
	for (int i = 0; !all && i < survey->count; i++) {
		if (!bits_test(examined,
			       survey->samples[survey->members[i].class]))
			bit_clear(usable, survey->members[i].index);
	}
	return usable;
}
