/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Some of the nodes that backfill has reserved in one cycle, over time. It may
 * lack any reservation, and so bounds a start only from below. Private.
 */
#ifndef STRATA_SCHED_NODE_SPACE_H
#define STRATA_SCHED_NODE_SPACE_H
#include "util/arena.h"

typedef struct node_space node_space_t;

/* For node indexes below node_count. Destroying NULL does nothing. */
node_space_t *node_space_create(int node_count);
void node_space_destroy(node_space_t *space);

/* A bit for each of the nodes; the caller xfrees them. */
uint64_t *node_space_words(const node_space_t *space, const ints_t *nodes);

/* Reserves the nodes for start..end-1. */
void node_space_add(node_space_t *space, const ints_t *nodes, time_t start,
		    time_t end);

typedef struct {
	const uint64_t *usable; /* the nodes that the job could have */
	const time_t *free_at; /* by index */
	int count; /* that it needs */
	time_t duration;
} space_need_t;

/* A time from start on, before which too few nodes stay free; 0 if that lasts.
 */
time_t node_space_not_before(const node_space_t *space,
			     const space_need_t *need, time_t start);

#endif
