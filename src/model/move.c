/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "model/model.h"

typedef struct {
	char *names[DEEPEST_TREE];
	int count;
	int known; /* the leading names that exist */
	int unit; /* the last of those */
} path_t;

/* The longest way down to a switch from any root. */
static int depth_of(const topology_t *topology, int unit)
{
	int *depths = xcalloc(topology->unit_count, sizeof(int));
	int depth;

	for (int round = 0; round < DEEPEST_TREE; round++) {
		for (int id = 0; id < topology->unit_count; id++) {
			const ints_t *children = &topology->units[id].children;

			for (int i = 0; i < children->count; i++)
				depths[children->at[i]] =
					MAX(depths[children->at[i]],
					    depths[id] + 1);
		}
	}
	depth = depths[unit];
	xfree(depths);
	return depth;
}

static const char *check_new_switches(const topology_t *topology,
				      const path_t *path, int node)
{
	const ints_t *nodes = &topology->units[path->unit].nodes;

	if (topology->kind != TOPOLOGY_TREE)
		return "there is no such block";
	if (nodes->count > (ints_has(nodes, node) ? 1 : 0))
		return "a leaf with nodes cannot take a child switch";
	if (depth_of(topology, path->unit) + path->count - path->known >
	    DEEPEST_TREE)
		return "the tree would be too deep";
	for (int i = path->known; i < path->count; i++) {
		bool repeated = false;

		for (int j = 0; j < i; j++)
			repeated |= !strcmp(path->names[i], path->names[j]);
		if (repeated ||
		    names_find(&topology->unit_names, path->names[i]) != NONE)
			return "a new switch cannot be above an existing one";
	}
	return NULL;
}

static const char *read_path(const topology_t *topology, char *text, int node,
			     path_t *path)
{
	char *rest = NULL;

	for (char *name = strtok_r(text, ":", &rest); name;
	     name = strtok_r(NULL, ":", &rest)) {
		int unit = names_find(&topology->unit_names, name);

		if (path->count == DEEPEST_TREE)
			return "the tree would be too deep";
		if (unit != NONE && path->known == path->count) {
			path->known++;
			path->unit = unit;
		}
		path->names[path->count++] = name;
	}
	if (path->count && !path->known)
		return "there is no such switch or block";
	if (path->known < path->count)
		return check_new_switches(topology, path, node);
	if (path->count && topology->units[path->unit].children.count)
		return "the switch is not a leaf";
	return NULL;
}

static int create_switches(topology_t *topology, const path_t *path)
{
	arena_t *arena = topology->unit_names.arena;
	int parent = path->unit;

	for (int i = path->known; i < path->count; i++) {
		int child = topology_add_unit(topology, path->names[i],
					      topology->where);
		unit_t *unit = &topology->units[parent];

		topology->units[child].parent = parent;
		ints_push(arena, &unit->children, child);
		unit->children_text =
			unit->children_text ? arena_printf(arena, "%s,%s",
							   unit->children_text,
							   path->names[i])
					    : topology->units[child].name;
		parent = child;
	}
	return parent;
}

static void set_member(topology_t *topology, int id, int node, bool member)
{
	unit_t *unit = &topology->units[id];
	ints_t *nodes = &unit->nodes;
	int kept = 0;

	if (ints_has(nodes, node) == member)
		return;
	if (member) {
		ints_push(topology->unit_names.arena, nodes, node);
		ints_sort(nodes);
	} else {
		for (int i = 0; i < nodes->count; i++) {
			if (nodes->at[i] != node)
				nodes->at[kept++] = nodes->at[i];
		}
		nodes->count = kept;
	}
	unit->nodes_text = NULL;
	topology_touch(topology);
}

const char *topology_move_node(topology_t *topology, int node, const char *path)
{
	char *text = xstrdup(path ? path : "");
	path_t steps = { .unit = NONE };
	const char *fault = read_path(topology, text, node, &steps);

	if (!fault) {
		int target = create_switches(topology, &steps);

		for (int id = 0; id < topology->unit_count; id++)
			set_member(topology, id, node, id == target);
	}
	xfree(text);
	return fault;
}

/* NULL if the topology is not named; the caller xfrees it. */
static char *path_in(const char *places, const char *name)
{
	size_t length = strlen(name);

	for (const char *at = places; *at; at += strspn(at, ",")) {
		size_t size = strcspn(at, ",");

		if (size > length && !strncmp(at, name, length) &&
		    at[length] == ':')
			return xstrndup(at + length + 1, size - length - 1);
		at += size;
	}
	return NULL;
}

void model_move_node(model_t *model, int node, const char *places)
{
	FOR_EACH (topology_t, topology, model->topologies,
		  model->topology_count) {
		char *path = path_in(places, topology->name);

		if (topology->kind == TOPOLOGY_TREE ||
		    topology->kind == TOPOLOGY_BLOCK)
			topology_move_node(topology, node, path);
		xfree(path);
	}
}
