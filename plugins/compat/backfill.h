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

#endif
