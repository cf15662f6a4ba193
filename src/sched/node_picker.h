/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A picker of whole nodes, by the placer alone. It preempts nobody. */
#ifndef STRATA_SCHED_NODE_PICKER_H
#define STRATA_SCHED_NODE_PICKER_H

#include "sched/picker.h"

typedef struct {
	int id; /* the model's, or NONE */
	uint64_t weight;
	time_t free_at; /* 0 if it is idle */
	bool is_down;
	bool is_hidden; /* from NODES_OFFERED */
} whole_node_t;

typedef struct {
	picker_t picker;
	const model_t *model;
	const topology_t *topology;
	shape_t shape;
	const whole_node_t *nodes;
	int node_count;

	/* Its own. */
	arena_t *arena;
	ints_t chosen; /* by the last pick */
} node_picker_t;

/*
 * The topology is indexed, or NULL. It and the nodes, whose places in the array
 * are their indexes, must last until node_picker_clear().
 */
void node_picker_init(node_picker_t *picker, const model_t *model,
		      const topology_t *topology, const shape_t *shape,
		      const whole_node_t *nodes, int node_count);
void node_picker_clear(node_picker_t *picker);

#endif
