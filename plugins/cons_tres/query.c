/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/cons_tres.h"
#include "cons_tres/sampled/sampled.h"

typedef struct {
	handover_t *context;
	bitstr_t *offered;
	uint64_t memory; /* the job's */
} asking_t;

static search_counts_t counts;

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
	handover_t *context = asking->context;
	int rc;

	offer_again(asking, call);
	if (sample_test(call, context, &rc)) {
		counts.sampled++;
		return rc;
	}
	offer_again(asking, call);
	if (context->node_times.free_at) {
		counts.sampled++;
		return future_start_test(call, context);
	}
	counts.full++;
	return search_in_full(call);
}

static int search_this_moment(const asking_t *asking,
			      const job_test_args_t *given)
{
	job_test_args_t call = *given;
	node_times_t node_times = asking->context->node_times;
	uint64_t had_flag = call.job->bit_flags & TEST_NOW_ONLY;
	int rc;

	call.preemptable = NULL;
	asking->context->node_times = (node_times_t) { 0 };
	call.job->bit_flags |= TEST_NOW_ONLY;
	rc = search(asking, &call);
	call.job->bit_flags = (call.job->bit_flags & ~TEST_NOW_ONLY) | had_flag;
	asking->context->node_times = node_times;
	return rc;
}

static int search_preemptors_start(const asking_t *asking,
				   const job_test_args_t *call)
{
	if (call->window->start <= time(NULL) &&
	    search_this_moment(asking, call) == SLURM_SUCCESS)
		return SLURM_SUCCESS;
	offer_again(asking, call);
	return future_start_test_preempting(call, asking->context);
}

static int search_or_preempt(const asking_t *asking,
			     const job_test_args_t *call)
{
	job_test_args_t peaceful = *call;

	if (!victims_are_many(call))
		return search(asking, call);
	if (asking->context->node_times.free_at)
		return search_preemptors_start(asking, call);
	if (call->mode != SELECT_MODE_RUN_NOW || !call->victims)
		return search(asking, call);
	peaceful.preemptable = NULL;
	if (search(asking, &peaceful) == SLURM_SUCCESS)
		return SLURM_SUCCESS;
	offer_again(asking, call);
	return victims_test(call, asking->context);
}

int query_test(const job_test_args_t *call, handover_t *context)
{
	asking_t asking = { context, bit_copy(call->nodes),
			    call->job->details->pn_min_memory };
	int rc = search_or_preempt(&asking, call);

	FREE_NULL_BITMAP(asking.offered);
	return rc;
}

search_counts_t cons_tres_search_counts(void)
{
	return counts;
}
