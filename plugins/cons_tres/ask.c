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
} question_t;

static pick_counts_t counts;

/* Every search overwrites these. */
static void offer_again(const question_t *question, const job_test_args_t *call)
{
	call->job->details->pn_min_memory = question->memory;
	bit_copybits(call->nodes, question->offered);
}

static int search(const question_t *question, const job_test_args_t *call)
{
	pick_context_t *context = question->context;
	int rc;

	offer_again(question, call);
	if (sample_test(call, context, &rc)) {
		counts.sampled++;
		return rc;
	}
	offer_again(question, call);
	if (context->foresight.free_at) {
		counts.sampled++;
		return narrow_test(call, context);
	}
	counts.full++;
	return stock_test(call);
}

static int search_or_preempt(const question_t *question,
			     const job_test_args_t *call)
{
	job_test_args_t peaceful = *call;

	if (!victims_are_many(call))
		return search(question, call);
	peaceful.preemptable = NULL;
	if (search(question, &peaceful) == SLURM_SUCCESS)
		return SLURM_SUCCESS;
	offer_again(question, call);
	return victims_test(call, question->context);
}

static int search_size(const question_t *question, job_test_args_t call,
		       int size)
{
	call.min_nodes = call.req_nodes = call.max_nodes = size;
	return bit_test(question->sizes, size)
		       ? search_or_preempt(question, &call)
		       : SLURM_ERROR;
}

/* The largest size that fits; or else the smallest, by preemption. */
static int search_largest(const question_t *question,
			  const job_test_args_t *call)
{
	/* That failure would reject the job, so it must have tried every size.
	 */
	bool is_final = call->mode == SELECT_MODE_TEST_ONLY &&
			!question->context->request->count;
	job_test_args_t peaceful = *call;

	peaceful.preemptable = NULL;
	for (int size = question->most;
	     size > question->least &&
	     (is_final || !budget_is_spent(question->context->budget));
	     size--) {
		if (search_size(question, peaceful, size) == SLURM_SUCCESS)
			return SLURM_SUCCESS;
	}
	return search_size(question, *call, question->least);
}

/* The size that can start first: in blocks, that need not be the smallest. */
static int search_earliest(const question_t *question,
			   const job_test_args_t *call)
{
	const pick_context_t *context = question->context;
	will_run_data_t window = *call->window;
	job_test_args_t sooner = *call;
	bitstr_t *best = NULL;

	sooner.window = &window;
	for (int size = question->least;
	     size <= question->most &&
	     (size == question->least || !budget_is_spent(context->budget));
	     size++) {
		if (search_size(question, sooner, size) != SLURM_SUCCESS ||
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

static int search_sizes(question_t *question, const job_test_args_t *call)
{
	int64_t most =
		MIN(call->max_nodes, (uint32_t) bit_set_count(call->nodes));
	int rc;

	question->most = (int) MIN(most, bit_size(question->sizes) - 1);
	question->least =
		(int) bit_ffs_from_bit(question->sizes, call->min_nodes);
	if (question->least < 0 || question->least > question->most)
		return SLURM_ERROR;
	rc = call->window ? search_earliest(question, call)
			  : search_largest(question, call);
	/* The refusal is that of one size. */
	question->context->refusal.proven = false;
	return rc;
}

int ask_test(const job_test_args_t *call, pick_context_t *context,
	     bitstr_t *sizes)
{
	question_t question = { context, bit_copy(call->nodes),
				call->job->details->pn_min_memory, sizes };
	int rc = sizes ? search_sizes(&question, call)
		       : search_or_preempt(&question, call);

	FREE_NULL_BITMAP(question.offered);
	return rc;
}

pick_counts_t cons_tres_pick_counts(void)
{
	return counts;
}
