/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/shed_price.h"

#include "sched/pick.h"

/* Only what has no end is left at that time: limits, and what idle nodes draw.
 */
static bool fits_in_the_end(sched_t *sched, const sched_job_t *job,
			    picker_t *picker, int price, time_t now)
{
	viewpoint_t view = { now, FOREVER - 1, FOREVER,
			     .priority = ABOVE_ALL_PLANS };
	budget_t budget = picker->budget;
	sched_job_t trial = *job;
	pick_t pick;
	bool fits;

	for (int i = 0; i < trial.request.count; i++) {
		if (model_is_metered(sched->model,
				     trial.request.at[i].resource))
			trial.request.at[i].amount = price;
	}
	pick_init(&pick, sched, &trial, picker, PICK_EVER, NODES_ALL, now);
	pick.args.is_rough = true;
	pick_set_room(&pick, &view);
	fits = pick_nodes(&pick) || !pick_lacked_room(&pick);
	pick_clear(&pick);
	picker->budget = budget;
	return fits;
}

int shed_price_that_fits(sched_t *sched, const sched_job_t *job,
			 picker_t *picker, int price, time_t now)
{
	int fits = 1;

	if (fits_in_the_end(sched, job, picker, price, now) ||
	    !fits_in_the_end(sched, job, picker, fits, now))
		return price;
	while (fits + 1 < price) {
		int middle = fits + (price - fits) / 2;

		if (fits_in_the_end(sched, job, picker, middle, now))
			fits = middle;
		else
			price = middle;
	}
	return fits;
}
