/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CONFIG_RESOURCES_RESOURCES_H
#define STRATA_CONFIG_RESOURCES_RESOURCES_H

#include "config/parse/parse.h"

/* amounts.c: Amounts in a resource's unit. Each call reports any fault. */

/* A whole number up to most; least is 0, or -1 where that has a meaning. */
bool amounts_read(reader_t *reader, const resource_t *resource,
		  const item_t *item, const char *key, int64_t least,
		  int64_t most, int64_t *value);

/* One that may have decimals, in parts of EXACT_ONE; 0 if it is not given. */
int64_t amounts_read_exact(reader_t *reader, const resource_t *resource,
			   const item_t *item, const char *key);

/* The value of the key unit, in the model's memory; or NULL. */
const char *amounts_read_unit(reader_t *reader, const item_t *item);

/* hardware_keys.c: The keys meter and enforce. */

/* Either item may be NULL. The resource has its rates and minimum. */
void hardware_keys_read(reader_t *reader, resource_t *resource,
			const item_t *meter, const item_t *enforce);

/* throttle_key.c: The key throttle. */

/* The item may be NULL. The resource's enforce has been read. */
void throttle_key_read(reader_t *reader, const resource_t *resource,
		       const item_t *item);

/* layers.c: Turns a resource's layers as written into the model's. */

typedef struct {
	layer_t layer; /* its name is NULL if none was given */
	const char *set_name; /* if its nodes are just ALL or a NodeSet */
	const char *parent_name;
	bool lists_nodes;
	int depth; /* below the top of its parent_name chain */
	const char *nodes_text;
} layer_draft_t;

/* Orders, names, nests and indexes a resource's layers, after earlier ones. */
void layers_build(reader_t *reader, resource_t *resource, layer_draft_t *drafts,
		  int count);

/* Checks the layers against the block topology that the resource names. */
void layers_match_topology(reader_t *reader, const resource_t *resource,
			   const char *name, where_t where);

/* layers_read.c: Reads a resource's layers as they are written. */

/* list is the value of the key layers, or NULL. */
void layers_read(reader_t *reader, resource_t *resource, const item_t *list,
		 bool disabled);

/* Reads a {name, value} entry, and returns its name or NULL. */
const item_t *layers_read_entry(reader_t *reader, const resource_t *resource,
				const item_t *item, const char *what,
				int64_t most, int64_t *value);

/* rates.c: A resource's rates, and what they add to the layers. */

/* list is the value of the key rates, or NULL. */
void rates_read(reader_t *reader, resource_t *resource, const item_t *list);

/* Once all resources have their rates, leaders and layers. */
void rates_finish(reader_t *reader);

#endif
