/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/sampled/sampled.h"

/* cons_tres frees the jobs that end before the window, and steps through it. */
static int test_window(job_test_args_t call, time_t start, time_t end)
{
	int rc;

	if ((uint32_t) bit_set_count(call.nodes) < MAX(call.min_nodes, 1))
		return SLURM_ERROR;
	call.window =
		&(will_run_data_t) { start > time(NULL) ? start + 1 : 0, end };
	if ((rc = stock_test(&call)) == SLURM_SUCCESS)
		call.job->start_time = MAX(call.job->start_time, start);
	return rc;
}

/* Offers the nodes that may be free by end, or ever if that is 0. */
static int test_free(const job_test_args_t *call, const time_t *free_at,
		     time_t start, time_t end)
{
	ints_t offered = bits_list(call->offered);

	bit_clear_all(call->nodes);
	for (int i = 0; i < offered.count; i++) {
		if (free_at[offered.at[i]] <= (end ? end : NEVER_FREE - 1))
			bit_set(call->nodes, offered.at[i]);
	}
	xfree(offered.at);
	return test_window(*call, start, end);
}

/* On a full cluster the bound is mostly the start, and few nodes meet it. */
static int test_from(const job_test_args_t *call, const time_t *free_at,
		     time_t start)
{
	time_t end = call->window->end;

	if ((end && end <= start) || (call->job->bit_flags & TEST_NOW_ONLY))
		return test_free(call, free_at, start, start);
	if (start > time(NULL) &&
	    test_free(call, free_at, start, start) == SLURM_SUCCESS)
		return SLURM_SUCCESS;
	return test_free(call, free_at, start, end);
}

int future_start_test(const job_test_args_t *call, handover_t *context)
{
	const time_t *free_at = context->node_times.free_at;
	time_t start = context->start;
	int rc;

	/* A job that needs only the least of each node starts no later. */
	if (!sample_bound(call, context, &rc)) {
		rc = test_from(call, free_at, start);
	} else if (rc == SLURM_SUCCESS && !context->is_rough) {
		start = call->job->start_time;
		context->confirming = true;
		if (!sample_confirm(*call, context))
			rc = test_window(*call, start, start);
		context->confirming = false;
		if (rc != SLURM_SUCCESS)
			rc = test_from(call, free_at, start);
	}
	return rc;
}

node_times_t future_start_estimate_preempting(const job_test_args_t *call,
					      arena_t *arena)
{
	departures_t early = { arena };

	FOR_LIST (job_record_t, job, call->preemptable)
		departures_add(&early, job, 0);
	return free_times_after(call, &early);
}

int future_start_test_preempting(const job_test_args_t *call,
				 handover_t *context)
{
	job_test_args_t unlisted = *call;
	int rc;

	/* cons_tres would add to the list at each try that succeeds. */
	unlisted.victims = NULL;
	rc = future_start_test(&unlisted, context);
	if (rc != SLURM_SUCCESS || !call->victims)
		return rc;
	FREE_NULL_LIST(*call->victims);
	*call->victims = list_create(NULL);
	FOR_LIST (job_record_t, job, call->preemptable) {
		if (job->node_bitmap &&
		    bit_overlap_any(call->nodes, job->node_bitmap))
			list_append(*call->victims, job);
	}
	return rc;
}
