/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/view/view.h"

throttle_t *shares_throttle(const view_t *view, const ledger_t *ledger)
{
	throttle_t *throttle = throttle_create(ledger, NULL);

	FOR_EACH (const job_t, job, view->jobs, view->job_count) {
		throttled_job_t *tracked;

		if (!job->throttle.share ||
		    !ledger_find(ledger, CLAIM_HELD, job->id))
			continue;
		tracked = throttle_track(
			throttle,
			&(throttle_entry_t) {
				job->id, job->leader, &job->node_ids,
				job->range, job->unheld, job->overdraws,
				job->throttle, job->throttle.share },
			view->now);
		if (job->is_completing || job->is_suspended)
			throttle_set_stage(throttle, tracked,
					   job->is_completing ? STAGE_LEAVING
							      : STAGE_SUSPENDED,
					   view->now);
	}
	return throttle;
}

static charge_t held_at(view_t *view, const job_t *job,
			const throttled_job_t *tracked, int share)
{
	charge_t charge = charge_copy(&job->held);

	throttle_apply(tracked, share, &charge);
	return view_keep(view, &charge);
}

void shares_find_claims(view_t *view)
{
	ledger_t *ledger = ledger_create(view->model);
	throttle_t *throttle;

	FOR_EACH (const job_t, job, view->jobs, view->job_count) {
		if (job->throttle.share && job->held.count)
			ledger_put(ledger, &(claim_t) { CLAIM_HELD, job->id,
							.charge = charge_copy(
								&job->held) });
	}
	throttle = shares_throttle(view, ledger);
	FOR_EACH (job_t, job, view->jobs, view->job_count) {
		const throttled_job_t *tracked =
			throttle_find(throttle, job->id);

		job->held_at[AT_PLANNED] = job->held;
		job->held_at[AT_MINIMUM] = tracked ? held_at(view, job, tracked,
							     job->range.minimum)
						   : job->held;
		job->held = job->held_at[AT_SHARE] =
			tracked ? held_at(view, job, tracked,
					  job->throttle.share)
				: job->held;
	}
	throttle_destroy(throttle);
	ledger_destroy(ledger);
}

int64_t shares_added(const view_t *view, const job_t *job, int resource)
{
	return charge_total(view->model, &job->held_at[AT_SHARE], resource) -
	       charge_total(view->model, &job->held_at[AT_PLANNED], resource);
}

share_sums_t shares_sum(const view_t *view)
{
	share_sums_t sums = { .lowest = 100 };

	FOR_EACH (const job_t, job, view->jobs, view->job_count) {
		if (!job->throttle.share || !job->has_nodes ||
		    job->is_completing || job->is_suspended)
			continue;
		sums.jobs++;
		sums.credit += throttle_note_credit(&job->throttle, view->now);
		if (job->throttle.share < job->range.asked) {
			sums.slowed++;
			sums.lowest = MIN(sums.lowest, job->throttle.share);
		}
	}
	return sums;
}

void print_share(const view_t *view, const job_t *job)
{
	time_t credit = throttle_note_credit(&job->throttle, view->now);

	if (job->throttle.share && job->has_nodes)
		printf("Its share is %d%% of its rate. It asked for %d%%, is planned at %d%%, and may be slowed to %d%%%s.\n",
		       job->throttle.share, job->range.asked,
		       job->range.planned, job->range.minimum,
		       job->range.is_exempt
			       ? ", though only after the jobs that are not exempt"
			       : "");
	if (credit)
		printf("It has been credited %" PRId64
		       " s for running slowly.\n",
		       (int64_t) credit);
	if (job->throttle.given)
		printf("Its time limit has been raised by %d min so far.\n",
		       job->throttle.given);
}

void put_share(json_object *report, const view_t *view, const job_t *job)
{
	json_object *object;

	if (!job->throttle.share)
		return;
	object = put_object(report, "throttle");
	put_number(object, "share", job->throttle.share);
	put_number(object, "asked", job->range.asked);
	put_number(object, "planned", job->range.planned);
	put_number(object, "minimum", job->range.minimum);
	put_flag(object, "exempt", job->range.is_exempt);
	put_number(object, "credit",
		   throttle_note_credit(&job->throttle, view->now));
	put_number(object, "minutes_added", job->throttle.given);
}
