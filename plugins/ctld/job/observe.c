/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/job/job.h"
#include "sched/sched.h"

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
		if (!sched_may_start(sched, &alone, nodes, now, &shortfall))
			report(job, "held",
			       shortfall_describe(site.model, &shortfall));
		job_named_request(job, &named);
		if ((demand = request_find(&named, demand->resource)))
			report(job, "rejected",
			       demand_check_minimum(resource, demand));
	}
}
