/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The whole-node selector, on nodes that are down or come free at a time. */
#ifndef TIMED_NODES_H
#define TIMED_NODES_H

#include "sched/select/select.h"

typedef struct {
	int id;
	time_t free_at; /* 0 if it is idle */
	bool is_down;
	bool is_hidden; /* from NODES_OFFERED */
} timed_node_t;

typedef struct {
	selector_t selector;
	whole_node_selector_t whole;
	const timed_node_t *nodes;
	ints_t chosen;
} timed_selector_t;

/* The nodes must last until it is cleared, and may change meanwhile. */
void timed_selector_init(timed_selector_t *selector, const model_t *model,
			 const topology_t *topology, const shape_t *shape,
			 const timed_node_t *nodes, int count);
void timed_selector_clear(timed_selector_t *selector);

#endif
