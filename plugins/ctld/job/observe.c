/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/job/job.h"
#include "sched/sched.h"

/*
 * The job that starts next, if other nodes would have fitted. An array's task
 * gets a new id by then.
 */
static const job_record_t *spared;

bool observe_is_on(void)
{
	FOR_EACH (const resource_t, resource, site.model->resources,
		  site.model->resource_count) {
		if (resource->observe)
			return true;
	}
	return false;
}

bool observe_try_elsewhere(sched_t *sched, const job_record_t *job,
			   const sched_job_t *described, selector_t *selector,
			   const selection_t *last, time_t now)
{
	viewpoint_t view = { now, now, now + 1, .priority = ABOVE_ALL_PLANS,
			     .resv_id = described->resv_id };
	budget_t budget = selector->budget;
	sched_job_t bound = *described;
	job_test_t test;
	bool fits;

	spared = NULL;
	job_named_request(job, &bound.request);
	job_complete_request(job, job->system_comment, &bound.request);
	bound.request.quote = described->request.quote;
	request_add_waking(site.model, &bound.request);
	job_test_init(&test, sched, &bound, selector, MODE_RUN_NOW, NODES_UP,
		      now);
	job_test_set_room(&test, &view);
	test.result = *last;
	if (!(fits = job_test_still_fits(&test)) && job_test_select(&test))
		spared = job;
	job_test_clear(&test);
	selector->budget = budget;
	return !fits;
}

static void report(const job_record_t *job, const char *what, char *reason)
{
	if (reason)
		info("Strata: only observing, or it would have %s %pJ: %s",
		     what, job, reason);
	xfree(reason);
}

void observe_start(const sched_t *sched, const job_record_t *job,
		   const sched_job_t *described, const ints_t *nodes,
		   time_t now)
{
	for (int i = 0; i < described->request.count; i++) {
		const demand_t *demand = &described->request.at[i];
		const resource_t *resource =
			&site.model->resources[demand->resource];
		shortfall_t shortfall;
		sched_job_t alone;
		request_t named;

		if (!resource->observe)
			continue;
		alone = *described;
		alone.request = (request_t) { 1, .at = { *demand } };
		if (job != spared &&
		    !sched_may_start(sched, &alone, nodes, now, &shortfall))
			report(job, "held",
			       shortfall_describe(site.model, &shortfall));
		job_named_request(job, &named);
		if ((demand = request_find(&named, demand->resource)))
			report(job, "rejected",
			       demand_check_minimum(resource, demand));
	}
}
