/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/sync/sync.h"
#include "sched/sched.h"

#include "src/interfaces/accounting_storage.h"
#include "src/slurmctld/acct_policy.h"

static bool unchecked;

void time_min_expect(void)
{
	unchecked = true;
}

bool time_min_is_due(void)
{
	return unchecked && job_sync_sched();
}

static void shorten(const sched_t *sched, job_record_t *job, time_t now)
{
	uint32_t most = MIN(job->time_limit, YEAR_MINUTES), fits;
	sched_job_t described;

	sched_job_describe(job, &described);
	fits = sched_fit_time_limit(sched, &described, job->start_time,
				    job->time_min, most, now);
	if (fits == most)
		return;
	info("Strata: %pJ time limit changed from %u to %u, for its resources",
	     job, job->time_limit, fits);
	acct_policy_alter_job(job, fits);
	job->time_limit = fits;
	job_end_time_reset(job);
	jobacct_storage_g_job_start(acct_db_conn, job);
	last_job_update = now;
}

void time_min_check(void)
{
	sched_t *sched = job_sync_sched();
	queue_t queue = sched_job_queue();
	time_t now = time(NULL);

	if (!sched)
		return;
	job_sync();
	sched_review_plans(sched, &queue, NULL, now);
	FOR_CLAIMS (claim, sched->ledger, CLAIM_HELD) {
		job_record_t *job = claim->provisional
					    ? find_job_record(claim->owner)
					    : NULL;

		if (job && IS_JOB_RUNNING(job)) {
			shorten(sched, job, now);
			ledger_set_end(job_sync_sched()->ledger, claim,
				       job->end_time);
		}
		if (job)
			job_sync_watch(job);
		claim->provisional = false;
	}
	/* Writes those jobs' records again. */
	job_sync();
	unchecked = false;
}
