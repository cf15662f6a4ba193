/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/can_ever_run.h"

#include "sched/pick.h"

static bool fits_idle_nodes(sched_t *sched, const sched_job_t *job,
			    picker_t *picker, time_t now, bool *proven)
{
	sched_job_t asked = *job;
	pick_t pick;
	bool fits;

	request_take_as_asked(&asked.request);
	pick_init(&pick, sched, &asked, picker, PICK_EVER, NODES_OFFERED, now);
	pick.args.explain = job->request.count;
	fits = pick_nodes(&pick);
	*proven = !job->request.count || !pick.result.refused ||
		  pick.result.refusal.proven;
	pick_clear(&pick);
	return fits;
}

bool sched_can_ever_run(sched_t *sched, const sched_job_t *job,
			picker_t *picker, time_t now)
{
	budget_t whole = picker->budget;
	sched_job_t uncapped;
	bool proven = false;

	if (job->is_new && fits_idle_nodes(sched, job, picker, now, &proven))
		return true;
	if (proven)
		return false;
	/* A failure from here on rejects the job, so it must not be for want of
	 * budget. */
	picker->budget = whole;
	uncapped = *job;
	uncapped.request.count = 0;
	return fits_idle_nodes(sched, &uncapped, picker, now, &proven);
}
