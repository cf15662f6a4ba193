/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "model/model.h"

#define IMPLIED_BLOCK_SIZES 5

/* A list that has grown leaves as much behind; and reading one takes time. */
#define ENTRIES_A_LEAF 3
#define READS_AN_ENTRY 8

typedef struct {
	topology_t *topology;
	int *seen_by; /* by leaf: the last switch that listed it, plus one */
	int64_t left; /* entries */
} indexer_t;

int topology_add_unit(topology_t *topology, const char *name, where_t where)
{
	names_t *names = &topology->unit_names;
	int id = names_add(names, name);

	if (id < topology->unit_count)
		return NONE;
	*ARENA_PUSH(names->arena, topology->units, topology->unit_count) =
		(unit_t) { .name = names->at[id],
			   .where = where,
			   .link_speed = 1 };
	return id;
}

/* Spines of a fat tree list the same children, and can share one list. */
static const unit_t *indexed_twin(const topology_t *topology, int id)
{
	const unit_t *unit = &topology->units[id];
	int first = topology->units[unit->children.at[0]].parent;
	const unit_t *twin = &topology->units[first];

	if (first == id || twin->level == NONE ||
	    ints_compare(&twin->children, &unit->children))
		return NULL;
	return twin;
}

static void collect_leaves(indexer_t *indexer, int id)
{
	topology_t *topology = indexer->topology;
	unit_t *unit = &topology->units[id];

	for (int i = 0; i < unit->children.count && indexer->left >= 0; i++) {
		const ints_t *below =
			&topology->units[unit->children.at[i]].leaves;

		for (int j = 0; j < below->count; j++) {
			if (indexer->seen_by[below->at[j]] == id + 1)
				continue;
			indexer->seen_by[below->at[j]] = id + 1;
			ints_push(topology->index, &unit->leaves, below->at[j]);
		}
		indexer->left -= below->count / READS_AN_ENTRY;
	}
	indexer->left -= ENTRIES_A_LEAF * (int64_t) unit->leaves.count;
	ints_sort(&unit->leaves);
}

static void index_unit(indexer_t *indexer, int id)
{
	topology_t *topology = indexer->topology;
	unit_t *unit = &topology->units[id];
	const unit_t *twin;
	int level = 0;

	if (unit->level != NONE)
		return;
	for (int i = 0; i < unit->children.count; i++) {
		int child = unit->children.at[i];

		index_unit(indexer, child);
		level = MAX(level, topology->units[child].level + 1);
	}
	if (!level)
		ints_push(topology->index, &unit->leaves, id);
	else if (unit->children.count == 1)
		unit->leaves = topology->units[unit->children.at[0]].leaves;
	else if ((twin = indexed_twin(topology, id)))
		unit->leaves = twin->leaves;
	else
		collect_leaves(indexer, id);
	unit->level = level;
}

static void find_parents(topology_t *topology)
{
	FOR_EACH (unit_t, unit, topology->units, topology->unit_count) {
		unit->level = unit->parent = NONE;
		unit->leaves = (ints_t) { 0 };
	}
	for (int id = topology->unit_count - 1; id >= 0; id--) {
		const ints_t *children = &topology->units[id].children;

		for (int i = 0; i < children->count; i++)
			topology->units[children->at[i]].parent = id;
	}
}

/* A switch with the same leaves as an earlier or lower one adds no choice. */
static void list_scopes(topology_t *topology)
{
	int *last_on_leaf =
		ARENA_NEW(topology->index, int, topology->unit_count);

	topology->scopes = (ints_t) { 0 };
	for (int level = 0; level <= DEEPEST_TREE; level++) {
		for (int id = 0; id < topology->unit_count; id++) {
			const unit_t *unit = &topology->units[id];
			int *last = &last_on_leaf[unit->leaves.at[0]];

			if (unit->level != level ||
			    (*last &&
			     !ints_compare(&topology->units[*last - 1].leaves,
					   &unit->leaves)))
				continue;
			*last = id + 1;
			ints_push(topology->index, &topology->scopes, id);
		}
	}
}

