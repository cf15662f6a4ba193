/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/state/state.h"

/* Backfill tests a job that yields as if it ran for one minute. */
#define YIELDING_SECONDS 60

sched_t *sched_create(const model_t *model, const sched_config_t *config)
{
	sched_t *sched = xmalloc(sizeof(*sched));

	sched->model = model;
	sched->config = *config;
	sched->ledger = ledger_create(model);
	return sched;
}

void sched_destroy(sched_t *sched)
{
	if (!sched)
		return;
	claim_clear(&sched->backfill.forecast);
	node_space_destroy(sched->backfill.space);
	xfree(sched->backfill.usable);

	ledger_destroy(sched->ledger);
	xfree(sched);
}

viewpoint_t sched_viewpoint(const sched_t *sched, const sched_job_t *job,
			    time_t start, time_t now)
{
	bool has_turn = job->cycle && job->id == sched->backfill.job_id;

	start = MAX(start, now);
	return (viewpoint_t) {
		.now = now,
		.start = start,
		.end = start + job->duration,
		.owner = job->id,
		.priority = job->priority,
		.het_job_id = job->het_job_id,
		.resv_id = job->resv_id,
		.task = has_turn ? sched->backfill.task : 0,
		.cycle = job->cycle,
		.submit_time = job->submit_time,
		.plans_for = job->yields ? YIELDING_SECONDS : 0,
	};
}
