/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/sampled/sampled.h"

#define MOST_STEPPED 256 /* nodes */

typedef struct {
	const job_test_args_t *call;
	handover_t *context;
	ints_t candidates;
	uint64_t memory; /* the job's, which cons_tres overwrites */
	time_t now;
} narrowing_t;

/* cons_tres frees the jobs that end before the window, and then steps through
 * it. */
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
	if (narrowing->context->confirming &&
	    sample_confirm(&call, narrowing->context))
		return SLURM_SUCCESS;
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

/* The first of the jobs' ends after start at which it fits, as far as the
 * budget goes. */
static int test_by_halves(const narrowing_t *narrowing, time_t start,
			  time_t end)
{
	const job_test_args_t *call = narrowing->call;
	time_t *ends;
	int too_early = NONE,
	    fits = free_times_ends(&narrowing->context->node_times.holdings,
				   start, end, &ends) -
		   1;
	int rc = fits < 0 ? SLURM_ERROR
			  : test_free(narrowing, ends[fits], ends[fits]);
	bitstr_t *chosen = bit_copy(call->nodes);

	while (rc == SLURM_SUCCESS && too_early + 1 < fits &&
	       !budget_is_spent(narrowing->context->budget)) {
		int middle = (too_early + fits) / 2;

		if (test_free(narrowing, ends[middle], ends[middle]) ==
		    SLURM_SUCCESS) {
			bit_copybits(chosen, call->nodes);
			fits = middle;
		} else {
			too_early = middle;
		}
	}
	bit_copybits(call->nodes, chosen);
	if (rc == SLURM_SUCCESS)
		call->job->start_time = ends[fits];
	FREE_NULL_BITMAP(chosen);
	xfree(ends);
	return rc;
}

/* On a full cluster the bound is nearly always the start, and few nodes meet
 * it. */
static int test_from(const narrowing_t *narrowing, time_t start)
{
	time_t end = narrowing->call->window->end;
	/* cons_tres's own steps cannot be stopped, and a layer may refuse each.
	 */
	bool by_halves = narrowing->context->request->count &&
			 narrowing->candidates.count > MOST_STEPPED;

	if ((end && end <= start) ||
	    (narrowing->call->job->bit_flags & TEST_NOW_ONLY))
		return test_free(narrowing, start, start);
	if ((by_halves || start > narrowing->now) &&
	    test_free(narrowing, start, start) == SLURM_SUCCESS)
		return SLURM_SUCCESS;
	return by_halves ? test_by_halves(narrowing, start, end)
			 : test_free(narrowing, start, end);
}

int future_start_test(const job_test_args_t *call, handover_t *context)
{
	narrowing_t narrowing = { call, context, bits_list(call->nodes),
				  call->job->details->pn_min_memory,
				  time(NULL) };
	time_t start = context->start;
	int rc;

	/* No start comes before that of a job that needs only the least of each
	 * node. */
	if (!sample_bound(call, context, &rc)) {
		rc = test_from(&narrowing, start);
	} else if (rc == SLURM_SUCCESS &&
		   !(context->is_rough && foreseen_are_many(context))) {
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
