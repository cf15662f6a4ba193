/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A job's charge, from its start to its release. nodes are the model's ids. */
#ifndef STRATA_SCHED_RUNNING_H
#define STRATA_SCHED_RUNNING_H

#include "sched/sched.h"

/*
 * The last word before a start, whatever chose the nodes: whether the caps and
 * the reservations of this moment allow it. If not, sets *shortfall.
 */
bool sched_may_start(const sched_t *sched, const sched_job_t *job,
		     const ints_t *nodes, time_t now, shortfall_t *shortfall);

/*
 * Uses up the plan of a job that starts. An array's task has its own id by
 * then; job_id is the one that it waited under.
 */
void sched_note_start(sched_t *sched, uint32_t job_id, bool by_backfill);

/*
 * Charges a job until its duration is over, in place of what it held, and even
 * beyond a cap. Returns the ledger's claim, or NULL if it pays nothing.
 */
claim_t *sched_charge(sched_t *sched, const sched_job_t *job,
		      const ints_t *nodes, time_t now);

/* Returns its charge. Call it for a job with none too: it frees nodes. */
void sched_release(sched_t *sched, uint32_t job_id);

/*
 * For a --time-min job that started then, and whose room is known up to its
 * claim's end: the most minutes, from least to most, that delay no plan and
 * enter no reservation. Changes nothing.
 */
uint32_t sched_fit_time_limit(const sched_t *sched, const sched_job_t *job,
			      time_t started, uint32_t least, uint32_t most,
			      time_t now);

#endif
