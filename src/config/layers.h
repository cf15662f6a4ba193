/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns a resource's layers as written into the model's. */
#ifndef STRATA_CONFIG_LAYERS_H
#define STRATA_CONFIG_LAYERS_H

#include "config/reader.h"

typedef struct {
	layer_t layer; /* its name is NULL if none was given */
	const char *set_name; /* if its nodes are written as just ALL or a
				 NodeSet */
	const char *parent_name;
	bool lists_nodes;
	int depth; /* below the top of its parent_name chain */
	const char *nodes_text;
} layer_draft_t;

/*
 * Orders, names, nests and indexes a resource's layers, after all earlier ones.
 */
void layers_build(reader_t *reader, resource_t *resource, layer_draft_t *drafts,
		  int count);

/* Checks the layers against the block topology that the resource names. */
void layers_match_topology(reader_t *reader, const resource_t *resource,
			   const char *name, where_t where);

#endif
