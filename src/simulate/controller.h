/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A replay's calls to its slurmctld. Each sets the fault before it fails. */
#ifndef STRATA_SIMULATE_CONTROLLER_H
#define STRATA_SIMULATE_CONTROLLER_H

#include "simulate/tally.h"

typedef struct controller controller_t;

/* Reads its nodes, partitions and licences. NULL on failure. */
controller_t *controller_open(arena_t *arena, const scenario_t *scenario,
			      result_t *result);

/* Sets the job's id, or 0 if it is rejected, which the result then counts. */
bool controller_submit(controller_t *controller, const past_job_t *job,
		       uint32_t *id);

/* What a running job was given; the caller xfrees the nodes and the comment. */
bool controller_grant(controller_t *controller, uint32_t id, grant_t *grant);

/* Sets whether a job that has stopped was shed at that time of the
 * controller's. */
bool controller_was_shed(controller_t *controller, uint32_t id, time_t when,
			 bool *was_shed);

/* Calls each for every job that says it waits for a tight place. */
bool controller_tight_waits(controller_t *controller,
			    void (*each)(void *context, uint32_t id),
			    void *context);

/* The limit's times are the controller's. */
bool controller_limit(controller_t *controller, const limit_t *limit);

/* Fills in what each node draws, by Slurm's index. */
void controller_list_watts(const controller_t *controller, const draw_t *draw,
			   uint32_t *watts, uint32_t most);

bool controller_end(controller_t *controller, uint32_t id);

typedef enum {
	STATE_GONE,
	STATE_PENDING,
	STATE_RUNNING
} run_state_t;

/* Calls each for every job that the controller still has. */
bool controller_states(controller_t *controller,
		       void (*each)(void *context, uint32_t id,
				    run_state_t state),
		       void *context);

#endif
