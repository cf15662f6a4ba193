/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/sched.h"

/* Only what has no end is left then: limits, and what idle nodes draw. */
static bool fits_in_the_end(sched_t *sched, const sched_job_t *job,
			    selector_t *selector, int price, time_t now)
{
	viewpoint_t view = { now, FOREVER - 1, FOREVER,
			     .priority = ABOVE_ALL_PLANS };
	budget_t budget = selector->budget;
	sched_job_t trial = *job;
	job_test_t test;
	bool fits;

	for (int i = 0; i < trial.request.count; i++) {
		if (model_is_metered(sched->model,
				     trial.request.at[i].resource))
			trial.request.at[i].amount = price;
	}
	job_test_init(&test, sched, &trial, selector, MODE_TEST_ONLY, NODES_ALL,
		      now);
	test.args.is_rough = true;
	job_test_set_room(&test, &view);
	fits = job_test_select(&test) || !job_test_lacked_room(&test);
	job_test_clear(&test);
	selector->budget = budget;
	return fits;
}

int shed_price_that_fits(sched_t *sched, const sched_job_t *job,
			 selector_t *selector, int price, time_t now)
{
	int fits = 1;

	if (fits_in_the_end(sched, job, selector, price, now) ||
	    !fits_in_the_end(sched, job, selector, fits, now))
		return price;
	BISECT(fits, price, middle, true,
	       !fits_in_the_end(sched, job, selector, middle, now));
	return fits;
}
