/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Slurm's three questions of a job: can it run now, when, and ever. */
#include "ctld/will_run.h"
#include "ctld/plan.h"
#include "ctld/preempt.h"
#include "ctld/licenses.h"

static bool has_victims(const job_test_args_t *call)
{
	return call->victims && *call->victims && list_count(*call->victims);
}

/* This error lets other jobs pass, but also queues a job that can never run. */
static int refuse_now(attempt_t *attempt, int rc)
{
	job_record_t *job = attempt->call.job;

	job->details->pn_min_memory = attempt->memory;
	plan_early(&attempt->call);
	if (!attempt_lacked_room(attempt))
		return rc;
	if (job->state_reason == WAIT_LICENSES ||
	    ledger_find(books_ledger(), CLAIM_PLANNED, job->job_id) ||
	    fits_empty_cluster(&attempt->call))
		return ESLURM_LICENSES_UNAVAILABLE;
	return SLURM_ERROR;
}

static int run_now(attempt_t *attempt)
{
	const job_test_args_t *call = &attempt->call;
	viewpoint_t view = books_viewpoint(call->job, 0);
	int rc;

	books_sync();
	room_over(books_ledger(), &view, attempt->room);
	rc = attempt_run(attempt);
	if (rc != SLURM_SUCCESS && call->preemptable &&
	    preempt_for_room(attempt) == SLURM_SUCCESS)
		rc = SLURM_SUCCESS;
	if (rc != SLURM_SUCCESS)
		return refuse_now(attempt, rc);
	/* What the victims give up is kept for this job. */
	if (has_victims(call))
		plan_set(attempt, view.now);
	return rc;
}

static int will_run(attempt_t *attempt)
{
	job_record_t *job = attempt->call.job;
	const claim_t *plan;
	int rc;

	books_sync();
	rc = forecast(attempt);
	if (!(job->bit_flags & BACKFILL_TEST))
		return rc;
	plan = ledger_find(books_ledger(), CLAIM_PLANNED, job->job_id);
	/* Backfill tries each of a job's partitions; the earliest counts. */
	if (plan && job->part_ptr_list &&
	    (rc != SLURM_SUCCESS || plan->start < job->start_time) &&
	    plan->start > time(NULL))
		return rc;
	if (rc != SLURM_SUCCESS)
		return rc;
	if (job->het_job_id ||
	    (job->start_time > time(NULL) && !(job->bit_flags & TEST_NOW_ONLY)))
		plan_set(attempt, job->start_time);
	return rc;
}

static int test_only(attempt_t *attempt)
{
	room_when_empty(site.model, attempt->room);
	return attempt_run(attempt);
}

static int test_job(const job_test_args_t *call)
{
	attempt_t attempt;
	int rc;

	attempt_init(&attempt, call);
	if (!attempt.request.count)
		rc = attempt_run(&attempt);
	else if (call->mode == SELECT_MODE_RUN_NOW)
		rc = run_now(&attempt);
	else if (call->mode == SELECT_MODE_WILL_RUN)
		rc = will_run(&attempt);
	else
		rc = test_only(&attempt);
	if (call->mode == SELECT_MODE_RUN_NOW)
		job_set_waiting(call->job,
				attempt.trial.refused &&
						attempt.trial.refusal.kind !=
							REFUSED_NODES
					? attempt.trial.refusal.text
					: NULL);
	attempt_clear(&attempt);
	return rc;
}

int strata_select_job_test(const job_test_args_t *call)
{
	int rc;

	if (!call->job->details)
		return EINVAL;
	site_lock();
	/* During start-up only reservations choose nodes; they pay nothing. */
	if (!books_ledger() && call->job->job_id)
		rc = ESLURM_NODES_BUSY;
	else if (call->mode == SELECT_MODE_RUN_NOW &&
		 job_hold_if_unservable(call->job))
		rc = ESLURM_LICENSES_UNAVAILABLE;
	else
		rc = test_job(call);
	site_unlock();
	return rc;
}
