/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/backfill/backfill.h"
#include "sched/sched.h"

will_run_t sched_will_run(sched_t *sched, const sched_job_t *job,
			  selector_t *selector, time_t start, time_t end,
			  time_t now)
{
	job_test_t test = { sched, job, selector, now,
			    .args.scope = NODES_OFFERED };
	will_run_t answer;

	if (job->cycle)
		backfill_enter_turn(sched, job);
	answer = plan_forecast(&test, (window_t) { MAX(start, now), end });
	if (answer.start && job->cycle)
		backfill_note_forecast(&test);
	job_test_clear(&test);
	if (!answer.start)
		answer.skip_to =
			next_try_beyond(sched, job, selector, end, now);
	return answer;
}
