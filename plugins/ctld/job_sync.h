/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeps the ledger in step with Slurm's jobs and reservations. */
#ifndef STRATA_CTLD_JOB_SYNC_H
#define STRATA_CTLD_JOB_SYNC_H

#include "ctld/job.h"
#include "ledger/room.h"

/* Builds the ledger from the job list, or drops it. */
void books_open(void);
void books_close(void);

/* The ledger as it is; NULL during start-up. */
ledger_t *books_ledger(void);

/* Brings the ledger up to date. Needs slurmctld's job write lock. */
void books_sync(void);

/* Whether books_sync() may have something to do. Needs no lock of Slurm's. */
bool books_unsettled(void);

/* Charges a job that has just started. */
void books_charge(job_record_t *job);

/* A job is ending or changing; books_sync() will see what became of it. */
void books_watch(const job_record_t *job);

/* A job is about to be updated. */
void books_expect_update(const job_record_t *job);

/* The completing jobs, as a set in memory of the arena. */
ints_t books_ending(arena_t *arena);

/* The number of charges returned so far. */
uint64_t books_releases(void);

/* How the job sees the ledger if it starts at that time. */
viewpoint_t books_viewpoint(const job_record_t *job, time_t start);

#endif
