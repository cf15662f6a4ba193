/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/backfill/backfill.h"

static bool is_same_entry(const backfill_t *backfill, const sched_job_t *job)
{
	return job->cycle && backfill->cycle == job->cycle &&
	       backfill->job_id == job->id && backfill->queue == job->queue;
}

bool backfill_is_turn_of(const sched_t *sched, const sched_job_t *job)
{
	return is_same_entry(&sched->backfill, job) &&
	       sched->backfill.turn == job->turn;
}

void backfill_enter_turn(sched_t *sched, const sched_job_t *job)
{
	backfill_t *backfill = &sched->backfill;

	if (!backfill_is_turn_of(sched, job)) {
		backfill->task =
			is_same_entry(backfill, job)
				? backfill->task + backfill->was_planned
				: 0;
		backfill->cycle = job->cycle;
		backfill->job_id = job->id;
		backfill->queue = job->queue;
		backfill->turn = job->turn;
	}
	backfill_close_turn(sched, false);
	backfill->is_open = true;
	backfill->has_request = job->request.count;
}

void backfill_note_forecast(const job_test_t *test)
{
	const sched_job_t *job = test->job;
	backfill_t *backfill = &test->sched->backfill;
	time_t start = test->result.start;

	backfill->forecast = plan_draft(test, start);
	backfill->forecast.plan.by_backfill = true;
	backfill->forecast.plan.expires =
		backfill->forecast.start + test->sched->config.plan_lifetime;
	backfill->may_reserve = !job->no_reserve && !job->now_only &&
				plan_is_in_reach(test->sched, start, test->now);
	/* Of a job's reservations, only the first leaves a sign. */
	backfill->is_plain = job->is_plain && !job->is_reserved;
}

void backfill_close_turn(sched_t *sched, bool has_plan)
{
	claim_clear(&sched->backfill.forecast);
	sched->backfill.forecast.plan.nodes.count = 0;
	sched->backfill.is_open = false;
	sched->backfill.was_planned = has_plan;
}

/* Turns the forecast into a plan, or else drops what the task had. */
static bool update_plan(sched_t *sched, bool nodes_are_reserved)
{
	backfill_t *backfill = &sched->backfill;
	claim_t *forecast = &backfill->forecast;
	bool planned = forecast->plan.nodes.count && backfill->may_reserve &&
		       nodes_are_reserved;
	const claim_t *old =
		ledger_find(sched->ledger, CLAIM_PLANNED,
			    claim_key(backfill->job_id, backfill->task));

	/* Components must fit together, whether or not they may reserve. */
	if (planned || (forecast->plan.nodes.count && forecast->het_job_id)) {
		forecast->plan.unreserved = !planned;
		plan_store(sched, forecast);
	} else if (old && old->plan.queue == backfill->queue &&
		   !old->plan.preempting) {
		plan_drop(sched, backfill->job_id, backfill->task);
	}
	return planned;
}

void backfill_settle_turn(sched_t *sched, const queue_t *queue,
			  const sched_job_t *next)
{
	const backfill_t *backfill = &sched->backfill;
	const claim_t *forecast = &backfill->forecast;
	job_status_t status;

	if (!backfill->is_open || (next && backfill_is_turn_of(sched, next)))
		return;
	status = queue->job_status(queue->context, backfill->job_id);
	status.pending &= backfill->cycle == queue->cycle;
	if (status.pending && status.reserved && forecast->plan.nodes.count &&
	    status.start == forecast->start && backfill->is_plain &&
	    backfill->space_cycle == backfill->cycle)
		node_space_add(backfill->space, &forecast->plan.nodes,
			       forecast->start, forecast->end);
	backfill_close_turn(sched, status.pending && backfill->has_request &&
					   update_plan(sched, status.reserved));
}

void sched_follow_backfill(sched_t *sched, const queue_t *queue,
			   const sched_job_t *next)
{
	backfill_t *backfill = &sched->backfill;

	backfill_settle_turn(sched, queue, next);
	if (backfill->space_cycle == next->cycle &&
	    backfill->node_count == queue->node_count)
		return;
	node_space_destroy(backfill->space);
	xfree(backfill->usable);
	backfill->space = node_space_create(queue->node_count);
	backfill->node_count = queue->node_count;
	backfill->space_cycle = next->cycle;
	backfill->is_plain = false;
}
