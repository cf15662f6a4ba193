/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/cons_tres.h"
#include "cons_tres/internal.h"

/* What it costs to sort the nodes and examine the samples, for each size. */
#define STEPS_A_NODE 4

/* With fewer sizes, trying each costs no more than a search of their range. */
#define FEWEST_FOR_RANGE 4

typedef struct {
	bitstr_t *sizes;
	int least; /* of those that the nodes allow */
	int most;
	handover_t *context;
	bitstr_t *offered;
	uint64_t memory; /* the job's */
} sizing_t;

typedef struct {
	time_t start;
	bitstr_t *nodes; /* NULL until a size has fitted */
	int size;
} earliest_t;

/* The last size's test has overwritten these. */
static void restore_call(const sizing_t *sizing, const job_test_args_t *call)
{
	bit_copybits(call->nodes, sizing->offered);
	call->job->details->pn_min_memory = sizing->memory;
}

static int search_size(const sizing_t *sizing, job_test_args_t call, int size)
{
	if (!bit_test(sizing->sizes, size))
		return SLURM_ERROR;
	call.min_nodes = call.req_nodes = call.max_nodes = size;
	sizing->context->budget->steps -=
		STEPS_A_NODE * (int64_t) node_record_count;
	restore_call(sizing, &call);
	return query_test(&call, sizing->context);
}

/* With GRES a range does not grow, and so says nothing of larger sizes. */
static bool range_helps(const sizing_t *sizing, const job_test_args_t *call)
{
	return !call->job->gres_list_req &&
	       !budget_is_spent(sizing->context->budget) &&
	       bit_set_count_range(sizing->sizes, sizing->least,
				   sizing->most + 1) >= FEWEST_FOR_RANGE;
}

/*
 * The most nodes that fit, listed as a size or not, at the first time that any
 * do; or 0. It lays out nothing.
 */
static int search_range(const sizing_t *sizing, job_test_args_t call)
{
	handover_t *context = sizing->context;
	bool any_nodes = context->any_nodes, is_rough = context->is_rough;
	int rc;

	call.min_nodes = sizing->least;
	call.req_nodes = call.max_nodes = sizing->most;
	call.victims = NULL;
	context->any_nodes = context->is_rough = true;
	restore_call(sizing, &call);
	if (call.mode == SELECT_MODE_RUN_NOW) {
		time_t start = call.job->start_time;

		call.mode = SELECT_MODE_WILL_RUN;
		rc = query_this_moment(&call, context);
		call.job->start_time = start;
	} else {
		rc = query_test(&call, context);
	}
	context->any_nodes = any_nodes;
	context->is_rough = is_rough;
	return rc == SLURM_SUCCESS ? bit_set_count(call.nodes) : 0;
}

/* Of the sizes above the smallest, whose refusals nobody will read. */
static bool any_larger_fits(const sizing_t *sizing, job_test_args_t call)
{
	handover_t *context = sizing->context;
	/* That failure would reject the job, so it must have tried every size.
	 */
	bool is_final =
		call.mode == SELECT_MODE_TEST_ONLY && !context->request->count;
	bool explain = context->explain, fits = false;
	int size = sizing->most - 1;

	call.preemptable = NULL;
	context->explain = false;
	if (sizing->most > sizing->least &&
	    (is_final || !budget_is_spent(context->budget)))
		fits = search_size(sizing, call, sizing->most) == SLURM_SUCCESS;
	if (!fits && !is_final && range_helps(sizing, &call))
		size = MIN(size, search_range(sizing, call));
	for (; !fits && size > sizing->least &&
	       (is_final || !budget_is_spent(context->budget));
	     size--)
		fits = search_size(sizing, call, size) == SLURM_SUCCESS;
	context->explain = explain;
	return fits;
}

/* Blocks may refuse a size, whoever is preempted, and yet take a larger one. */
static bool preempts_for_larger(const sizing_t *sizing,
				const job_test_args_t *call)
{
	handover_t *context = sizing->context;
	bool explain = context->explain, fits = false;

	if (context->request->count || !call->preemptable ||
	    !list_count(call->preemptable))
		return false;
	context->explain = false;
	for (int size = sizing->least + 1;
	     !fits && size <= sizing->most && !budget_is_spent(context->budget);
	     size++)
		fits = search_size(sizing, *call, size) == SLURM_SUCCESS;
	context->explain = explain;
	return fits;
}

