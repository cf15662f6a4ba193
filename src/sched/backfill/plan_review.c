/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/backfill/backfill.h"

bool sched_has_plans(const sched_t *sched)
{
	return sched->backfill.is_open ||
	       ledger_count(sched->ledger, CLAIM_PLANNED);
}

static bool nodes_are_up(const queue_t *queue, const ints_t *nodes)
{
	for (int i = 0; i < nodes->count; i++) {
		if (!queue->node_is_up(queue->context, nodes->at[i]))
			return false;
	}
	return true;
}

/* Backfill makes its plans again in each cycle, but may rest between them. */
static bool is_valid(const plan_t *plan, const job_status_t *status,
		     const queue_t *queue, time_t now)
{
	bool elsewhere = status->queue != plan->queue;

	if (!status->pending || now > plan->expires)
		return false;
	if (plan->by_backfill)
		return queue->in_cycle || (plan->cycle == queue->cycle &&
					   (!status->blocked || elsewhere));
	return (status->eligible || elsewhere) &&
	       nodes_are_up(queue, &plan->nodes);
}

static void review_all(sched_t *sched, const queue_t *queue, time_t now)
{
	for (int i = ledger_count(sched->ledger, CLAIM_PLANNED) - 1; i >= 0;
	     i = MIN(i, ledger_count(sched->ledger, CLAIM_PLANNED)) - 1) {
		claim_t *claim = ledger_at(sched->ledger, CLAIM_PLANNED, i);
		job_status_t status =
			queue->job_status(queue->context, claim->owner);

		if (is_valid(&claim->plan, &status, queue, now))
			claim->priority =
				claim->priority >> 32 << 32 | status.priority;
		else
			plan_drop(sched, claim->owner, claim->task);
	}
	sched->reviewed = now;
}

void sched_review_plans(sched_t *sched, const queue_t *queue,
			const sched_job_t *next, time_t now)
{
	bool in_backfill = next && next->cycle;

	backfill_settle_turn(sched, queue, next);
	/* Backfill asks thousands of times a second, and heeds only its own. */
	if (!in_backfill || sched->reviewed != now)
		review_all(sched, queue, now);
}

void sched_forget_plans(sched_t *sched, uint32_t job_id)
{
	if (sched->backfill.job_id == job_id)
		backfill_close_turn(sched, false);
	plan_drop(sched, job_id, 0);
	tight_forget(sched);
}
