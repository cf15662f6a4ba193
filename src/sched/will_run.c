/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/will_run.h"

#include "sched/backfill.h"
#include "sched/forecast.h"
#include "sched/plan.h"

static void note_for_backfill(const pick_t *pick)
{
	const sched_job_t *job = pick->job;
	time_t start = pick->result.start;
	claim_t draft = plan_draft(pick, start);

	backfill_note_forecast(
		pick->sched, &draft,
		!job->no_reserve && !job->now_only &&
			plan_is_in_reach(pick->sched, start, pick->now));
}

will_run_t sched_will_run(sched_t *sched, const sched_job_t *job,
			  picker_t *picker, time_t start, time_t end,
			  time_t now)
{
	will_run_t answer = { 0 };
	bool found;
	pick_t pick;

	pick_init(&pick, sched, job, picker, PICK_FUTURE, NODES_OFFERED, now);
	if (!job->request.count) {
		pick.args.start = MAX(start, now);
		pick.args.end = end;
		found = pick_nodes(&pick);
	} else {
		if (job->cycle)
			backfill_enter_turn(sched, job);
		found = forecast_start(&pick, &(window_t) { start, end },
				       &answer.cut_short);
		if (found && job->cycle)
			note_for_backfill(&pick);
	}
	if (found)
		answer.start = pick.result.start;
	pick_clear(&pick);
	return answer;
}
