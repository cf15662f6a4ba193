/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/ask.h"

#include "cons_tres/narrow.h"
#include "cons_tres/sample.h"
#include "cons_tres/victims.h"

/* What it costs to sort the nodes and examine the samples, for each size. */
#define STEPS_A_NODE 4

/* With fewer sizes, trying each costs no more than a search of their range. */
#define FEWEST_FOR_RANGE 4

typedef struct {
	pick_context_t *context;
	bitstr_t *offered;
	uint64_t memory; /* the job's */
	bitstr_t *sizes;
	int least; /* of those that the nodes allow */
	int most;
} asking_t;

typedef struct {
	time_t start;
	bitstr_t *nodes; /* NULL until a size has fitted */
	int size;
} earliest_t;

static pick_counts_t counts;

/* Every search overwrites these. */
static void offer_again(const asking_t *asking, const job_test_args_t *call)
{
	call->job->details->pn_min_memory = asking->memory;
	bit_copybits(call->nodes, asking->offered);
}

/*
 * While it looks for victims, cons_tres takes a required node that is
 * completing for free. It may then choose nodes with no victim on them, and lay
 * out nothing.
 */
static int search_in_full(const job_test_args_t *call)
{
	int rc = stock_test(call);

	if (rc == SLURM_SUCCESS && call->mode == SELECT_MODE_RUN_NOW &&
	    call->victims && !*call->victims && !call->job->job_resrcs)
		return ESLURM_NODES_BUSY;
	return rc;
}

static int search(const asking_t *asking, const job_test_args_t *call)
{
	pick_context_t *context = asking->context;
	int rc;

	offer_again(asking, call);
	if (sample_test(call, context, &rc)) {
		counts.sampled++;
		return rc;
	}
	offer_again(asking, call);
	if (context->foresight.free_at) {
		counts.sampled++;
		return narrow_test(call, context);
	}
	counts.full++;
	return search_in_full(call);
}

/* A will-run test of this moment alone, with nobody preempted. */
static int search_this_moment(const asking_t *asking, job_test_args_t call)
{
	foresight_t foresight = asking->context->foresight;
	uint64_t had_flag = call.job->bit_flags & TEST_NOW_ONLY;
	int rc;

	call.preemptable = NULL;
	asking->context->foresight = (foresight_t) { 0 };
	call.job->bit_flags |= TEST_NOW_ONLY;
	rc = search(asking, &call);
	call.job->bit_flags = (call.job->bit_flags & ~TEST_NOW_ONLY) | had_flag;
	asking->context->foresight = foresight;
	return rc;
}

static int search_preemptors_start(const asking_t *asking,
				   const job_test_args_t *call)
{
	if (call->window->start <= time(NULL) &&
	    search_this_moment(asking, *call) == SLURM_SUCCESS)
		return SLURM_SUCCESS;
	offer_again(asking, call);
	return victims_test_future(call, asking->context);
}

static int search_or_preempt(const asking_t *asking,
			     const job_test_args_t *call)
{
	job_test_args_t peaceful = *call;

	if (!victims_are_many(call))
		return search(asking, call);
	if (asking->context->foresight.free_at)
		return search_preemptors_start(asking, call);
	if (call->mode != SELECT_MODE_RUN_NOW || !call->victims)
		return search(asking, call);
	peaceful.preemptable = NULL;
	if (search(asking, &peaceful) == SLURM_SUCCESS)
		return SLURM_SUCCESS;
	offer_again(asking, call);
	return victims_test(call, asking->context);
}

static int search_size(const asking_t *asking, job_test_args_t call, int size)
{
	if (!bit_test(asking->sizes, size))
		return SLURM_ERROR;
	call.min_nodes = call.req_nodes = call.max_nodes = size;
	asking->context->budget->steps -=
		STEPS_A_NODE * (int64_t) node_record_count;
	return search_or_preempt(asking, &call);
}

/* With GRES a range does not grow, and so says nothing of larger sizes. */
static bool range_helps(const asking_t *asking, const job_test_args_t *call)
{
	return !call->job->gres_list_req &&
	       !budget_is_spent(asking->context->budget) &&
	       bit_set_count_range(asking->sizes, asking->least,
				   asking->most + 1) >= FEWEST_FOR_RANGE;
}

/*
 * The most nodes that fit, listed as a size or not, at the first time that any
 * do; or 0. It lays out nothing.
 */
static int search_range(const asking_t *asking, job_test_args_t call)
{
	pick_context_t *context = asking->context;
	bool any_nodes = context->any_nodes;
	int rc;

	call.min_nodes = asking->least;
	call.req_nodes = call.max_nodes = asking->most;
	call.victims = NULL;
	context->any_nodes = true;
	if (call.mode == SELECT_MODE_RUN_NOW) {
		time_t start = call.job->start_time;

		call.mode = SELECT_MODE_WILL_RUN;
		rc = search_this_moment(asking, call);
		call.job->start_time = start;
	} else {
		rc = search_or_preempt(asking, &call);
	}
	context->any_nodes = any_nodes;
	return rc == SLURM_SUCCESS ? bit_set_count(call.nodes) : 0;
}

