/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/will_run.h"

#include "sched/backfill.h"
#include "sched/plan.h"
#include "sched/skip.h"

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

static void find_start(pick_t *pick, const window_t *window, will_run_t *answer)
{
	const sched_job_t *job = pick->job;

	if (!tight_forecast(pick, window, &answer->cut_short, &answer->tight))
		return;
	answer->start = pick->result.start;
	if (job->request.count && job->cycle)
		note_for_backfill(pick);
	skip_note_answer(pick->sched, job, &pick->result.nodes, answer->start);
}

will_run_t sched_will_run(sched_t *sched, const sched_job_t *job,
			  picker_t *picker, time_t start, time_t end,
			  time_t now)
{
	/* On a full cluster, most of backfill's questions end at this count. */
	window_t window = { pick_not_before(picker, job, NODES_OFFERED,
					    MAX(start, now), end),
			    end };
	will_run_t answer = { .tight = tight_note(job, now) };
	pick_t pick;

	if (job->request.count && job->cycle)
		backfill_enter_turn(sched, job);
	if (window.start) {
		pick_init(&pick, sched, job, picker, PICK_FUTURE, NODES_OFFERED,
			  now);
		find_start(&pick, &window, &answer);
		pick_clear(&pick);
	}
	if (!answer.start)
		answer.skip_to = skip_beyond(sched, job, picker, end, now);
	return answer;
}
