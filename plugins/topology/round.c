/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "topology/round.h"

#include "topology/assign.h"
#include "topology/future.h"

/* With --switches, a placement on more leaves counts once the wait is over. */
static bool place(const candidates_t *candidates, offer_t *offer,
		  placement_t *placement)
{
	job_record_t *job = candidates->eval->job_ptr;
	const method_t *method = &candidates->method;
	const int64_t *room = candidates->trial->room;
	time_t now = time(NULL);
	shape_t narrow = method->shape;

	if (job->req_switch && method->topology &&
	    method->topology->kind == TOPOLOGY_TREE) {
		narrow.max_leaves =
			narrow.style == STYLE_SCATTERED
				? 1
				: (int) MIN(job->req_switch, INT_MAX);
		if (!job->wait4switch_start)
			job->wait4switch_start = now;
		job->best_switch = true;
		if (place_job(offer, &narrow, room, placement))
			return true;
		job->best_switch = now - job->wait4switch_start >=
				   (time_t) job->wait4switch;
	}
	return place_job(offer, &method->shape, room, placement);
}

static int refuse(const candidates_t *candidates, offer_t *offer)
{
	const shape_t *shape = &candidates->method.shape;
	trial_t *trial = candidates->trial;

	trial->refused = true;
	if (trial->explain)
		place_explain(offer, shape, trial->room, &trial->refusal);
	if (!shape_is_possible(shape))
		return ESLURM_REQUESTED_TOPO_CONFIG_UNAVAILABLE;
	if (trial->explain && trial->refusal.kind == REFUSED_TOPOLOGY)
		return compat_no_fit_error(candidates->eval->job_ptr);
	return SLURM_ERROR;
}

static int note_choice(const candidates_t *candidates, const ints_t *indexes)
{
	survey_t *survey = candidates->survey;
	size_t size = indexes->count * sizeof(int);

	survey->chosen.at = memcpy(xmalloc_nz(size), indexes->at, size);
	survey->chosen.count = indexes->count;
	survey->first_pass = candidates->eval->first_pass;
	return SLURM_SUCCESS;
}

int round_run(candidates_t *candidates)
{
	survey_t *survey = candidates->survey;
	placement_t placement;
	offer_t *offer;
	int rc;

	if (survey && survey->free_at &&
	    !(survey->start = future_start(candidates)))
		return SLURM_ERROR;
	offer = candidates_offer(candidates, survey ? survey->start : 0);
	candidates->trial->refused = false;
	if (!place(candidates, offer, &placement))
		rc = refuse(candidates, offer);
	else if (survey)
		rc = note_choice(candidates, &placement.indexes);
	else
		rc = assign(candidates, &placement.indexes);
	offer_destroy(offer);
	return rc;
}
