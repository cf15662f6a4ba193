/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sends a message through each node's slurmd to a socket in its spool. */
#ifndef STRATA_COMPAT_RELAY_H
#define STRATA_COMPAT_RELAY_H

#include "util/names.h"

typedef enum {
	RELAY_SILENT, /* slurmd gave no answer */
	RELAY_ABSENT, /* nothing listens under that name */
	RELAY_CONNECTED,
} relay_result_t;

/* What Slurm needs to reach some nodes. */
typedef struct {
	uint16_t protocol; /* the oldest among them, or 0 */
	uint16_t flags;
} relay_route_t;

/* Needs the node read lock. The node is a node_record_t. */
void relay_route_add(relay_route_t *route, const void *node);

/*
 * Sends to the chosen ones of the names, and sets their results. The text may
 * be NULL. It blocks for the slowest node, and takes the node lock on the way:
 * hold no lock.
 */
void relay_send(relay_route_t route, const names_t *names, const ints_t *chosen,
		const char *socket, const char *text, relay_result_t *results);

#endif
