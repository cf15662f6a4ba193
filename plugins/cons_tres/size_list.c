/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/cons_tres.h"
#include "cons_tres/internal.h"

typedef struct {
	bitstr_t *sizes;
	int least; /* of those that the nodes allow */
	int most;
	handover_t *context;
} sizing_t;

typedef struct {
	time_t start;
	bitstr_t *nodes; /* NULL until a size has fitted */
	int size;
} earliest_t;

static int search_size(const sizing_t *sizing, job_test_args_t call, int size)
{
	if (!bit_test(sizing->sizes, size))
		return SLURM_ERROR;
	call.min_nodes = call.req_nodes = call.max_nodes = size;
	sizing->context->budget->steps -=
		STEPS_A_NODE * (int64_t) node_record_count;
	return query_test(&call, sizing->context);
}

/* Of the sizes above the smallest, whose refusals nobody will read. */
static bool any_larger_fits(const sizing_t *sizing, job_test_args_t call)
{
	handover_t *context = sizing->context;
	/* That failure would reject the job, so every size must be tried. */
	bool is_final =
		call.mode == SELECT_MODE_TEST_ONLY && !context->request->count;
	bool explain = context->explain, fits = false;

	call.preemptable = NULL;
	context->explain = false;
	for (int size = sizing->most;
	     !fits && size > sizing->least &&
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

/* The largest of the sizes that can start first. */
static int search_earliest(const sizing_t *sizing, const job_test_args_t *call)
{
	earliest_t best = { call->window->end };

	improve_by_each(sizing, call, &best);
	if (!best.nodes)
		return SLURM_ERROR;
	call->job->start_time = best.start;
	bit_copybits(call->nodes, best.nodes);
	FREE_NULL_BITMAP(best.nodes);
	return SLURM_SUCCESS;
}

int size_list_test(const job_test_args_t *call, handover_t *context,
		   bitstr_t *sizes)
{
	int64_t most =
		MIN(call->max_nodes, (uint32_t) bit_set_count(call->nodes));
	sizing_t sizing = {
		sizes, (int) bit_ffs_from_bit(sizes, call->min_nodes),
		(int) bit_fls_from_bit(sizes, MIN(most, bit_size(sizes) - 1)),
		context
	};
	int rc;

	if (sizing.least < 0 || sizing.least > sizing.most)
		return SLURM_ERROR;
	rc = call->window ? search_earliest(&sizing, call)
			  : search_largest(&sizing, call);
	/* The refusal is that of one size. */
	context->refusal.proven = false;
	return rc;
}
