/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which running jobs must go, for layers to come down to their counts. */
#ifndef STRATA_SCHED_SHED_H
#define STRATA_SCHED_SHED_H

#include "ledger/limit.h"

/* A job, or one component of a heterogeneous job. */
typedef struct {
	uint32_t id; /* its leader's, for a component */
	charge_t relief; /* what each layer gains if it goes */
	time_t end; /* by its time limit */
	bool is_leaving; /* it is completing */
	bool overdraws; /* these order the jobs, in turn */
	bool is_preemptable;
	uint32_t priority;
	int64_t work; /* that would be lost */
} shed_job_t;

typedef struct {
	uint32_t id;
	int layer; /* one that needs it gone */
} shed_victim_t;

/* What a layer holds: all of it, what no job does, and of that what is proven.
 */
typedef struct {
	int64_t used;
	int64_t stray;
	int64_t proven_stray;
} layer_load_t;

/* What must go for a limit. Jobs do not go for what their going cannot cure. */
int64_t shed_excess_for_limit(const model_t *model, const limit_t *limit,
			      layer_load_t load);

/*
 * excess has, by layer, what must be gone at that time. Jobs that will have
 * left by then count toward it. Returns the number of victims, which are in the
 * arena, the first to go first. If all cannot suffice, all that help are
 * listed.
 */
int shed_choose(arena_t *arena, const model_t *model, const shed_job_t *jobs,
		int count, const int64_t *excess, time_t by, time_t now,
		shed_victim_t **victims);

#endif
