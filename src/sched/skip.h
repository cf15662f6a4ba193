/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Backfill tries a job in each slot of its table in turn, at a cost that grows
 * with the cluster. On a full one nearly all tries fail, so the scheduler keeps
 * its own account of that table, and tells it which try is worth making.
 */
#ifndef STRATA_SCHED_SKIP_H
#define STRATA_SCHED_SKIP_H
#include "sched/picker.h"
#include "sched/review.h"

/* Call it before each question of backfill's, with the job that it is about. */
void sched_follow_backfill(sched_t *sched, const queue_t *queue,
			   const sched_job_t *next);

/* The rest is private to sched/. Notes an answer that backfill may reserve. */
void skip_note_answer(sched_t *sched, const sched_job_t *job,
		      const ints_t *nodes, time_t start);

/* A time after end before which the job cannot start on any nodes, or 0. */
time_t skip_beyond(sched_t *sched, const sched_job_t *job, picker_t *picker,
		   time_t end, time_t now);

#endif
