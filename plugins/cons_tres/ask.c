/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/ask.h"

#include "cons_tres/narrow.h"
#include "cons_tres/sample.h"
#include "cons_tres/victims.h"

typedef struct {
	pick_context_t *context;
	bitstr_t *offered;
	uint64_t memory; /* the job's */
	bitstr_t *sizes;
	int least; /* of those that the nodes allow */
	int most;
} asking_t;

static pick_counts_t counts;

/* Every search overwrites these. */
static void offer_again(const asking_t *asking, const job_test_args_t *call)
{
	call->job->details->pn_min_memory = asking->memory;
	bit_copybits(call->nodes, asking->offered);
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
	return stock_test(call);
}

static int search_or_preempt(const asking_t *asking,
			     const job_test_args_t *call)
{
	job_test_args_t peaceful = *call;

	if (!victims_are_many(call))
		return search(asking, call);
	peaceful.preemptable = NULL;
	if (search(asking, &peaceful) == SLURM_SUCCESS)
		return SLURM_SUCCESS;
	offer_again(asking, call);
	return victims_test(call, asking->context);
}

static int search_size(const asking_t *asking, job_test_args_t call, int size)
{
	call.min_nodes = call.req_nodes = call.max_nodes = size;
	return bit_test(asking->sizes, size) ? search_or_preempt(asking, &call)
					     : SLURM_ERROR;
}

/* The largest size that fits; or else the smallest, by preemption. */
static int search_largest(const asking_t *asking, const job_test_args_t *call)
{
	/* That failure would reject the job, so it must have tried every size.
	 */
	bool is_final = call->mode == SELECT_MODE_TEST_ONLY &&
			!asking->context->request->count;
	job_test_args_t peaceful = *call;

	peaceful.preemptable = NULL;
	for (int size = asking->most;
	     size > asking->least &&
	     (is_final || !budget_is_spent(asking->context->budget));
	     size--) {
		if (search_size(asking, peaceful, size) == SLURM_SUCCESS)
			return SLURM_SUCCESS;
	}
	return search_size(asking, *call, asking->least);
}

/* The size that can start first: in blocks, that need not be the smallest. */
static int search_earliest(const asking_t *asking, const job_test_args_t *call)
{
	const pick_context_t *context = asking->context;
	will_run_data_t window = *call->window;
	job_test_args_t sooner = *call;
	bitstr_t *best = NULL;

	sooner.window = &window;
	for (int size = asking->least;
	     size <= asking->most &&
	     (size == asking->least || !budget_is_spent(context->budget));
	     size++) {
		if (search_size(asking, sooner, size) != SLURM_SUCCESS ||
		    (best && call->job->start_time > window.end))
			continue;
		window.end = MAX(call->job->start_time, context->start);
		FREE_NULL_BITMAP(best);
		best = bit_copy(call->nodes);
	}
	if (!best)
		return SLURM_ERROR;
	call->job->start_time = window.end;
	bit_copybits(call->nodes, best);
	FREE_NULL_BITMAP(best);
	return SLURM_SUCCESS;
}

static int search_sizes(asking_t *asking, const job_test_args_t *call)
{
	int64_t most =
		MIN(call->max_nodes, (uint32_t) bit_set_count(call->nodes));
	int rc;

	asking->most = (int) MIN(most, bit_size(asking->sizes) - 1);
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
