/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the readers of the three files share. Private to config/. */
#ifndef STRATA_CONFIG_READER_H
#define STRATA_CONFIG_READER_H

#include "config/config.h"

/* Limits on one configuration, all its files together. */
#define MOST_BYTES (32 << 20)
#define MOST_NAMES 4000000
#define MOST_NODES 1000000
#define MOST_UNITS 65535
#define MOST_LAYERS 60000
#define MOST_INDEXED 100000000 /* entries, of some 4 bytes each */

typedef struct {
	model_t *model;
	diags_t *diags;
	arena_t *scratch;
	const slurm_names_t *slurm_names; /* or NULL */
	sources_t *sources; /* or NULL */
	const char *
		all_nodes; /* what ALL stands for with no slurm.conf, or NULL */
	bool lacks_all; /* that was needed */
	int64_t names_left;
	int64_t bytes_left;
	int64_t indexed_left;
	int defaults;
	where_t alias; /* the first in a YAML file */
	bool any_topology_name; /* topology.conf has the only topology */
	bool topology_unknown; /* so references to one cannot be checked */
} reader_t;

/* A reader with a new model. Closing frees both, unless model is NULL. */
reader_t reader_open(diags_t *diags);
void reader_close(reader_t *reader);

/*
 * A file's text with Unix line ends and no byte-order mark, in scratch memory.
 * A failure is reported at the place that asked for the file, and gives NULL.
 */
char *reader_text(reader_t *reader, const char *path, where_t asked);

/* The paths that match a pattern, sorted, in the model's memory. Returns how
 * many. */
int reader_glob(reader_t *reader, const char *pattern, const char ***paths);

/* Spends so many entries. Returns false, and reports it once, if there are
 * none. */
bool reader_may_index(reader_t *reader, int64_t entries, where_t where);

/* Appends a hostlist's names to ids. Returns false after reporting a fault. */
bool reader_names(reader_t *reader, const char *expression, where_t where,
		  names_t *names, ints_t *ids);

/* The same for the model's nodes, each of which may go by its NodeHostname. */
bool reader_nodes(reader_t *reader, const char *expression, where_t where,
		  ints_t *ids);

/* The same, where a name may also be ALL or a NodeSet. */
void reader_nodes_or_sets(reader_t *reader, const char *expression,
			  where_t where, ints_t *ids);
bool reader_is_set(const reader_t *reader, const char *name);

/* Reads a whole number from least to most, or reports why it is not one. */
bool reader_number(reader_t *reader, const char *key, const char *text,
		   where_t where, int64_t least, int64_t most, int64_t *value);

void read_topology_conf(reader_t *reader, const char *path, conf_use_t use);
void read_topology_yaml(reader_t *reader, const char *path);
void read_resources(reader_t *reader, const char *path);

#endif
