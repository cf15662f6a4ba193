/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The controller's end of the channel in compat/order.h: one order to some
 * nodes, and their answers. It is made under Slurm's locks, and put under none.
 */
#ifndef STRATA_CTLD_INQUIRY_H
#define STRATA_CTLD_INQUIRY_H

#include "compat/compat.h"
#include "compat/order.h"
#include "compat/relay.h"

typedef struct {
	uint32_t id;
	time_t start;
	bool is_suspended;
} asked_job_t;

typedef struct {
	int id; /* the model's */
	bool is_reachable;
	asked_job_t *jobs;
	int job_count;

	/* Once it has been put. */
	relay_result_t result; /* RELAY_CONNECTED if the numbers are whole */
	int *numbers;
} asked_node_t;

typedef struct {
	arena_t *arena;
	names_t names;
	asked_node_t *nodes; /* by those */
	relay_route_t route;
	bool wants_reach;
} inquiry_t;

inquiry_t inquiry_create(void);
void inquiry_destroy(inquiry_t *inquiry);

/* Needs the node read lock. */
void inquiry_add_node(inquiry_t *inquiry, const node_record_t *node, int id,
		      bool is_reachable);

/* Sends the order, and reads the answers. */
void inquiry_put(inquiry_t *inquiry);

/* In place of that: a node's result is RELAY_ABSENT if it has news. */
void inquiry_look_for_news(inquiry_t *inquiry);

#endif
