/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_SIMULATE_CONTROLLER_CONTROLLER_H
#define STRATA_SIMULATE_CONTROLLER_CONTROLLER_H

#include "simulate/simulate.h"

/*
 * A replay's calls to its private slurmctld. Each that returns false or NULL
 * has set the result's fault.
 */

/* cluster.c: Its nodes, partitions and licences. */

typedef struct controller controller_t;

/* It lives in the arena, and writes to the result. */
controller_t *controller_open(arena_t *arena, const scenario_t *scenario,
			      result_t *result);

/* What a job was given. The caller xfrees the nodes and the comment. */
typedef struct {
	ints_t nodes; /* the model's ids, or NONE */
	double share; /* its CPUs, in nodes */
	double cpus; /* that each node has, on average */
	double gpus;
	int metered; /* nodes in the power model's layers */
	double idle; /* watts of each, on average */
	const topology_t *topology; /* or NULL */
	const kinds_t *kinds; /* of all nodes */
	char *comment; /* its SystemComment, or NULL */
	time_t most_seconds; /* the partition's limit, or 0 */
} grant_t;

bool controller_grant(controller_t *controller, uint32_t id, grant_t *grant);

/* Its recorded nodes, or else the next ones of its partition in turn. */
grant_t controller_recorded_grant(controller_t *controller,
				  const past_job_t *job);

/* The model's id of each node, by Slurm's index. */
ints_t controller_node_ids(const controller_t *controller);

/* jobs.c: Its jobs, once they are submitted. */

/* Calls each for every job, with its SystemComment or NULL. */
bool controller_comments(controller_t *controller,
			 void (*each)(void *context, uint32_t id,
				      const char *comment),
			 void *context);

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

/* outages.c: Its limits, its reservations and its nodes that are down. */

/*
 * Makes the scenario's limits and the history's reservations. The clock is at
 * that time.
 */
bool controller_reserve(controller_t *controller, time_t now);

/* Drains the nodes that are down by then, and gives back those that are not. */
bool controller_follow_events(controller_t *controller, time_t now);

/* When a reservation or an event next begins or ends, or INT64_MAX. */
time_t controller_next_outage(const controller_t *controller);

/* submit.c: A past job, submitted again. */

/* What the job asks of the layered resources, with their defaults. */
request_t past_job_request(const model_t *model, const past_job_t *job);

/* Sets the job's id, or 0 if it is rejected, which the result then counts. */
bool controller_submit(controller_t *controller, const past_job_t *job,
		       uint32_t *id);

#endif
