/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CONFIG_PARSE_PARSE_H
#define STRATA_CONFIG_PARSE_PARSE_H

#include "config/config.h"

/* reader.c: What the readers of the three files share. */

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
	const char *all_nodes; /* ALL, if there is no slurm.conf; or NULL */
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

/* The sorted matches of a pattern, in the model's memory. Returns how many. */
int reader_glob(reader_t *reader, const char *pattern, const char ***paths);

/* Spends so many entries. If there are none: reports it once, and is false. */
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

/* yaml_tree.c: A YAML file as a tree with line numbers. */

typedef enum {
	ITEM_NULL,
	ITEM_SCALAR,
	ITEM_LIST,
	ITEM_MAP,
} item_kind_t;

typedef struct item {
	item_kind_t kind;
	where_t where;
	const char *text; /* of a scalar */
	const struct item **at; /* a list's items; a map's key, value, key... */
	int count;
	int64_t size; /* with aliases expanded */
} item_t;

/* Returns NULL after reporting a fault. An empty file is an ITEM_NULL. */
const item_t *document_read(reader_t *reader, const char *path);

/*
 * The functions below report what is wrong and then return false or NULL.
 * Those that read one value do so quietly for a NULL item: a key not given.
 */

/*
 * Sets values[i] to the value of keys[i], or NULL. Merge keys are followed;
 * unknown and repeated keys are reported. Fails only if item is not a map.
 */
bool item_fields(reader_t *reader, const item_t *item, const char *what,
		 const char *const *keys, int count, const item_t **values);

/* Reports a key that the map must have and lacks. */
void item_require(reader_t *reader, const item_t *map, const char *what,
		  const char *key, const item_t *value);

/* The number of items in a list; null counts as an empty one. */
int item_length(reader_t *reader, const item_t *item, const char *key);

const char *item_text(reader_t *reader, const item_t *item, const char *key);
bool item_flag(reader_t *reader, const item_t *item, const char *key);
bool item_number(reader_t *reader, const item_t *item, const char *key,
		 int64_t least, int64_t most, int64_t *value);

/* A scalar, or a list of them joined with commas. */
const char *item_joined(reader_t *reader, const item_t *item, const char *key);

/* One that can stand in Slurm's licence strings, which have no quoting. */
const char *item_name(reader_t *reader, const item_t *item, const char *key);

/* keyvalue.c: Slurm's Key=Value files, with continuations and Include. */

typedef struct {
	const char *key;
	const char *value; /* NULL for a word with no = */
} pair_t;

typedef struct {
	where_t where;
	pair_t *pairs; /* at least one */
	int count;
} statement_t;

typedef void (*statement_fn)(void *context, const statement_t *statement);

/* Calls each for every line that has content. False if the file is unread. */
bool keyvalue_read(reader_t *reader, const char *path, statement_fn each,
		   void *context);

/* The same, passing over any fault. */
void keyvalue_skim(const char *path, statement_fn each, void *context);

#endif
