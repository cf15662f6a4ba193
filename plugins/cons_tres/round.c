/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/round.h"

#include "cons_tres/assign.h"
#include "sched/earliest.h"

/* With --switches, a placement on more leaves counts once the wait is over. */
static bool place(const node_avail_t *avail, candidates_t *candidates,
		  placement_t *placement)
{
	job_record_t *job = avail->eval->job_ptr;
	const method_t *method = &avail->method;
	const int64_t *room = avail->context->room;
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

static int refuse(const node_avail_t *avail, candidates_t *candidates,
		  bool proven)
{
	const shape_t *shape = &avail->method.shape;
	pick_context_t *context = avail->context;

	context->refused = true;
	if (context->explain)
		place_explain(candidates, shape, context->room,
			      &context->refusal);
	context->refusal.proven = proven;
	if (!shape_is_possible(shape))
		return ESLURM_REQUESTED_TOPO_CONFIG_UNAVAILABLE;
	if (context->explain && context->refusal.kind == REFUSED_TOPOLOGY)
		return compat_no_fit_error(avail->eval->job_ptr);
	return SLURM_ERROR;
}

static int note_choice(const node_avail_t *avail, const ints_t *indexes)
{
	sample_state_t *samples = avail->samples;
	size_t size = indexes->count * sizeof(int);

	samples->chosen.at = memcpy(xmalloc_nz(size), indexes->at, size);
	samples->chosen.count = indexes->count;
	samples->first_pass = avail->eval->first_pass;
	return SLURM_SUCCESS;
}

static candidates_t *free_by(const void *avail, time_t when)
{
	return node_avail_candidates(avail, when);
}

static time_t future_start(const node_avail_t *avail)
{
	const sample_state_t *samples = avail->samples;
	entry_t *times = xmalloc_nz(samples->run_count * sizeof(*times));
	int count = 0;
	time_t start;

	for (int i = 0; i < samples->run_count; i++) {
		const class_run_t *run = &samples->runs[i];

		if (avail->tres[run->class].traits.tres_avail[0] &&
		    run->free_at <= MAX(samples->latest, samples->earliest))
			times[count++] = (entry_t) { run->free_at, run->count };
	}
	start = earliest_start(times, count, &avail->method.shape,
			       avail->context->room, free_by, avail);
	xfree(times);
	return start;
}

int round_run(node_avail_t *avail)
{
	sample_state_t *samples = avail->samples;
	placement_t placement;
	candidates_t *candidates;
	int rc;

	if (samples && samples->free_at &&
	    !(samples->start = future_start(avail)))
		return SLURM_ERROR;
	candidates = node_avail_candidates(avail, samples ? samples->start : 0);
	avail->context->refused = false;
	if (!place(avail, candidates, &placement))
		rc = refuse(avail, candidates, !placement.cut_short);
	else if (samples)
		rc = note_choice(avail, &placement.indexes);
	else
		rc = assign(avail, &placement.indexes);
	candidates_destroy(candidates);
	return rc;
}
