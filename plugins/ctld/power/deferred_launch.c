/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/power/power.h"
#include "ctld/job/job.h"

/* A job that began without DeferBatch has been launched, prolog or not. */
#define DEFERRED_VARIABLE "STRATA_DEFERRED_1"

typedef struct {
	uint32_t job_id;
	uint16_t restart_cnt;
} lost_launch_t;

static lost_launch_t *lost;
static int lost_count;

void deferred_launch_mark(job_record_t *job)
{
	bool is_deferred = job->batch_flag && site.model->enforced != NONE;

	job_set_variable(job, DEFERRED_VARIABLE, is_deferred ? "1" : NULL);
}

void deferred_launch_open(void)
{
	xfree(lost);
	lost_count = 0;
	FOR_LIST (job_record_t, job, job_list) {
		if (!job_variable(job, DEFERRED_VARIABLE) ||
		    !compat_launch_awaits_prolog(job))
			continue;
		xrecalloc(lost, lost_count + 1, sizeof(*lost));
		lost[lost_count++] =
			(lost_launch_t) { job->job_id, job->restart_cnt };
	}
}

bool deferred_launch_is_due(void)
{
	return lost_count;
}

/*
 * After a crash the saved state may be older than a launch, and a second one
 * would drain the node. But a node reports the end of a prolog only once, so
 * if this controller hears the last report, no earlier one has launched.
 */
void deferred_launch_resend(void)
{
	int kept = 0;

	for (int i = 0; i < lost_count; i++) {
		job_record_t *job = find_job_record(lost[i].job_id);

		if (!job || job->restart_cnt != lost[i].restart_cnt ||
		    !(IS_JOB_RUNNING(job) || IS_JOB_SUSPENDED(job)))
			continue;
		if (compat_prologs_have_ended(job))
			compat_launch_again(job);
		else
			lost[kept++] = lost[i];
	}
	lost_count = kept;
}
