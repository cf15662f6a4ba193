/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/sched.h"

static bool fits_idle_nodes(sched_t *sched, const sched_job_t *job,
			    selector_t *selector, time_t now, bool *proven)
{
	sched_job_t asked = *job;
	job_test_t test;
	bool fits;

	request_take_as_asked(&asked.request);
	job_test_init(&test, sched, &asked, selector, MODE_TEST_ONLY,
		      NODES_OFFERED, now);
	test.args.explain = job->request.count;
	fits = job_test_select(&test);
	*proven = !job->request.count || !test.result.refused ||
		  test.result.refusal.proven;
	job_test_clear(&test);
	return fits;
}

bool sched_can_ever_run(sched_t *sched, const sched_job_t *job,
			selector_t *selector, time_t now)
{
	budget_t whole = selector->budget;
	sched_job_t uncapped;
	bool proven = false;

	if (job->is_new && fits_idle_nodes(sched, job, selector, now, &proven))
		return true;
	if (proven)
		return false;
	/* From here a failure rejects the job, so budget must not cause it. */
	selector->budget = whole;
	uncapped = *job;
	uncapped.request.count = 0;
	return fits_idle_nodes(sched, &uncapped, selector, now, &proven);
}
