/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/plan/plan.h"

/* Jobs ahead in the queue, beyond which planning is left to backfill. */
#define MOST_AHEAD 8

/* Bounds the cost of jobs that get no plan, such as those out of reach. */
#define MOST_FORECASTS_A_SECOND (4 * MOST_AHEAD)

/* Time limits and reservations change without any release. */
#define FRESH_SECONDS 30

static bool is_fresh(const sched_t *sched, const claim_t *claim, time_t now)
{
	return claim->plan.releases == sched->releases &&
	       (claim->plan.by_backfill ||
		now - claim->plan.made < FRESH_SECONDS);
}

static bool is_near_the_head(const sched_t *sched, const sched_job_t *job,
			     time_t now)
{
	viewpoint_t view = sched_viewpoint(sched, job, 0, now);
	int ahead = 0;

	FOR_CLAIMS (claim, sched->ledger, CLAIM_PLANNED)
		ahead += !claim->task && claim_binds(&view, claim);
	return ahead < MOST_AHEAD;
}

static bool spend_a_forecast(sched_t *sched, time_t now)
{
	if (sched->early_second != now)
		sched->early_forecasts = 0;
	sched->early_second = now;
	return ++sched->early_forecasts <= MOST_FORECASTS_A_SECOND;
}

static bool plan_again(sched_t *sched, const sched_job_t *job,
		       selector_t *selector, time_t now)
{
	job_test_t test = { sched, job, selector, now, .args.scope = NODES_UP };
	will_run_t answer =
		plan_forecast(&test, (window_t) { now, .avoid_plans = true });
	bool found = answer.start && plan_is_in_reach(sched, answer.start, now);

	if (found) {
		claim_t draft = plan_draft(&test, answer.start);

		plan_store(sched, &draft);
	}
	job_test_clear(&test);
	return found;
}

/* A job that waits for nodes holds up its partition, and needs no more. */
static void renew(sched_t *sched, const sched_job_t *job, bool holds_nodes,
		  time_t expires)
{
	claim_t *claim;

	for (uint32_t task = 0;
	     (claim = ledger_find(sched->ledger, CLAIM_PLANNED,
				  claim_key(job->id, task)));
	     task++) {
		if (claim->plan.queue != job->queue)
			continue;
		claim->plan.holds_nodes = holds_nodes;
		claim->plan.expires = MAX(claim->plan.expires, expires);
	}
}

void early_plan_update(sched_t *sched, const sched_job_t *job,
		       selector_t *selector, bool holds_nodes, time_t now)
{
	const claim_t *own = ledger_find(sched->ledger, CLAIM_PLANNED, job->id);
	bool is_here = own && own->plan.queue == job->queue;
	bool stands = plan_is_allowed(sched, job, now);

	if (stands && !(is_here && is_fresh(sched, own, now)) &&
	    is_near_the_head(sched, job, now) && spend_a_forecast(sched, now))
		stands = plan_again(sched, job, selector, now);
	/* Backfill knows more of the nodes, and will drop its own. */
	if (!stands && is_here && !own->plan.by_backfill)
		plan_drop(sched, job->id, 0);
	renew(sched, job, holds_nodes,
	      stands ? now + sched->config.plan_lifetime : 0);
}
