/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How long a job would really run. Backfill changes time_limit while it tests a
 * job, and again once it has started it. Callers hold site_lock().
 */
#ifndef STRATA_CTLD_TIME_LIMIT_H
#define STRATA_CTLD_TIME_LIMIT_H

#include "compat/compat.h"

/* The limit as it stands, or the one that its scheduler would give it. */
time_t time_limit_seconds(const job_record_t *job, bool in_backfill);

/*
 * The same for a job in a NoReserve QOS, which backfill shows with one minute.
 * Notes the true limit whenever it is to be seen; until then it is a year.
 */
time_t time_limit_of_yielding(const job_record_t *job, bool in_backfill);

/* The job is about to be updated. */
void time_limit_forget(const job_record_t *job);

/* Whether there are such jobs to review. Needs no lock of Slurm's. */
bool time_limit_is_due(void);

/* Reads their limits, and forgets those that have left. Needs the job lock. */
void time_limit_review(void);

#endif
