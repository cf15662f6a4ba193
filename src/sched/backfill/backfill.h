/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_SCHED_BACKFILL_BACKFILL_H
#define STRATA_SCHED_BACKFILL_BACKFILL_H

#include "sched/plan/plan.h"

typedef struct {
	bool pending; /* and not held */
	bool eligible; /* it waits for nothing but nodes, layers or its turn */
	bool blocked; /* by a limit, a dependency or its partition's state */
	uint64_t queue; /* that those two were found in */
	bool reserved; /* backfill has reserved nodes for it in this cycle */
	uint32_t priority;
	time_t start; /* that is expected, or 0 */
} job_status_t;

/* Slurm's queue as it is now. The functions get the context. */
typedef struct {
	job_status_t (*job_status)(void *context, uint32_t job_id);
	bool (*node_is_up)(void *context, int index);
	void *context;
	time_t cycle; /* the latest of backfill, or 0 */
	bool in_cycle; /* it has not ended */
	int node_count; /* above every index */
} queue_t;

/*
 * turn.c: Follows backfill through its queue. Each job has a turn for every
 * partition and array task, in which backfill may ask about it many times, and
 * never says what it did with the answer. So the last forecast of a turn counts
 * only once backfill is seen to have reserved nodes.
 */

/* Call it before each question of backfill's, with the job that it is about. */
void sched_follow_backfill(sched_t *sched, const queue_t *queue,
			   const sched_job_t *next);

bool backfill_is_turn_of(const sched_t *sched, const sched_job_t *job);

/* Begins the job's turn, or goes on with it, and forgets its last forecast. */
void backfill_enter_turn(sched_t *sched, const sched_job_t *job);

/* Keeps the test's last selection as the turn's forecast. */
void backfill_note_forecast(const job_test_t *test);

/* The turn's job has started, or has made its own plan. */
void backfill_close_turn(sched_t *sched, bool has_plan);

/* Acts on the last turn, unless it is that of the next job, if any. */
void backfill_settle_turn(sched_t *sched, const queue_t *queue,
			  const sched_job_t *next);

/* plan_review.c: A plan lasts only while its job could really start then. */

/* Whether there is anything to review. */
bool sched_has_plans(const sched_t *sched);

/*
 * Brings the plans up to date. Call it before each question, with the job that
 * it is about, and now and then with NULL.
 */
void sched_review_plans(sched_t *sched, const queue_t *queue,
			const sched_job_t *next, time_t now);

/* Drops the plans of a job that has changed. */
void sched_forget_plans(sched_t *sched, uint32_t job_id);

/*
 * next_try.c: Backfill tries a job in each slot of its table in turn, at a cost
 * that grows with the cluster. On a full one nearly all tries fail, so the
 * scheduler keeps its own account of that table, and tells it which try is
 * worth making.
 */

/* A time after end before which the job cannot start on any nodes, or 0. */
time_t next_try_beyond(sched_t *sched, const sched_job_t *job,
		       selector_t *selector, time_t end, time_t now);

#endif
