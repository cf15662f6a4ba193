/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/power/power.h"
#include "compat/spank_env.h"
#include "ctld/sync/sync.h"

#include "src/slurmctld/state_save.h"

static int by_job_and_node(const void *left, const void *right)
{
	const unheld_report_t *a = left, *b = right;

	return a->job_id != b->job_id ? ORDER(a->job_id, b->job_id)
				      : ORDER(a->node, b->node);
}

/*
 * By node, what the job has not paid of its rate. The rates may have risen
 * since it started, and that is no part of it.
 */
static const int *let_off(const job_record_t *job, const job_price_t *held)
{
	int resource = site.model->enforced;
	const int *full = job_price_at_share(job, held, resource, 100);
	const int *paid = job_price_by_node(held, resource);
	const node_cut_t *cuts = job_price_cuts(job, held);
	int *amounts = ARENA_NEW(held->arena, int, held->nodes.count);

	for (int i = 0; cuts && i < held->nodes.count; i++) {
		if (cuts[i].unpaid ||
		    (held->range.asked && held->range.swing[i]))
			amounts[i] = MAX(full[i] - paid[i], 0);
	}
	return amounts;
}

/* A job with no cut started while nothing was enforced; no node holds it. */
static bool take_reports(job_record_t *job, const unheld_report_t *reports,
			 int count)
{
	bool has_cut = job_variable(job, CUT_VARIABLE), has_changed = false;
	request_t request;
	job_price_t price = job_price_held(
		job, job_price_record(job, job_sync_sched()->ledger), &request);
	const int *most = let_off(job, &price);
	int *unheld = ARENA_NEW(price.arena, int, price.nodes.count);
	int64_t total = 0;

	for (int i = 0; i < price.nodes.count; i++) {
		const unheld_report_t key = { job->job_id,
					      .node = price.nodes.at[i] };
		const unheld_report_t *report =
			count ? bsearch(&key, reports, count, sizeof(key),
					by_job_and_node)
			      : NULL;
		int before = price.unheld ? price.unheld[i] : 0;

		unheld[i] = !has_cut ? most[i]
			    : report ? MIN(report->watts, most[i])
				     : before;
		has_changed |= unheld[i] != before;
		total += unheld[i];
	}
	if (has_changed) {
		info("Strata: %pJ counts for %" PRId64
		     " W more than it pays, which its nodes have not taken off",
		     job, total);
		job_sync_set_unheld(job, unheld);
		schedule_job_save();
	}
	job_price_clear(&price);
	return has_changed;
}

static bool runs(const job_record_t *job)
{
	return job_holds_charge(job) && !IS_JOB_COMPLETING(job) &&
	       job->node_bitmap;
}

void unheld_open(void)
{
	if (site.model->enforced == NONE)
		return;
	FOR_LIST (job_record_t, job, job_list) {
		if (runs(job) && !job_variable(job, CUT_VARIABLE))
			take_reports(job, NULL, 0);
	}
}

bool unheld_take(unheld_reports_t *reports)
{
	const unheld_report_t *all = reports->at;
	bool has_changed = false;

	if (reports->count)
		qsort(reports->at, reports->count, sizeof(*all),
		      by_job_and_node);
	job_sync();
	for (int first = 0, end = 0; first < reports->count; first = end) {
		job_record_t *job = find_job_record(all[first].job_id);

		while (end < reports->count &&
		       all[end].job_id == all[first].job_id)
			end++;
		if (job && runs(job) && job->start_time == all[first].start)
			has_changed |=
				take_reports(job, all + first, end - first);
	}
	return has_changed;
}
