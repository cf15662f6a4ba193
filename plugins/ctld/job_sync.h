/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Owns the controller's scheduler, and keeps its ledger in step with Slurm's
 * jobs and reservations. Callers hold site_lock(), and the job write lock
 * unless it says otherwise. With no scheduler, the rest do nothing.
 */
#ifndef STRATA_CTLD_JOB_SYNC_H
#define STRATA_CTLD_JOB_SYNC_H

#include "compat/compat.h"
#include "sched/sched.h"

/* Builds the scheduler from the job list, or drops it. */
sched_t *job_sync_open(const sched_config_t *config);
void job_sync_close(void);

/* NULL during start-up. Needs no lock of Slurm's. */
sched_t *job_sync_sched(void);

/* Brings the ledger up to date. */
void job_sync(void);

/* The same, but leaves a long review of end times to the next decision. */
void job_sync_briefly(void);

/* Whether that may have something to do. Needs no lock of Slurm's. */
bool job_sync_is_due(void);

/* The job may start next. An array's task gets another id before it does. */
void job_sync_expect_start(const job_record_t *job);

/* Charges a job that has just started. */
void job_sync_start(job_record_t *job);

/* Sets, by a running job's nodes, what it counts as beyond its price. */
void job_sync_set_unheld(job_record_t *job, const int *unheld);

/* A job is ending or changing; job_sync() will see what became of it. */
void job_sync_watch(const job_record_t *job);

/* A job is about to be updated. */
void job_sync_expect_update(const job_record_t *job);

#endif