static void imply_block_sizes(topology_t *topology)
{
	for (int id = 0; id < topology->unit_count && !topology->size_count;
	     id++) {
		int size = topology->units[id].nodes.count;

		for (int i = 0; size && i < IMPLIED_BLOCK_SIZES; i++)
			topology->sizes[topology->size_count++] = size << i;
	}
}

static const ints_t *unit_nodes(const void *topology, int id)
{
	return &((const topology_t *) topology)->units[id].nodes;
}

int64_t topology_index_within(topology_t *topology, int node_count,
			      int64_t most)
{
	indexer_t indexer = { topology, .left = most - node_count };

	if (topology->index)
		return 0;
	topology->index = arena_create();
	indexer.seen_by = ARENA_NEW(topology->index, int, topology->unit_count);
	find_parents(topology);
	for (int id = 0; id < topology->unit_count && indexer.left >= 0; id++)
		index_unit(&indexer, id);
	if (indexer.left < 0) {
		topology_touch(topology);
		return most - indexer.left;
	}
	if (topology->kind == TOPOLOGY_BLOCK)
		imply_block_sizes(topology);
	else
		list_scopes(topology);
	membership_build(&topology->members, topology->index, node_count,
			 topology->unit_count, unit_nodes, topology);
	return most - indexer.left;
}

void topology_index(topology_t *topology, int node_count)
{
	topology_index_within(topology, node_count, INT64_MAX);
	if (topology->fabric)
		topology_index_within(topology->fabric, node_count, INT64_MAX);
}

void topology_touch(topology_t *topology)
{
	arena_destroy(topology->index);
	topology->index = NULL;
}

bool topology_has_members(const topology_t *topology)
{
	for (int id = 0; id < topology->unit_count; id++) {
		if (topology->units[id].nodes.count)
			return true;
	}
	return false;
}

const topology_t *topology_switches(const topology_t *topology)
{
	const topology_t *tree = topology && topology->kind == TOPOLOGY_BLOCK
					 ? topology->fabric
					 : topology;

	return tree && tree->kind == TOPOLOGY_TREE && topology_has_members(tree)
		       ? tree
		       : NULL;
}

static bool has_all(const topology_t *tree, const unit_t *unit,
		    const ints_t *nodes)
{
	for (int i = 0; i < nodes->count; i++) {
		if (!ints_overlap(membership_sets(&tree->members, nodes->at[i]),
				  &unit->leaves))
			return false;
	}
	return true;
}

int topology_lowest_switch(const topology_t *tree, const ints_t *nodes)
{
	for (int i = 0; i < tree->scopes.count; i++) {
		if (has_all(tree, &tree->units[tree->scopes.at[i]], nodes))
			return tree->scopes.at[i];
	}
	return NONE;
}

static void append_nodes(const unit_t *unit, arena_t *arena, ints_t *nodes)
{
	for (int i = 0; i < unit->nodes.count; i++)
		ints_push(arena, nodes, unit->nodes.at[i]);
}

ints_t topology_nodes(const topology_t *topology, int unit, arena_t *arena)
{
	const ints_t *leaves = &topology->units[unit].leaves;
	ints_t nodes = { 0 };

	for (int i = 0; i < leaves->count; i++)
		append_nodes(&topology->units[leaves->at[i]], arena, &nodes);
	ints_to_set(&nodes);
	return nodes;
}

ints_t topology_block_nodes(const topology_t *topology, int first, int count,
			    arena_t *arena)
{
	ints_t nodes = { 0 };

	for (int id = first; id < topology->unit_count && id - first < count;
	     id++)
		append_nodes(&topology->units[id], arena, &nodes);
	ints_sort(&nodes);
	return nodes;
}
