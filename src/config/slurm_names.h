/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The names in slurm.conf that the other files may use, besides nodes'. */
#ifndef STRATA_CONFIG_SLURM_NAMES_H
#define STRATA_CONFIG_SLURM_NAMES_H

#include "util/names.h"

#define ALL_NODES "ALL"

typedef struct {
	const char *nodes;
	const char *features; /* or NULL */
} named_line_t;

typedef struct {
	named_line_t *lines; /* of NodeName; a snapshot has none */
	int line_count;
	names_t nodesets; /* and ALL */
	const char **
		set_nodes; /* by those: a hostlist; NULL if it cannot be told */
	names_t hostnames; /* each NodeHostname that is not its node's name */
	ints_t node_of; /* by hostname: the first such node, in nodes */
	names_t nodes; /* those that have such a hostname */
	names_t gres; /* name, and name:type */
} slurm_names_t;

/* All its memory is the arena's. */
slurm_names_t slurm_names_create(arena_t *arena);

/* Adds a NodeName line's two hostlists. One that is at fault adds nothing. */
void slurm_names_add_nodes(slurm_names_t *names, const char *nodes,
			   const char *hostnames, const char *features);

/* After all the nodes: adds ALL, or a NodeSet of a hostlist, a feature or both.
 */
void slurm_names_add_all(slurm_names_t *names);
void slurm_names_add_set(slurm_names_t *names, const char *name,
			 const char *nodes, const char *feature);

/* The same, for a set that has been worked out. */
void slurm_names_put_set(slurm_names_t *names, const char *name,
			 const char *nodes);

/* The id of the set that has this name, or NONE. */
int slurm_names_find_set(const slurm_names_t *names, const char *name);

/* The node is one of nodes. A hostname keeps its first. */
void slurm_names_add_hostname(slurm_names_t *names, const char *hostname,
			      int node);

/* Adds those of GresTypes, or of a node's Gres=. The text may be NULL. */
void slurm_names_add_gres(slurm_names_t *names, const char *text);

/* The name of the node that has this hostname; otherwise the name itself. */
const char *slurm_names_node(const slurm_names_t *names, const char *name);

#endif
