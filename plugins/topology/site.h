/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The state that the plugins share within one process: the model, and which of
 * Slurm's nodes is which of the model's. Use it only under site_lock(), which
 * is recursive and is taken after any of slurmctld's locks.
 */
#ifndef STRATA_TOPOLOGY_SITE_H
#define STRATA_TOPOLOGY_SITE_H

#include "compat/compat.h"
#include "config/snapshot.h"
#include "model/topology.h"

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

/* Whether the model comes from something other than the present resources.yaml.
 */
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

#endif
