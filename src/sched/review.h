/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A plan lasts only while its job could really start then. */
#ifndef STRATA_SCHED_REVIEW_H
#define STRATA_SCHED_REVIEW_H

#include "sched/sched.h"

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

#endif
