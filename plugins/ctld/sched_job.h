/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Slurm's jobs and queue in the scheduler's terms. Callers hold site_lock(). */
#ifndef STRATA_CTLD_SCHED_JOB_H
#define STRATA_CTLD_SCHED_JOB_H

#include "compat/stock.h"
#include "sched/review.h"

/* Who the job is, its time limit and its request. Changes nothing. */
void sched_job_describe(const job_record_t *job, sched_job_t *described);

/* Also what a test of it asks. Takes Slurm's association read locks. */
void sched_job_describe_test(const job_test_args_t *args,
			     sched_job_t *described);

/* Valid while the job read lock is held. */
queue_t sched_job_queue(void);

#endif
