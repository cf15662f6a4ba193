/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/cons_tres.h"
#include "cons_tres/sampled/sampled.h"

static search_counts_t counts;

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

static int search(const job_test_args_t *call, handover_t *context)
{
	int rc;

	offer_again(call);
	if (sample_test(call, context, &rc)) {
		counts.sampled++;
		return rc;
	}
	offer_again(call);
	if (context->node_times.free_at) {
		counts.sampled++;
		return future_start_test(call, context);
	}
	counts.full++;
	return search_in_full(call);
}

static int search_this_moment(const job_test_args_t *given, handover_t *context)
{
	job_test_args_t call = *given;
	node_times_t node_times = context->node_times;
	uint64_t had_flag = call.job->bit_flags & TEST_NOW_ONLY;
	int rc;

	call.preemptable = NULL;
	context->node_times = (node_times_t) { 0 };
	call.job->bit_flags |= TEST_NOW_ONLY;
	rc = search(&call, context);
	call.job->bit_flags = (call.job->bit_flags & ~TEST_NOW_ONLY) | had_flag;
	context->node_times = node_times;
	return rc;
}

static int search_preemptors_start(const job_test_args_t *call,
				   handover_t *context)
{
	if (call->window->start <= time(NULL) &&
	    search_this_moment(call, context) == SLURM_SUCCESS)
		return SLURM_SUCCESS;
	offer_again(call);
	return future_start_test_preempting(call, context);
}

int query_test(const job_test_args_t *call, handover_t *context)
{
	job_test_args_t peaceful = *call;

	if (!victims_are_many(call))
		return search(call, context);
	if (context->node_times.free_at)
		return search_preemptors_start(call, context);
	if (call->mode != SELECT_MODE_RUN_NOW || !call->victims)
		return search(call, context);
	peaceful.preemptable = NULL;
	if (search(&peaceful, context) == SLURM_SUCCESS)
		return SLURM_SUCCESS;
	offer_again(call);
	return victims_test(call, context);
}

search_counts_t cons_tres_search_counts(void)
{
	return counts;
}
