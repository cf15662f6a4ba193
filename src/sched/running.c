/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/sched.h"
#include "sched/backfill/backfill.h"

static void ignore_plans(viewpoint_t *view)
{
	view->priority = ABOVE_ALL_PLANS;
	view->het_job_id = view->task = 0;
	view->cycle = 0;
}

static bool charge_within(const sched_t *sched, const sched_job_t *job,
			  const ints_t *nodes, const viewpoint_t *view,
			  charge_t *charge, shortfall_t *shortfall)
{
	int64_t *room = xcalloc(sched->model->layer_count + 1, sizeof(*room));
	bool fits;

	room_over(sched->ledger, view, room);
	fits = charge_compute(sched->model, &job->request, nodes, room, charge,
			      shortfall);
	xfree(room);
	return fits;
}

static bool charge_within_caps(const sched_t *sched, const sched_job_t *job,
			       const ints_t *nodes, time_t now,
			       charge_t *charge, shortfall_t *shortfall)
{
	viewpoint_t view = sched_viewpoint(sched, job, 0, now);

	ignore_plans(&view);
	view.end = view.start + 1;
	return charge_within(sched, job, nodes, &view, charge, shortfall);
}

bool sched_may_start(const sched_t *sched, const sched_job_t *job,
		     const ints_t *nodes, time_t now, shortfall_t *shortfall)
{
	charge_t charge;
	bool fits =
		charge_within_caps(sched, job, nodes, now, &charge, shortfall);

	charge_clear(&charge);
	return fits;
}

void sched_note_start(sched_t *sched, uint32_t job_id, bool by_backfill)
{
	bool has_turn = by_backfill && sched->backfill.job_id == job_id;

	plan_use_up(sched, job_id, has_turn ? sched->backfill.task : 0);
	if (has_turn)
		backfill_close_turn(sched, false);
}

claim_t *sched_charge(sched_t *sched, const sched_job_t *job,
		      const ints_t *nodes, time_t now)
{
	viewpoint_t view = sched_viewpoint(sched, job, 0, now);
	charge_t charge;

	sched->releases += ledger_remove(sched->ledger, CLAIM_HELD, job->id);
	if (!job->request.count)
		return NULL;
	/* Plans guide the choice of a MODE_1 layer, but caps decide it. */
	if (!charge_within(sched, job, nodes, &view, &charge, NULL)) {
		charge_clear(&charge);
		charge_within_caps(sched, job, nodes, now, &charge, NULL);
	}
	if (!charge.count)
		return NULL;
	return ledger_put(sched->ledger,
			  &(claim_t) { .kind = CLAIM_HELD,
				       .owner = job->id,
				       .charge = charge,
				       .end = view.end,
				       .resv_id = job->resv_id });
}

void sched_release(sched_t *sched, uint32_t job_id)
{
	ledger_remove(sched->ledger, CLAIM_HELD, job_id);
	sched->releases++;
}

static bool may_run_until(const sched_t *sched, const sched_job_t *job,
			  const claim_t *claim, time_t end, time_t now)
{
	viewpoint_t view = sched_viewpoint(sched, job, claim->end, now);
	int64_t *room = xcalloc(sched->model->layer_count, sizeof(*room));
	int id = (int) job->id;
	bool fits = true;

	view.end = end;
	view.freed = &(ints_t) { &id, 1 };
	view.het_job_id = 0;
	if (sched->config.time_min_as_soft_limit || job->yields)
		ignore_plans(&view);
	room_over(sched->ledger, &view, room);
	FOR_EACH (const debit_t, debit, claim->charge.at, claim->charge.count)
		fits &= debit->amount <= MAX(room[debit->layer], 0) ||
			layer_resource(sched->model, debit->layer)->observe;
	xfree(room);
	return fits;
}

uint32_t sched_fit_time_limit(const sched_t *sched, const sched_job_t *job,
			      time_t started, uint32_t least, uint32_t most,
			      time_t now)
{
	const claim_t *claim = ledger_find(sched->ledger, CLAIM_HELD, job->id);
	uint32_t fits = claim ? MAX(least, (claim->end - started) / 60) : most;

	if (fits >= most ||
	    may_run_until(sched, job, claim, started + 60 * (time_t) most, now))
		return most;
	BISECT(fits, most, middle, true,
	       !may_run_until(sched, job, claim, started + 60 * (time_t) middle,
			      now));
	return fits;
}
