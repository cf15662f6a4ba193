/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The plans that keep a waiting job's start free. Private to sched/. */
#ifndef STRATA_SCHED_PLAN_H
#define STRATA_SCHED_PLAN_H

#include "sched/pick.h"

/* A plan for the pick's last nodes. The caller stores it, or clears it. */
claim_t plan_draft(const pick_t *pick, time_t start);

/*
 * Takes over the draft. It becomes its task's plan, unless the job has one from
 * another queue that is earlier, or as early and of higher priority.
 */
void plan_store(sched_t *sched, claim_t *draft);

/* Drops a job's plans from that task on. */
void plan_drop(sched_t *sched, uint32_t job_id, uint32_t task);

/* Drops the plan of a task that has started; the later ones move up. */
void plan_use_up(sched_t *sched, uint32_t job_id, uint32_t task);

/* Whether Slurm's thresholds let the job reserve anything. */
bool plan_is_allowed(const sched_t *sched, const sched_job_t *job, time_t now);

/* Whether the start is within backfill's window. */
bool plan_is_in_reach(const sched_t *sched, time_t start, time_t now);

#endif
