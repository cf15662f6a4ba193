/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/time_min.h"

#include "ctld/job_sync.h"
#include "src/interfaces/accounting_storage.h"
#include "src/slurmctld/acct_policy.h"

static bool unchecked;

void stretch_expect(void)
{
	unchecked = true;
}

bool stretch_is_unchecked(void)
{
	return unchecked && books_ledger();
}

static bool may_run_for(const job_record_t *job, const claim_t *claim,
			uint32_t minutes)
{
	viewpoint_t view = books_viewpoint(job, claim->end);
	int64_t *room = xcalloc(site.model->layer_count, sizeof(*room));
	int id = (int) job->job_id;
	bool fits = true;

	view.end = job->start_time + 60 * (time_t) minutes;
	view.freed = &(ints_t) { &id, 1 };
	view.het_job_id = 0;
	/* Under this option a site lets such jobs overrun plans. */
	if (site_option(slurm_conf.sched_params, "time_min_as_soft_limit"))
		view.priority = UINT64_MAX;
	room_over(books_ledger(), &view, room);
	for (int i = 0; i < claim->charge.count; i++)
		fits &= claim->charge.at[i].amount <=
			room[claim->charge.at[i].layer];
	xfree(room);
	return fits;
}

static void shorten(job_record_t *job, const claim_t *claim)
{
	uint32_t fits = MAX(job->time_min, (claim->end - job->start_time) / 60);
	uint32_t too_long = MIN(job->time_limit, YEAR_MINUTES);

	if (fits >= too_long || may_run_for(job, claim, too_long))
		return;
	while (fits + 1 < too_long) {
		uint32_t middle = (fits + too_long) / 2;

		*(may_run_for(job, claim, middle) ? &fits : &too_long) = middle;
	}
	info("Strata: %pJ time limit changed from %u to %u, for its resources",
	     job, job->time_limit, fits);
	acct_policy_alter_job(job, fits);
	job->time_limit = fits;
	job_end_time_reset(job);
	jobacct_storage_g_job_start(acct_db_conn, job);
	last_job_update = time(NULL);
}

void stretch_check(void)
{
	ledger_t *ledger = books_ledger();

	if (!ledger)
		return;
	books_sync();
	for (int i = 0; i < ledger_count(ledger, CLAIM_HELD); i++) {
		claim_t *claim = ledger_at(ledger, CLAIM_HELD, i);
		job_record_t *job = claim->provisional
					    ? find_job_record(claim->owner)
					    : NULL;

		if (job && IS_JOB_RUNNING(job)) {
			shorten(job, claim);
			claim->end = job->end_time;
		}
		if (job)
			books_watch(job);
		claim->provisional = false;
	}
	/* Writes those jobs' records again. */
	books_sync();
	unchecked = false;
}
