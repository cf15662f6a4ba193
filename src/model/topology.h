/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Indexing and querying the switches or blocks of one topology. */
#ifndef STRATA_MODEL_TOPOLOGY_H
#define STRATA_MODEL_TOPOLOGY_H

#include "model/model.h"

#define DEEPEST_TREE 32

/* Returns the new unit's index, or NONE if the name is taken. */
int topology_add_unit(topology_t *topology, const char *name, where_t where);

/*
 * Derives levels, leaves and membership, of its fabric too. The switches must
 * form no cycle and be at most DEEPEST_TREE deep. Does nothing if the index is
 * current.
 */
void topology_index(topology_t *topology, int node_count);

/* The same, if that takes at most so many entries. Returns how many, or more.
 */
int64_t topology_index_within(topology_t *topology, int node_count,
			      int64_t most);

/* Marks the index as out of date, after an edit. */
void topology_touch(topology_t *topology);

/* Whether any node is in a leaf or base block. */
bool topology_has_members(const topology_t *topology);

/* The tree itself, or the blocks' fabric; NULL if no switch has a node. Takes
 * NULL. */
const topology_t *topology_switches(const topology_t *topology);

/* The first of the lowest switches that have all the nodes, or NONE. */
int topology_lowest_switch(const topology_t *tree, const ints_t *nodes);

/* The nodes at or below a unit, as a set. */
ints_t topology_nodes(const topology_t *topology, int unit, arena_t *arena);

/* The same for base blocks first..first+count-1. */
ints_t topology_block_nodes(const topology_t *topology, int first, int count,
			    arena_t *arena);

/* The number of base blocks in a block of sizes[level]. */
static inline int topology_span(const topology_t *topology, int level)
{
	return topology->sizes[level] / topology->sizes[0];
}

#endif
