/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/sampled/sampled.h"

typedef struct {
	const job_test_args_t *call;
	handover_t *context;
	ints_t candidates;
	uint64_t memory; /* the job's, which cons_tres overwrites */
	time_t now;
} narrowing_t;

/* cons_tres frees the jobs that end before the window, and steps through it. */
static int test_window(const narrowing_t *narrowing, time_t start, time_t end)
{
	will_run_data_t window = { start > narrowing->now ? start + 1 : 0,
				   end };
	job_test_args_t call = *narrowing->call;
	int rc;

	if ((uint32_t) bit_set_count(call.nodes) < MAX(call.min_nodes, 1))
		return SLURM_ERROR;
	call.window = &window;
	call.job->details->pn_min_memory = narrowing->memory;

	if ((rc = stock_test(&call)) == SLURM_SUCCESS)
		call.job->start_time = MAX(call.job->start_time, start);
	return rc;
}

/* Offers the nodes that may be free by end, or ever if that is 0. */
static int test_free(const narrowing_t *narrowing, time_t start, time_t end)
{
	const time_t *free_at = narrowing->context->node_times.free_at;
	const ints_t *candidates = &narrowing->candidates;

	bit_clear_all(narrowing->call->nodes);
	for (int i = 0; i < candidates->count; i++) {
		if (free_at[candidates->at[i]] <= (end ? end : NEVER_FREE - 1))
			bit_set(narrowing->call->nodes, candidates->at[i]);
	}
	return test_window(narrowing, start, end);
}

/* On a full cluster the bound is mostly the start, and few nodes meet it. */
static int test_from(const narrowing_t *narrowing, time_t start)
{
	time_t end = narrowing->call->window->end;

	if ((end && end <= start) ||
	    (narrowing->call->job->bit_flags & TEST_NOW_ONLY))
		return test_free(narrowing, start, start);
	if (start > narrowing->now &&
	    test_free(narrowing, start, start) == SLURM_SUCCESS)
		return SLURM_SUCCESS;
	return test_free(narrowing, start, end);
}

int future_start_test(const job_test_args_t *call, handover_t *context)
{
	narrowing_t narrowing = { call, context, bits_list(call->nodes),
				  call->job->details->pn_min_memory,
				  time(NULL) };
	time_t start = context->start;
	int rc;

	/* A job that needs only the least of each node starts no later. */
	if (!sample_bound(call, context, &rc)) {
		rc = test_from(&narrowing, start);
	} else if (rc == SLURM_SUCCESS && !context->is_rough) {
		start = call->job->start_time;
		context->confirming = true;
		rc = test_window(&narrowing, start, start);
		context->confirming = false;
		if (rc != SLURM_SUCCESS)
			rc = test_from(&narrowing, start);
	}
	xfree(narrowing.candidates.at);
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
