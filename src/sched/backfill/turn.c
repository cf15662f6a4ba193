/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/backfill/backfill.h"
#include "sched/plan/plan.h"

static bool is_same_entry(const turn_t *turn, const sched_job_t *job)
{
	return job->cycle && turn->cycle == job->cycle &&
	       turn->job_id == job->id && turn->queue == job->queue;
}

bool backfill_is_turn_of(const sched_t *sched, const sched_job_t *job)
{
	return is_same_entry(&sched->turn, job) &&
	       sched->turn.turn == job->turn;
}

static void forget_forecast(turn_t *turn)
{
	claim_clear(&turn->forecast);
	turn->has_forecast = false;
}

void backfill_enter_turn(sched_t *sched, const sched_job_t *job)
{
	turn_t *turn = &sched->turn;

	forget_forecast(turn);
	if (!backfill_is_turn_of(sched, job))
		*turn = (turn_t) {
			.job_id = job->id,
			.task = is_same_entry(turn, job)
					? turn->task + turn->was_planned
					: 0,
			.queue = job->queue,
			.cycle = job->cycle,
			.turn = job->turn,
		};
	turn->is_open = true;
}

void backfill_note_forecast(sched_t *sched, claim_t *draft, bool may_reserve)
{
	turn_t *turn = &sched->turn;

	turn->forecast = *draft;
	turn->has_forecast = true;
	turn->may_reserve = may_reserve;
	turn->forecast.plan.by_backfill = true;
	turn->forecast.plan.expires =
		draft->start + sched->config.plan_lifetime;
}

void backfill_close_turn(sched_t *sched, bool has_plan)
{
	forget_forecast(&sched->turn);
	sched->turn.is_open = false;
	sched->turn.was_planned = has_plan;
}

void backfill_settle_turn(sched_t *sched, bool nodes_are_reserved)
{
	turn_t *turn = &sched->turn;
	bool planned =
		turn->has_forecast && turn->may_reserve && nodes_are_reserved;
	const claim_t *old = ledger_find(sched->ledger, CLAIM_PLANNED,
					 claim_key(turn->job_id, turn->task));

	/* Components must fit together, whether or not they may reserve. */
	if (planned || (turn->has_forecast && turn->forecast.het_job_id)) {
		turn->forecast.plan.unreserved = !planned;
		plan_store(sched, &turn->forecast);
	} else if (old && old->plan.queue == turn->queue &&
		   !old->plan.preempting) {
		plan_drop(sched, turn->job_id, turn->task);
	}
	backfill_close_turn(sched, planned);
}
