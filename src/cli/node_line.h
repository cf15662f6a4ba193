/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A node's hardware, as a NodeName line has it. */
#ifndef STRATA_CLI_NODE_LINE_H
#define STRATA_CLI_NODE_LINE_H

#include "config/keyvalue.h"

/* What is not known is 0 or NULL. */
typedef struct {
	int cpus;
	int boards;
	int sockets; /* once settled, of all boards */
	int cores; /* of a socket */
	int threads;
	const char *gres;
	int sockets_a_board;
	int spare_cores; /* that jobs cannot have */
	const char *features;
} node_line_t;

/* Sets what the statement gives; the text is copied into the arena. */
void node_line_read(arena_t *arena, const statement_t *statement,
		    node_line_t *line);

/* Fills in the rest as Slurm does. */
void node_line_settle(node_line_t *line);

#endif
