/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/plan/plan.h"

claim_t plan_draft(const job_test_t *test, time_t start)
{
	const sched_t *sched = test->sched;
	const sched_job_t *job = test->job;
	viewpoint_t view = sched_viewpoint(sched, job, start, test->now);

	return (claim_t) {
		.kind = CLAIM_PLANNED,
		.owner = job->id,
		.task = view.task,
		.charge = job_test_charge(test),
		.start = view.start,
		.end = view.end,
		.resv_id = job->resv_id,
		.het_job_id = job->het_job_id,
		.priority = job->priority,
		.submit_time = job->submit_time,
		.plan = { .nodes = ints_duplicate(&test->result.nodes),
			  .queue = job->queue,
			  .components = job->components,
			  .cycle = job->cycle,
			  .made = test->now,
			  .expires = test->now + sched->config.plan_lifetime,
			  .releases = sched->releases },
	};
}

static bool is_better(const claim_t *a, const claim_t *b)
{
	if (a->plan.unreserved != b->plan.unreserved)
		return b->plan.unreserved;
	return a->start != b->start ? a->start < b->start
				    : a->priority > b->priority;
}

/* Backfill starts each cycle afresh; the main scheduler has no cycles. */
static bool replaces(const claim_t *draft, const claim_t *old)
{
	return draft->plan.queue == old->plan.queue || draft->plan.preempting ||
	       (draft->plan.cycle && draft->plan.cycle != old->plan.cycle) ||
	       is_better(draft, old);
}

/* A heterogeneous job binds others only while all its components fit. */
static void settle_components(sched_t *sched, uint32_t het_job_id)
{
	int planned = 0;

	if (!het_job_id)
		return;
	FOR_CLAIMS (claim, sched->ledger, CLAIM_PLANNED)
		planned += claim->het_job_id == het_job_id;
	FOR_CLAIMS (claim, sched->ledger, CLAIM_PLANNED) {
		plan_t *plan = &claim->plan;

		if (claim->het_job_id == het_job_id)
			plan->het_only = plan->unreserved ||
					 (planned < plan->components &&
					  !plan->preempting);
	}
}

void plan_store(sched_t *sched, claim_t *draft)
{
	uint64_t key = claim_key(draft->owner, draft->task);
	const claim_t *old = ledger_find(sched->ledger, CLAIM_PLANNED, key);
	const claim_t *before =
		draft->task
			? ledger_find(sched->ledger, CLAIM_PLANNED,
				      claim_key(draft->owner, draft->task - 1))
			: NULL;

	if ((old && !replaces(draft, old)) || (draft->task && !before)) {
		claim_clear(draft);
		return;
	}
	/* The rest of a cycle that is under way must still see it. */
	if (old && !draft->plan.cycle)
		draft->plan.cycle = old->plan.cycle;
	draft->plan.holds_nodes |= (old && old->plan.holds_nodes) ||
				   (before && before->plan.holds_nodes);
	settle_components(sched, ledger_put(sched->ledger, draft)->het_job_id);
}

void plan_drop(sched_t *sched, uint32_t job_id, uint32_t task)
{
	const claim_t *claim = ledger_find(sched->ledger, CLAIM_PLANNED,
					   claim_key(job_id, task));
	uint32_t het_job_id = claim ? claim->het_job_id : 0;

	while (ledger_remove(sched->ledger, CLAIM_PLANNED,
			     claim_key(job_id, task)))
		task++;
	settle_components(sched, het_job_id);
}

void plan_use_up(sched_t *sched, uint32_t job_id, uint32_t task)
{
	claim_t *later;

	ledger_remove(sched->ledger, CLAIM_PLANNED, claim_key(job_id, task));
	for (; (later = ledger_find(sched->ledger, CLAIM_PLANNED,
				    claim_key(job_id, task + 1)));
	     task++)
		ledger_renumber(sched->ledger, later, task);
}

bool plan_is_allowed(const sched_t *sched, const sched_job_t *job, time_t now)
{
	const sched_config_t *config = &sched->config;
	uint32_t threshold = job->min_prio_reserve
				     ? job->min_prio_reserve
				     : config->bf_min_prio_reserve;

	return !job->no_reserve && (uint32_t) job->priority >= threshold &&
	       (!config->bf_min_age_reserve || !job->eligible_since ||
		now - job->eligible_since >= config->bf_min_age_reserve);
}

bool plan_is_in_reach(const sched_t *sched, time_t start, time_t now)
{
	return start <= now + sched->config.bf_window;
}
