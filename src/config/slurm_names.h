/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The names in slurm.conf that the other files may use, besides nodes'. */
#ifndef STRATA_CONFIG_SLURM_NAMES_H
#define STRATA_CONFIG_SLURM_NAMES_H

#include "util/names.h"

typedef struct {
	names_t nodesets;
	names_t hostnames; /* each NodeHostname that is not its node's name */
	ints_t node_of; /* by hostname: the first such node, in nodes */
	names_t nodes; /* those that have such a hostname */
	names_t gres; /* name, and name:type */
} slurm_names_t;

/* All its memory is the arena's. */
slurm_names_t slurm_names_create(arena_t *arena);

/* Adds a NodeName line's two hostlists. One that is at fault adds nothing. */
void slurm_names_add_nodes(slurm_names_t *names, const char *nodes,
			   const char *hostnames);

/* The node is one of nodes. A hostname keeps its first. */
void slurm_names_add_hostname(slurm_names_t *names, const char *hostname,
			      int node);

/* Adds those of GresTypes, or of a node's Gres=. The text may be NULL. */
void slurm_names_add_gres(slurm_names_t *names, const char *text);

/* The name of the node that has this hostname; otherwise the name itself. */
const char *slurm_names_node(const slurm_names_t *names, const char *name);

#endif
