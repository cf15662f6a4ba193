/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A YAML file as a tree with line numbers, and checked access to it. */
#ifndef STRATA_CONFIG_DOCUMENT_H
#define STRATA_CONFIG_DOCUMENT_H

#include "config/reader.h"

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

#endif
