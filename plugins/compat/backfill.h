/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Where backfill is in its work. It has no hook, but keeps counts for sdiag,
 * and notes in each job the nodes that it reserves. Needs the job read lock.
 */
#ifndef STRATA_COMPAT_BACKFILL_H
#define STRATA_COMPAT_BACKFILL_H

#include "compat/compat.h"

/* When its latest cycle began; 0 before the first. */
static inline time_t backfill_cycle(void)
{
	return slurmctld_diag_stats.bf_when_last_cycle;
}

static inline bool backfill_is_in_cycle(void)
{
	return slurmctld_diag_stats.bf_active;
}

/* Rises with each queue entry and array task, and not with a second try. */
static inline uint32_t backfill_turn(void)
{
	return slurmctld_diag_stats.bf_last_depth;
}

/* It clears these at the start of each cycle. */
static inline bool backfill_has_reserved(const job_record_t *job)
{
	return job->sched_nodes;
}

/*
 * Whether it asks once in each try of the job, and reserves those nodes for the
 * job's time limit.
 */
static inline bool backfill_takes_plainly(const job_record_t *job)
{
	const char *features = job->details->features_use;

	return (job->bit_flags & (BACKFILL_TEST | TEST_NOW_ONLY |
				  JOB_MAGNETIC)) == BACKFILL_TEST &&
	       !job->het_job_id &&
	       (!job->deadline || job->deadline == NO_VAL) &&
	       (job->time_limit >= NO_VAL ||
		job->time_limit <= job->part_ptr->max_time) &&
	       (job->time_limit != INFINITE ||
		job->part_ptr->max_time == INFINITE) &&
	       !(features && strpbrk(features, "*|[("));
}

/*
 * Makes a successful answer send backfill's next try to that time, which must
 * be after the window. It never reserves an answer from there. It goes on from
 * that time if the nodes meet a reservation, and otherwise from the window's
 * end.
 */
static inline void backfill_skip_to(job_record_t *job, bitstr_t *nodes,
				    time_t time)
{
	bit_set_all(nodes);
	job->start_time = time;
}

#endif
