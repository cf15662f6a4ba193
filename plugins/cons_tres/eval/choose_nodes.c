/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/eval/eval.h"
#include "sched/select/select.h"

/* If --switches applies: starts its clock, narrows the shape, returns true. */
static bool limit_leaves(const node_avail_t *avail, shape_t *shape)
{
	job_record_t *job = avail->eval->job_ptr;
	const topology_t *topology = avail->method.topology;

	if (!job->req_switch || !topology_switches(topology))
		return false;
	shape->max_leaves = shape->style == STYLE_SCATTERED
				    ? 1
				    : (int) MIN(job->req_switch, INT_MAX);
	if (!job->wait4switch_start)
		job->wait4switch_start = time(NULL);
	job->best_switch = true;
	return true;
}

static bool wait_is_over(const job_record_t *job)
{
	return time(NULL) - job->wait4switch_start >= (time_t) job->wait4switch;
}

/* With --switches, a placement on more leaves counts once the wait is over. */
static bool place(const node_avail_t *avail, candidates_t *candidates,
		  placement_t *placement)
{
	job_record_t *job = avail->eval->job_ptr;
	const int64_t *room = avail->context->room;
	shape_t narrow = avail->method.shape, wide = narrow;

	if (limit_leaves(avail, &narrow) && !avail->context->as_if_idle &&
	    !(wide.any_nodes && wait_is_over(job))) {
		if (place_job(candidates, &narrow, room, placement))
			return true;
		job->best_switch = wait_is_over(job);
		/* Those nodes would only show that it waits for switches. */
		if (!job->best_switch && !avail->context->explain)
			return false;
		wide.any_nodes |= !job->best_switch;
	}
	return place_job(candidates, &wide, room, placement);
}

/* cons_tres goes down a job's list of sizes by itself. */
static bool smaller_size_follows(const node_avail_t *avail)
{
	bitstr_t *sizes = avail->eval->job_ptr->details->job_size_bitmap;

	return sizes && bit_ffs(sizes) < avail->method.shape.min_nodes;
}

static int refuse(const node_avail_t *avail, candidates_t *candidates,
		  bool proven)
{
	const shape_t *shape = &avail->method.shape;
	handover_t *context = avail->context;

	context->refused = true;
	/* With no budget, an earlier reason is better than a new one. */
	if (context->explain && !context->confirming &&
	    (!*context->refusal.text || (!budget_is_spent(context->budget) &&
					 !smaller_size_follows(avail))))
		place_explain(candidates, shape, context->room,
			      &context->refusal);
	context->refusal.proven = proven;
	if (!shape_is_possible(shape))
		return ESLURM_REQUESTED_TOPO_CONFIG_UNAVAILABLE;
	if (context->explain && context->refusal.kind == REFUSED_TOPOLOGY)
		return compat_no_fit_error(avail->eval->job_ptr);
	return SLURM_ERROR;
}

static void note_portions(const node_avail_t *avail,
			  const placement_t *placement)
{
	handover_t *context = avail->context;
	const ints_t *indexes = &placement->indexes;

	if (!placement->portions)
		return;
	arena_destroy(context->arena);
	context->arena = arena_create();
	context->portions = selection_sort_portions(context->arena, placement);
	context->portioned =
		(ints_t) { arena_copy(context->arena, indexes->at,
				      indexes->count * sizeof(int)),
			   indexes->count };
	ints_sort(&context->portioned);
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

/* The first time after the earliest at which the job fits, or 0. */
static time_t later_start(const node_avail_t *avail, const shape_t *shape)
{
	const sample_state_t *samples = avail->samples;
	time_t start = 0, *ends = NULL;
	/* Any job's end may add CPUs to nodes that are in already. */
	int count = samples->holdings ? free_times_ends(samples->holdings,
							samples->earliest,
							samples->latest, &ends)
				      : 0;
	entry_t *times =
		xmalloc_nz((count + samples->run_count + 1) * sizeof(*times));
	int at_once = 0;

	for (int i = 0; i < count; i++)
		times[i] = (entry_t) { ends[i], 0 };
	xfree(ends);
	FOR_EACH (const class_run_t, run, samples->runs, samples->run_count) {
		if (!avail->tres[run->class].traits.tres_avail[0] ||
		    run->free_at > samples->latest)
			continue;
		if (run->free_at > samples->earliest)
			times[count++] = (entry_t) { run->free_at, run->count };
		else
			at_once += run->count;
	}
	if (count) {
		sort_entries(times, count);
		times[0].item += at_once;
		start = earliest_start(times, count, shape,
				       avail->context->room, free_by, avail);
	}
	xfree(times);
	return start;
}

static bool choose_at(const node_avail_t *avail, const shape_t *shape,
		      time_t start)
{
	candidates_t *candidates = node_avail_candidates(avail, start);
	placement_t placement;
	bool found =
		place_job(candidates, shape, avail->context->room, &placement);

	avail->samples->start = start;
	note_portions(avail, &placement);
	if (found)
		note_choice(avail, &placement.indexes);
	candidates_destroy(candidates);
	return found;
}

static bool choose_later(const node_avail_t *avail, const shape_t *shape)
{
	budget_t *budget = avail->context->budget;
	int64_t before = budget->steps, spent;
	time_t start = later_start(avail, shape);
	shape_t any = *shape;
	bool found;

	if (!start || choose_at(avail, shape, start))
		return start;
	/* The search for the time left too few steps to find its nodes anew. */
	any.any_nodes = true;
	spent = before - budget->steps;
	budget->steps = before;
	found = choose_at(avail, &any, start);
	budget->steps -= spent;
	return found;
}

/* The scheduler has counted nodes, so the earliest time most often does. */
static int run_future(const node_avail_t *avail)
{
	shape_t narrow = avail->method.shape;
	const shape_t *shape =
		limit_leaves(avail, &narrow) &&
				!wait_is_over(avail->eval->job_ptr)
			? &narrow
			: &avail->method.shape;

	return choose_at(avail, shape, avail->samples->earliest) ||
			       choose_later(avail, shape)
		       ? SLURM_SUCCESS
		       : SLURM_ERROR;
}

/* Those nodes are legal already, unless their prices depend on what is free. */
static bool keeps_foreseen(const handover_t *context)
{
	return context->confirming &&
	       !request_varies(site.model, context->request);
}

int choose_nodes(node_avail_t *avail)
{
	sample_state_t *samples = avail->samples;
	placement_t placement;
	candidates_t *candidates;
	bool found;
	int rc;

	if (samples && samples->free_at)
		return run_future(avail);
	avail->context->refused = false;
	if (!samples && keeps_foreseen(avail->context))
		return assign(avail, &avail->context->foreseen) == SLURM_SUCCESS
			       ? SLURM_SUCCESS
			       : SLURM_ERROR;
	candidates = node_avail_candidates(avail, 0);
	if (avail->context->measure)
		place_measure(candidates, &avail->method.shape,
			      avail->context->room, avail->context->measure);
	found = place(avail, candidates, &placement);
	note_portions(avail, &placement);
	if (!found)
		rc = refuse(avail, candidates, !placement.cut_short);
	else if (samples)
		rc = note_choice(avail, &placement.indexes);
	else
		rc = assign(avail, &placement.indexes);
	candidates_destroy(candidates);
	return rc;
}
