/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_SIMULATE_CONTROLLER_INTERNAL_H
#define STRATA_SIMULATE_CONTROLLER_INTERNAL_H

#include "simulate/controller/controller.h"
#include "compat/client/client.h"
#include "simulate/clock.h"

#include "src/common/slurm_protocol_defs.h"

typedef struct {
	int gpus;
	bool is_metered;
	int64_t idle;
	int outages; /* that have it down now */
} replay_node_t;

struct controller {
	arena_t *arena;
	const scenario_t *scenario;
	result_t *result;
	node_info_msg_t *nodes;
	partition_info_msg_t
		*partitions; /* with their limits as the site set them */
	names_t node_names; /* these three by Slurm's index */
	ints_t node_ids; /* the model's */
	replay_node_t *facts;

	/* By partition: how many nodes recorded jobs have been dealt. */
	int *turns;
	names_t licences;
	kinds_t *kinds;
	entry_t *edges; /* of the outages, by time; an odd item is an end */
	int edge_count;
	int next_edge;
};

/* Sets the fault from errno, and returns false. */
bool controller_lost(controller_t *controller, const char *what);

/* The one of that name, which may be NULL; else the default, or the first. */
const partition_info_t *controller_partition(const controller_t *controller,
					     const char *name);

/* Slurm's indexes of those of the nodes that it has. The caller xfrees them. */
ints_t controller_find_nodes(const controller_t *controller, const char *list);

/*
 * The name under which the job's reservation was made, or NULL. The caller
 * xfrees it.
 */
char *controller_reservation_of(const controller_t *controller,
				const past_job_t *job);

#endif