/* Of the sizes above the smallest, whose refusals nobody will read. */
static bool any_larger_fits(const asking_t *asking, job_test_args_t call)
{
	pick_context_t *context = asking->context;
	/* That failure would reject the job, so it must have tried every size.
	 */
	bool is_final =
		call.mode == SELECT_MODE_TEST_ONLY && !context->request->count;
	bool explain = context->explain, fits = false;
	int size = asking->most - 1;

	call.preemptable = NULL;
	context->explain = false;
	if (asking->most > asking->least &&
	    (is_final || !budget_is_spent(context->budget)))
		fits = search_size(asking, call, asking->most) == SLURM_SUCCESS;
	if (!fits && !is_final && range_helps(asking, &call))
		size = MIN(size, search_range(asking, call));
	for (; !fits && size > asking->least &&
	       (is_final || !budget_is_spent(context->budget));
	     size--)
		fits = search_size(asking, call, size) == SLURM_SUCCESS;
	context->explain = explain;
	return fits;
}

/* The largest size that fits; or else the smallest, by preemption. */
static int search_largest(const asking_t *asking, const job_test_args_t *call)
{
	return any_larger_fits(asking, *call)
		       ? SLURM_SUCCESS
		       : search_size(asking, *call, asking->least);
}

/* If the size can start by end, it becomes the best. */
static void improve(const asking_t *asking, const job_test_args_t *call,
		    int size, time_t end, earliest_t *best)
{
	will_run_data_t window = { call->window->start, end };
	job_test_args_t sooner = *call;

	sooner.window = &window;
	if (search_size(asking, sooner, size) != SLURM_SUCCESS ||
	    (best->nodes && call->job->start_time > end))
		return;
	FREE_NULL_BITMAP(best->nodes);
	*best = (earliest_t) { MAX(call->job->start_time,
				   asking->context->start),
			       bit_copy(call->nodes), size };
}

/*
 * In blocks, the smallest size need not be the first to start. A refusal is far
 * cheaper than a placement, so once the smallest that fits has given a time to
 * beat, the rest go from the largest down.
 */
static void improve_by_each(const asking_t *asking, const job_test_args_t *call,
			    earliest_t *best)
{
	const pick_context_t *context = asking->context;
	int low = asking->least;

	do
		improve(asking, call, low, best->start, best);
	while (!best->nodes && ++low <= asking->most &&
	       !budget_is_spent(context->budget));
	for (int size = asking->most;
	     size > low && !budget_is_spent(context->budget); size--) {
		bool must_be_sooner = size < best->size;

		if (must_be_sooner && best->start <= context->start)
			break;
		improve(asking, call, size, best->start - must_be_sooner, best);
	}
}

/* No size starts before the range does. Returns false if that never does. */
static bool improve_by_range(const asking_t *asking,
			     const job_test_args_t *call, earliest_t *best)
{
	int most = search_range(asking, *call);
	time_t start = MAX(call->job->start_time, asking->context->start);

	for (int size = most; !best->nodes && size >= asking->least &&
			      !budget_is_spent(asking->context->budget);
	     size--)
		improve(asking, call, size, start, best);
	return most || budget_is_spent(asking->context->budget);
}

/* The largest of the sizes that can start first. */
static int search_earliest(const asking_t *asking, const job_test_args_t *call)
{
	earliest_t best = { call->window->end };

	if (range_helps(asking, call) && !improve_by_range(asking, call, &best))
		return SLURM_ERROR;
	if (!best.nodes)
		improve_by_each(asking, call, &best);
	if (!best.nodes)
		return SLURM_ERROR;
	call->job->start_time = best.start;
	bit_copybits(call->nodes, best.nodes);
	FREE_NULL_BITMAP(best.nodes);
	return SLURM_SUCCESS;
}

static int search_sizes(asking_t *asking, const job_test_args_t *call)
{
	int64_t most =
		MIN(call->max_nodes, (uint32_t) bit_set_count(call->nodes));
	int rc;

	asking->most = (int) bit_fls_from_bit(
		asking->sizes, MIN(most, bit_size(asking->sizes) - 1));
	asking->least = (int) bit_ffs_from_bit(asking->sizes, call->min_nodes);
	if (asking->least < 0 || asking->least > asking->most)
		return SLURM_ERROR;
	rc = call->window ? search_earliest(asking, call)
			  : search_largest(asking, call);
	/* The refusal is that of one size. */
	asking->context->refusal.proven = false;
	return rc;
}

int ask_test(const job_test_args_t *call, pick_context_t *context,
	     bitstr_t *sizes)
{
	asking_t asking = { context, bit_copy(call->nodes),
			    call->job->details->pn_min_memory, sizes };
	int rc = sizes ? search_sizes(&asking, call)
		       : search_or_preempt(&asking, call);

	FREE_NULL_BITMAP(asking.offered);
	return rc;
}

pick_counts_t cons_tres_pick_counts(void)
{
	return counts;
}
