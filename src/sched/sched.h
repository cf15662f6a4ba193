/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_SCHED_SCHED_H
#define STRATA_SCHED_SCHED_H

#include "sched/plan/plan.h"

/* run_now.c: Whether a job can start now, and if not, what it waits for. */

typedef enum {
	RUN_NOW, /* on the selector's last nodes, once any victims are gone */
	WAIT_FOR_NODES, /* or else it can never run */
	WAIT_FOR_LAYER, /* jobs behind it may pass, if they delay no plan */
	WAIT_FOR_PLAN, /* the nodes that it could have are planned */
	WAIT_FOR_TIGHT, /* it could start, on nodes that are too far apart */
} run_kind_t;

typedef struct {
	run_kind_t kind;
	ints_t victims; /* besides the selector's; to be xfreed */
	bool refused; /* if so, refusal says why it waits */
	refusal_t refusal;
	uint32_t planned_for; /* the job ahead, whose plan is in its way */
	tight_note_t tight;
} run_verdict_t;

/* Charges nothing. A job that waits, or preempts, may get a plan. */
void sched_run_now(sched_t *sched, const sched_job_t *job, selector_t *selector,
		   time_t now, run_verdict_t *verdict);

/* will_run.c: When a job can start. */

/*
 * Looks from start, or now, up to end, or for ever if that is 0. While backfill
 * has the job, the answer may become its plan.
 */
will_run_t sched_will_run(sched_t *sched, const sched_job_t *job,
			  selector_t *selector, time_t start, time_t end,
			  time_t now);

/* can_ever_run.c: Whether a job could run if every node were idle. */

/*
 * After a no, Slurm rejects a new job, and holds a queued one for good. So caps
 * count only against a new job, and only with a proof. Changes nothing.
 */
bool sched_can_ever_run(sched_t *sched, const sched_job_t *job,
			selector_t *selector, time_t now);

/* running.c: A job's charge from start to release. nodes are model ids. */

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

/* shed_price.c: Keeps a shed job's new price from barring it for good. */

/*
 * The job's request has been raised to that price on each node. Returns the
 * highest price, from 1 up to it, at which the job could start once every other
 * had ended. The selector's budget stays as it was.
 */
int shed_price_that_fits(sched_t *sched, const sched_job_t *job,
			 selector_t *selector, int price, time_t now);

#endif
