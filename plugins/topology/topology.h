/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Slurm's topology interface, free of version differences. name is that of a
 * topology, or NULL for the default. Each function that reads the model takes
 * site_lock() itself. An int is SLURM_SUCCESS or SLURM_ERROR unless it says
 * otherwise, and what a pointer argument receives is Slurm's to free.
 */
#ifndef STRATA_TOPOLOGY_TOPOLOGY_H
#define STRATA_TOPOLOGY_TOPOLOGY_H

#include "topology/site.h"

/* members.c */
void strata_topology_loaded(topology_kind_t kind);

/* The kind of topology.yaml's default, if that file exists. */
topology_kind_t strata_topology_default_kind(topology_kind_t otherwise);

/* Loads the model. Fatal in slurmctld without Strata's select plugin. */
void strata_topology_build(void);
int strata_topology_get(const char *name, topology_data_t type, uint32_t plugin,
			void *data);

/* Adds the rest of every leaf or base block that has one of the nodes. */
void strata_topology_widen(const char *name, bitstr_t *nodes);

/* The nodes of a switch or block, or NULL. Not the caller's to free. */
bitstr_t *strata_topology_bitmap(const char *name, const char *unit);

/* Ranks Slurm's nodes by leaf or base block, if TopologyParam asks for that. */
bool strata_topology_rank_nodes(const char *name, topology_kind_t by);

/* Sets each node's leaf or base block above the shift; on a fabric, its leaf
 * above and its block below. */
void strata_topology_rank_tasks(const char *name, bitstr_t *nodes, int shift,
				uint32_t *ranks);

uint32_t strata_topology_fragmentation(const char *name, bitstr_t *available);

/* address.c */
int strata_topology_address(const char *name, char *node, char **address,
			    char **pattern);

/* "top:...:leaf" or the base block, or NULL; the caller xfrees it. */
char *strata_topology_path(const char *name, const node_record_t *node);

typedef void (*unit_changed_fn)(void *context, int id, const unit_t *unit,
				const char *nodes);

/* Moves a node to such a path, or out of the topology if it is NULL. */
int strata_topology_move(const char *name, const node_record_t *node,
			 const char *path, unit_changed_fn changed,
			 void *context);

/* route.c */
/* Returns the number of hops, as Slurm's own does. */
int strata_topology_split(hostlist_t *hosts, hostlist_t ***parts, int *count,
			  uint16_t width);

/* topoinfo.c: what scontrol show topology prints, in Slurm's wire formats. */
typedef struct topoinfo topoinfo_t;

/* The caller holds site_lock(), and frees the result. */
topoinfo_t *topoinfo_describe(const topology_t *topology);

/* The nodes of the aggregated block that has this name, or an empty list. */
ints_t topoinfo_aggregate_nodes(const topology_t *topology, const char *name,
				arena_t *arena);

void strata_topoinfo_free(topoinfo_t *rows);
void strata_topoinfo_pack(topology_kind_t kind, const topoinfo_t *rows,
			  buf_t *buffer, uint16_t protocol);
int strata_topoinfo_unpack(topology_kind_t kind, topoinfo_t **rows,
			   buf_t *buffer, uint16_t protocol);
bool strata_topoinfo_have(const topoinfo_t *rows, const char *unit);

/* The rows that have all the nodes and that name, where given; NULL if none. */
char *strata_topoinfo_print(topology_kind_t kind, const topoinfo_t *rows,
			    const char *nodes, const char *unit);

#endif
