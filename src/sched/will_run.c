/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/sched.h"
#include "sched/backfill/backfill.h"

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

	if (job->cycle)
		backfill_enter_turn(sched, job);
	if (window.start) {
		job_test_init(&test, sched, job, selector, MODE_WILL_RUN,
			      NODES_OFFERED, now);
		if (tight_forecast(&test, &window, &answer.cut_short,
				   &answer.tight))
			answer.start = test.result.start;
		if (answer.start && job->cycle)
			backfill_note_forecast(&test);
		job_test_clear(&test);
	}
	if (!answer.start)
		answer.skip_to =
			next_try_beyond(sched, job, selector, end, now);
	return answer;
}