/* The largest size that fits; or else the smallest, by preemption. */
static int search_largest(const sizing_t *sizing, const job_test_args_t *call)
{
	int rc = any_larger_fits(sizing, *call)
			 ? SLURM_SUCCESS
			 : search_size(sizing, *call, sizing->least);

	return rc != SLURM_SUCCESS && preempts_for_larger(sizing, call)
		       ? SLURM_SUCCESS
		       : rc;
}

/* If the size can start by end, it becomes the best. */
static void improve(const sizing_t *sizing, const job_test_args_t *call,
		    int size, time_t end, earliest_t *best)
{
	will_run_data_t window = { call->window->start, end };
	job_test_args_t sooner = *call;

	sooner.window = &window;
	if (search_size(sizing, sooner, size) != SLURM_SUCCESS ||
	    (best->nodes && call->job->start_time > end))
		return;
	FREE_NULL_BITMAP(best->nodes);
	*best = (earliest_t) { MAX(call->job->start_time,
				   sizing->context->start),
			       bit_copy(call->nodes), size };
}

/*
 * In blocks, the smallest size need not be the first to start. A refusal is far
 * cheaper than a placement, so once the smallest that fits has given a time to
 * beat, the rest go from the largest down.
 */
static void improve_by_each(const sizing_t *sizing, const job_test_args_t *call,
			    earliest_t *best)
{
	const handover_t *context = sizing->context;
	int low = sizing->least;

	do
		improve(sizing, call, low, best->start, best);
	while (!best->nodes && ++low <= sizing->most &&
	       !budget_is_spent(context->budget));
	for (int size = sizing->most;
	     size > low && !budget_is_spent(context->budget); size--) {
		bool must_be_sooner = size < best->size;

		if (must_be_sooner && best->start <= context->start)
			break;
		improve(sizing, call, size, best->start - must_be_sooner, best);
	}
}

/* No size starts before the range does. Returns false if that never does. */
static bool improve_by_range(const sizing_t *sizing,
			     const job_test_args_t *call, earliest_t *best)
{
	int most = search_range(sizing, *call);
	time_t start = MAX(call->job->start_time, sizing->context->start);

	for (int size = most; !best->nodes && size >= sizing->least &&
			      !budget_is_spent(sizing->context->budget);
	     size--)
		improve(sizing, call, size, start, best);
	return most || budget_is_spent(sizing->context->budget);
}

/* The largest of the sizes that can start first. */
static int search_earliest(const sizing_t *sizing, const job_test_args_t *call)
{
	earliest_t best = { call->window->end };

	if (range_helps(sizing, call) && !improve_by_range(sizing, call, &best))
		return SLURM_ERROR;
	if (!best.nodes)
		improve_by_each(sizing, call, &best);
	if (!best.nodes)
		return SLURM_ERROR;
	call->job->start_time = best.start;
	bit_copybits(call->nodes, best.nodes);
	FREE_NULL_BITMAP(best.nodes);
	return SLURM_SUCCESS;
}

static int search_sizes(sizing_t *sizing, const job_test_args_t *call)
{
	int64_t most =
		MIN(call->max_nodes, (uint32_t) bit_set_count(call->nodes));
	int rc;

	sizing->most = (int) bit_fls_from_bit(
		sizing->sizes, MIN(most, bit_size(sizing->sizes) - 1));
	sizing->least = (int) bit_ffs_from_bit(sizing->sizes, call->min_nodes);
	if (sizing->least < 0 || sizing->least > sizing->most)
		return SLURM_ERROR;
	rc = call->window ? search_earliest(sizing, call)
			  : search_largest(sizing, call);
	/* The refusal is that of one size. */
	sizing->context->refusal.proven = false;
	return rc;
}

int size_list_test(const job_test_args_t *call, handover_t *context,
		   bitstr_t *sizes)
{
	sizing_t sizing = { .sizes = sizes,
			    .context = context,
			    .offered = bit_copy(call->nodes),
			    .memory = call->job->details->pn_min_memory };
	int rc = search_sizes(&sizing, call);

	FREE_NULL_BITMAP(sizing.offered);
	return rc;
}
