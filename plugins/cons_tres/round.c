/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/round.h"

#include "cons_tres/assign.h"
#include "cons_tres/future.h"

/* With --switches, a placement on more leaves counts once the wait is over. */
static bool place(const node_avail_t *avail, candidates_t *candidates,
		  placement_t *placement)
{
	job_record_t *job = avail->eval->job_ptr;
	const method_t *method = &avail->method;
	const int64_t *room = avail->trial->room;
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
		if (place_job(candidates, &narrow, room, placement))
			return true;
		job->best_switch = now - job->wait4switch_start >=
				   (time_t) job->wait4switch;
	}
	return place_job(candidates, &method->shape, room, placement);
}

static int refuse(const node_avail_t *avail, candidates_t *candidates)
{
	const shape_t *shape = &avail->method.shape;
	pick_context_t *trial = avail->trial;

	trial->refused = true;
	if (trial->explain)
		place_explain(candidates, shape, trial->room, &trial->refusal);
	if (!shape_is_possible(shape))
		return ESLURM_REQUESTED_TOPO_CONFIG_UNAVAILABLE;
	if (trial->explain && trial->refusal.kind == REFUSED_TOPOLOGY)
		return compat_no_fit_error(avail->eval->job_ptr);
	return SLURM_ERROR;
}

static int note_choice(const node_avail_t *avail, const ints_t *indexes)
{
	sample_state_t *survey = avail->survey;
	size_t size = indexes->count * sizeof(int);

	survey->chosen.at = memcpy(xmalloc_nz(size), indexes->at, size);
	survey->chosen.count = indexes->count;
	survey->first_pass = avail->eval->first_pass;
	return SLURM_SUCCESS;
}

int round_run(node_avail_t *avail)
{
	sample_state_t *survey = avail->survey;
	placement_t placement;
	candidates_t *candidates;
	int rc;

	if (survey && survey->free_at && !(survey->start = future_start(avail)))
		return SLURM_ERROR;
	candidates = node_avail_candidates(avail, survey ? survey->start : 0);
	avail->trial->refused = false;
	if (!place(avail, candidates, &placement))
		rc = refuse(avail, candidates);
	else if (survey)
		rc = note_choice(avail, &placement.indexes);
	else
		rc = assign(avail, &placement.indexes);
	candidates_destroy(candidates);
	return rc;
}
