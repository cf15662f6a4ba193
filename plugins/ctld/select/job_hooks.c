/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A job's start, changes and end. */
#include "ctld/select/select.h"
#include "cons_tres/nodes/nodes.h"
#include "ctld/power/power.h"
#include "ctld/sync/sync.h"
#include "sched/sched.h"

/* Whether a job on parts of nodes has come or gone since the last count. */
static bool shares_changed = true;

static void note_nodes(const job_record_t *job)
{
	free_times_forget();
	shares_changed |=
		!job->job_resrcs ||
		!(job->job_resrcs->whole_node & WHOLE_NODE_REQUIRED) ||
		!job->details || job->details->core_spec != NO_VAL16;
}

static bool may_start(const sched_t *sched, job_record_t *job)
{
	sched_job_t described;
	shortfall_t shortfall;
	job_price_t price;
	bool fits;

	job_restore_request(job);
	sched_job_describe(job, &described);
	if (!described.request.count)
		return true;
	job_sync();
	price = job_price_selected(job, &described.request);
	fits = sched_may_start(sched, &described, &price.nodes, time(NULL),
			       &shortfall);
	if (!fits) {
		char *reason = shortfall_describe(site.model, &shortfall);

		error("Strata: stopped %pJ at its start: it %s", job, reason);
		xfree(reason);
	}
	job_price_clear(&price);
	return fits;
}

int strata_select_job_begin(job_record_t *job)
{
	bool allowed;

	site_lock();
	allowed = job_sync_sched() && may_start(job_sync_sched(), job);
	site_unlock();
	return allowed ? stock.job_begin(job) : SLURM_ERROR;
}

int strata_select_job_started(job_record_t *job)
{
	int rc = stock.select_nodeinfo_set(job);

	site_lock();
	node_usage_note_start(job);
	note_nodes(job);
	if (job_holds_charge(job) && job->node_bitmap) {
		job_sync_start(job);
		job_tight_start(job);
		/* At start-up, every job that runs passes here too. */
		if (job_sync_sched()) {
			enforce_start(job);
			confirm_note_change(job);
			shares_start(job);
		}
		if (job->time_min)
			time_min_expect();
	}
	site_unlock();
	return rc;
}

static bool pays_nothing(const job_record_t *job)
{
	request_t request;
	bool pays = false;

	site_lock();
	job_named_request(job, &request);
	request_complete(site.model, NULL, &request);
	site_unlock();
	for (int i = 0; i < request.count; i++)
		pays |= request.at[i].amount || request.at[i].share;
	return !pays;
}

/* Merging would move one job's nodes under the other's request. */
int strata_select_job_expand(job_record_t *from, job_record_t *to)
{
	if (pays_nothing(from) && pays_nothing(to))
		return stock.job_expand(from, to);
	info("Strata: %pJ cannot be merged into %pJ, since one has layered resources",
	     from, to);
	return ESLURM_NOT_SUPPORTED;
}

static void note_change(const job_record_t *job)
{
	site_lock();
	job_sync_watch(job);
	note_nodes(job);
	site_unlock();
}

/* Slurm accounts for the smaller job before the ledger has seen it. */
static void lower_totals(job_record_t *job)
{
	const sched_t *sched = job_sync_sched();
	request_t request;
	job_price_t price = job_price_held(
		job, job_price_record(job, sched ? sched->ledger : NULL),
		&request);
	charge_t charge = job_price_asked(&price);

	totals_update(job, &charge);
	charge_clear(&charge);
	job_price_clear(&price);
}

int strata_select_job_resized(job_record_t *job, node_record_t *node)
{
	int rc;

	note_change(job);
	rc = stock.job_resized(job, node);
	site_lock();
	if (totals_are_tracked() && job->node_bitmap)
		lower_totals(job);
	site_unlock();
	return rc;
}

static void note_activity(job_record_t *job, activity_t activity)
{
	site_lock();
	node_usage_note_suspension(job);
	note_nodes(job);
	metering_note_activity(job->job_id, activity);
	shares_note_stage(job, activity == ACTIVITY_RUNNING ? STAGE_RUNNING
							    : STAGE_SUSPENDED);
	confirm_note_change(job);
	site_unlock();
}

int strata_select_job_suspend(job_record_t *job, bool held)
{
	note_activity(job, ACTIVITY_SUSPENDED);
	return stock.job_suspend(job, held);
}

int strata_select_job_resume(job_record_t *job, bool held)
{
	note_activity(job, ACTIVITY_RUNNING);
	return stock.job_resume(job, held);
}

int strata_select_job_fini(job_record_t *job)
{
	note_change(job);
	site_lock();
	totals_update(job, NULL);
	confirm_note_end(job);
	metering_note_activity(job->job_id, ACTIVITY_LEAVING);
	shares_note_stage(job, STAGE_LEAVING);
	site_unlock();
	return stock.job_fini(job);
}

/* Backfill has all nodes' use counted just to find those partly used. */
int strata_select_count_use(void)
{
	bool needed;

	site_lock();
	needed = shares_changed || !thread_is_backfill();
	shares_changed = false;
	site_unlock();
	return needed ? stock.select_nodeinfo_set_all() : SLURM_SUCCESS;
}
