/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/narrow.h"

#include "compat/bitstr.h"
#include "cons_tres/free_times.h"

static int test_until(const job_test_args_t *call, const ints_t *candidates,
		      const time_t *free_at, time_t end)
{
	will_run_data_t window = { call->window->start, end };
	job_test_args_t narrowed = *call;
	uint32_t count = 0;

	bit_clear_all(call->nodes);
	for (int i = 0; i < candidates->count; i++) {
		if (free_at[candidates->at[i]] <=
		    (end ? end : NEVER_FREE - 1)) {
			bit_set(call->nodes, candidates->at[i]);
			count++;
		}
	}
	narrowed.window = &window;
	return count && count >= call->min_nodes ? stock_test(&narrowed)
						 : SLURM_ERROR;
}

/* On a full cluster the bound is nearly always the start, and few nodes meet
 * it. */
int narrow_test(const job_test_args_t *call, const time_t *free_at,
		time_t start)
{
	uint64_t memory = call->job->details->pn_min_memory;
	time_t end = call->window->end ? MAX(call->window->end, start) : 0;
	ints_t candidates = bits_list(call->nodes);
	int rc = SLURM_ERROR;

	if (start > time(NULL) && start != end)
		rc = test_until(call, &candidates, free_at, start);
	if (rc != SLURM_SUCCESS) {
		call->job->details->pn_min_memory = memory;
		rc = test_until(call, &candidates, free_at, end);
	}
	xfree(candidates.at);
	return rc;
}
