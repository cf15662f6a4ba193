/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/sched.h"
#include "sched/backfill/backfill.h"

static void note_for_backfill(const job_test_t *test)
{
	const sched_job_t *job = test->job;
	time_t start = test->result.start;
	claim_t draft = plan_draft(test, start);

	backfill_note_forecast(
		test->sched, &draft,
		!job->no_reserve && !job->now_only &&
			plan_is_in_reach(test->sched, start, test->now));
}

static void find_start(job_test_t *test, const window_t *window,
		       will_run_t *answer)
{
	const sched_job_t *job = test->job;

	if (!tight_forecast(test, window, &answer->cut_short, &answer->tight))
		return;
	answer->start = test->result.start;
	if (job->request.count && job->cycle)
		note_for_backfill(test);
	next_try_note_answer(test->sched, job, &test->result.nodes,
			     answer->start);
}

will_run_t sched_will_run(sched_t *sched, const sched_job_t *job,
			  selector_t *selector, time_t start, time_t end,
			  time_t now)
{
	/* On a full cluster, most of backfill's questions end at this count. */
	window_t window = { selector_not_before(selector, job, NODES_OFFERED,
						MAX(start, now), end),
			    end };
	will_run_t answer = { .tight = tight_note(job, now) };
	job_test_t test;

	if (job->request.count && job->cycle)
		backfill_enter_turn(sched, job);
	if (window.start) {
		job_test_init(&test, sched, job, selector, MODE_WILL_RUN,
			      NODES_OFFERED, now);
		find_start(&test, &window, &answer);
		job_test_clear(&test);
	}
	if (!answer.start)
		answer.skip_to =
			next_try_beyond(sched, job, selector, end, now);
	return answer;
}
