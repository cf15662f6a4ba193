/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/limit/limit.h"

static int choose_victims(view_t *view, const limit_t *limit, time_t now,
			  shed_victim_t **victims)
{
	shed_job_t *jobs = ARENA_NEW(view->arena, shed_job_t, view->job_count);
	int64_t *excess =
		ARENA_NEW(view->arena, int64_t, view->model->layer_count);
	time_t when = MAX(limit_shed_time(limit, view->kill_wait), now);
	const layer_use_t *usage = &view->layers[limit->layer];
	const bool *is_preemptable = preemptable_find(view);
	int count = 0;

	FOR_EACH (const job_t, job, view->jobs, view->job_count) {
		if (job->has_nodes)
			jobs[count++] = (shed_job_t) {
				job->leader,
				job->held,
				job->is_suspended ? 0 : job->end,
				job->is_completing,
				job->is_metered && job->meter.overdraws,
				is_preemptable[job - view->jobs],
				.priority = job->priority,
				.work = (when - job->start) * job->cpus
			};
	}
	excess[limit->layer] = shed_excess_for_limit(
		view->model, limit,
		(layer_load_t) { usage->used, usage->stray,
				 usage->proven_stray });
	return shed_choose(view->arena, view->model, jobs, count, excess, when,
			   now, victims);
}

static bool is_victim(const limit_outlook_t *outlook, const job_t *job)
{
	for (int i = 0; i < outlook->victim_count; i++) {
		if (outlook->victims[i].id == job->leader)
			return true;
	}
	return false;
}

/* The controller's own rule, on the jobs that would stay. */
static void find_shares(const view_t *view, const limit_t *limit,
			limit_outlook_t *outlook)
{
	ledger_t *ledger = ledger_create(view->model);
	throttle_t *throttle;
	int *targets;

	view_fill_ledger(view, !view->jobs_hidden, ledger);
	FOR_EACH (const job_t, job, view->jobs, view->job_count) {
		if (job->is_completing || is_victim(outlook, job))
			ledger_remove(ledger, CLAIM_HELD, job->id);
	}
	throttle = shares_throttle(view, ledger);
	targets = throttle_targets(throttle, MAX(limit->start, view->now));
	FOR_EACH (const job_t, job, view->jobs, view->job_count) {
		const throttled_job_t *tracked =
			throttle_find(throttle, job->id);

		if (tracked && targets[tracked->slot] < job->throttle.share)
			*ARENA_PUSH(view->arena, outlook->slowed,
				    outlook->slowed_count) =
				(slowed_job_t) { job, targets[tracked->slot] };
	}
	xfree(targets);
	throttle_destroy(throttle);
	ledger_destroy(ledger);
}

limit_outlook_t limit_outlook(view_t *view, const limit_t *limit, time_t now)
{
	limit_outlook_t outlook = { 0 };

	live_count_at(view, AT_MINIMUM);
	if (limit->shed)
		outlook.victim_count =
			choose_victims(view, limit, now, &outlook.victims);
	live_count_at(view, AT_PLANNED);
	find_shares(view, limit, &outlook);
	live_count_at(view, AT_MINIMUM);
	return outlook;
}
