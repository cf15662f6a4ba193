/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_TOPOLOGY_TOPOLOGY_H
#define STRATA_TOPOLOGY_TOPOLOGY_H

#include "compat/ctld/ctld.h"
#include "config/config.h"

/*
 * site.c: The state that the plugins share within one process: the model, and
 * which of Slurm's nodes is which of the model's. Use it only under
 * site_lock(), which is recursive and is taken after any of slurmctld's locks.
 */

typedef struct {
	model_t *model;
	char *reach; /* under enforce, as reach_write() gives it; or NULL */
	int loads; /* of a model */
	bool select_loaded;
	bool submit_loaded;
	bool topology_loaded[TOPOLOGY_FOREIGN]; /* by kind */
} site_t;

extern site_t site;

void site_lock(void);
void site_unlock(void);

/*
 * Reads the files, unless that has been done since site_expire(). In slurmctld
 * an error is fatal if there is no good file or earlier model to keep; other
 * programs go on with an empty one. Returns the model.
 */
model_t *site_load(void);

/* Whether the model comes from anything but the present resources.yaml. */
bool site_avoids_stock_file(void);

/* What slurmctld may tell any user, to be xfreed; elsewhere it is empty. */
snapshot_t site_snapshot(void);

/* Has the next site_load() read the files again; the model stays till then. */
void site_expire(void);

/*
 * A controller's start-up has ended, or has begun. A backup may take over more
 * than once, and must read the files each time; at no other time may it.
 */
void site_end_startup(void);
void site_begin_startup(void);

/* Logs the configuration's warnings, with those that need Slurm's nodes. */
void site_report_warnings(void);

/* Call when Slurm's node table or a topology's members have changed. */
void site_nodes_changed(void);

/* Indexed; a NULL name is the default. NULL if there is none, or it is flat. */
topology_t *site_topology(const char *name);

/* By Slurm's node index: the model's id, or NONE. */
const int *site_node_ids(void);

/* The model's ids for a bitmap, in Slurm's order; xfree the list's array. */
ints_t site_nodes_in(bitstr_t *bitmap);

/* Sets the bits of those of the nodes that Slurm knows. */
void site_set_bits(const ints_t *nodes, bitstr_t *bitmap);
int site_count_bits(const ints_t *nodes, bitstr_t *bitmap);

/* Keeps a bitmap until the nodes next change, or gives the one kept. */
bitstr_t **site_kept_bitmap(const char *key);

/*
 * Slurm's topology interface, free of version differences. name is that of a
 * topology, or NULL for the default. Each function that reads the model takes
 * site_lock() itself. An int is SLURM_SUCCESS or SLURM_ERROR unless it says
 * otherwise, and what a pointer argument receives is Slurm's to free.
 */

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
