/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "config/topology/topology.h"

#define LONGEST_SWITCH_NAME 64
#define LARGEST_BLOCK (1 << 24)

topology_t *build_topology(reader_t *reader, const char *name,
			   topology_kind_t kind, where_t where)
{
	model_t *model = reader->model;
	topology_t *topology = ARENA_PUSH(model->arena, model->topologies,
					  model->topology_count);

	topology->name = arena_strdup(model->arena, name);
	topology->kind = kind;
	topology->where = where;
	topology->unit_names.arena = model->arena;
	return topology;
}

static const char *noun(const topology_t *topology)
{
	return topology->kind == TOPOLOGY_TREE ? "switch" : "block";
}

static bool check_name(reader_t *reader, const topology_t *topology,
		       const unit_text_t *text)
{
	bool plain = *text->name;

	for (const char *c = text->name; *c; c++)
		plain &= isgraph((unsigned char) *c) && !strchr(",[]\"'=", *c);
	if (!plain) {
		diag_error(
			reader->diags, text->where,
			"\"%.80s\" is not a %s name; give one name, with no blank, comma or bracket",
			text->name, noun(topology));
		return false;
	}
	if (topology->unit_count == MOST_UNITS) {
		diag_error(reader->diags, text->where,
			   "this %s is beyond the limit of %d; use fewer",
			   noun(topology), MOST_UNITS);
		return false;
	}
	if (topology->kind == TOPOLOGY_TREE &&
	    strlen(text->name) > LONGEST_SWITCH_NAME)
		diag_error(
			reader->diags, text->where,
			"switch name %.80s is longer than %d characters; shorten it",
			text->name, LONGEST_SWITCH_NAME);
	return true;
}

/* Slurm shows these lists as written, and its clients parse them. */
static const char *keep_text(reader_t *reader, const char *text)
{
	char *copy, *end;

	if (!text || !*text)
		return NULL;
	copy = end = arena_strdup(reader->model->arena, text);
	for (; *text; text++) {
		if (!isspace((unsigned char) *text))
			*end++ = *text;
		else if (end > copy && !strchr(",[-", end[-1]) && text[1] &&
			 !strchr(",]- \t\n", text[1]))
			*end++ = ',';
	}
	*end = '\0';
	return copy;
}

void build_unit(reader_t *reader, topology_t *topology, const unit_text_t *text)
{
	int64_t speed;
	unit_t *unit;
	int id;

	if (!check_name(reader, topology, text))
		return;
	id = topology_add_unit(topology, text->name, text->where);
	if (id == NONE) {
		id = names_find(&topology->unit_names, text->name);
		diag_error(
			reader->diags, text->where,
			"%s %s is already defined on line %d; merge the two or rename one",
			noun(topology), text->name,
			topology->units[id].where.line);
		return;
	}
	unit = &topology->units[id];
	unit->nodes_text = keep_text(reader, text->nodes);
	unit->children_text = keep_text(reader, text->children);
	if (unit->nodes_text && unit->children_text)
		diag_error(
			reader->diags, text->where,
			"switch %s has both nodes and child switches; move its nodes to a leaf of their own",
			unit->name);
	if (text->nodes)
		reader_nodes(reader, text->nodes, text->where, &unit->nodes);
	ints_to_set(&unit->nodes);
	if (text->link_speed &&
	    reader_number(reader, "LinkSpeed", text->link_speed, text->where, 0,
			  UINT32_MAX, &speed))
		unit->link_speed = (uint32_t) speed;
}

static bool add_block_size(reader_t *reader, topology_t *topology,
			   const char *text, where_t where)
{
	int count = topology->size_count;
	int before = count ? topology->sizes[count - 1] : 0;
	int64_t size, factor;

	if (!reader_number(reader, "a block size", text, where, 1,
			   LARGEST_BLOCK - 1, &size))
		return false;
	factor = before ? size / before : 0;
	if (before &&
	    (size % before || factor < 2 || (factor & (factor - 1)))) {
		diag_error(
			reader->diags, where,
			"block size %" PRId64
			" is not a power of two times the one before; after %d use %d, %d, %d and so on",
			size, before, 2 * before, 4 * before, 8 * before);
		return false;
	}
	topology->sizes[topology->size_count++] = (int) size;
	return true;
}

void build_block_sizes(reader_t *reader, topology_t *topology,
		       const char *sizes, where_t where)
{
	char *rest = NULL;

	if (topology->size_count) {
		diag_error(reader->diags, where,
			   "the block sizes are given twice; keep one list");
		return;
	}
	for (char *size = strtok_r(arena_strdup(reader->scratch, sizes), ", \t",
				   &rest);
	     size && add_block_size(reader, topology, size, where);
	     size = strtok_r(NULL, ", \t", &rest))
		;
}

static void resolve_children(reader_t *reader, topology_t *topology,
			     unit_t *unit)
{
	const names_t *known = &topology->unit_names;
	names_t written = { .arena = reader->scratch };
	ints_t ids = { 0 };

	if (!unit->children_text || !reader_names(reader, unit->children_text,
						  unit->where, &written, &ids))
		return;
	for (int i = 0; i < written.count; i++) {
		int child = names_find(known, written.at[i]);

		if (child != NONE)
			ints_push(known->arena, &unit->children, child);
		else
			diag_error(
				reader->diags, unit->where,
				"switch %s lists %s, which is not defined; define it or take it off the list",
				unit->name, written.at[i]);
	}
}

typedef struct {
	reader_t *reader;
	const topology_t *topology;
	int *height; /* plus one; 0 unvisited, NONE on the path */
	int path[DEEPEST_TREE + 1];
	bool sound;
} walk_t;

static void report_cycle(walk_t *walk, int depth, int id)
{
	const unit_t *units = walk->topology->units;
	const char *names = units[id].name;

	for (int i = depth; i >= 0; i--) {
		names = arena_printf(walk->reader->scratch, "%s -> %s",
				     units[walk->path[i]].name, names);
		if (walk->path[i] == id)
			break;
	}
	diag_error(
		walk->reader->diags, units[walk->path[depth]].where,
		"the switches form a cycle, %s; list each link only from the upper switch",
		names);
}

static void walk_switch(walk_t *walk, int id, int depth)
{
	const unit_t *unit = &walk->topology->units[id];
	int height = 1;

	walk->path[depth] = id;
	walk->height[id] = NONE;
	for (int i = 0; i < unit->children.count; i++) {
		int child = unit->children.at[i];

		if (walk->height[child] == NONE && walk->sound)
			report_cycle(walk, depth, child);
		else if (!walk->height[child] && depth < DEEPEST_TREE)
			walk_switch(walk, child, depth + 1);
		walk->sound &= walk->height[child] != NONE;
		height = MAX(height, walk->height[child]
					     ? walk->height[child] + 1
					     : DEEPEST_TREE + 2);
	}
	walk->height[id] = height;
}

static bool check_tree(reader_t *reader, topology_t *topology)
{
	walk_t walk = { .reader = reader, .topology = topology, .sound = true };

	walk.height = ARENA_NEW(reader->scratch, int, topology->unit_count);
	for (int id = 0; id < topology->unit_count; id++)
		resolve_children(reader, topology, &topology->units[id]);
	for (int id = 0; id < topology->unit_count; id++) {
		if (!walk.height[id])
			walk_switch(&walk, id, 0);
		if (walk.sound && walk.height[id] > DEEPEST_TREE + 1) {
			diag_error(
				reader->diags, topology->units[id].where,
				"switch %s is more than %d levels above a leaf; check the Switches lists",
				topology->units[id].name, DEEPEST_TREE);
			return false;
		}
	}
	return walk.sound;
}

static void check_block(reader_t *reader, const topology_t *topology, int id)
{
	const unit_t *block = &topology->units[id];
	ints_t shared = { 0 };
	int other = NONE;

	for (int i = 0; i < block->nodes.count; i++) {
		int node = block->nodes.at[i];
		int first = membership_sets(&topology->members, node)->at[0];

		if (first != id && (other == NONE || first == other)) {
			other = first;
			ints_push(reader->scratch, &shared, node);
		}
	}
	if (other != NONE)
		diag_error(
			reader->diags, block->where,
			"blocks %s and %s both have %s; keep each node in one block",
			topology->units[other].name, block->name,
			diag_hosts(reader->diags, &reader->model->nodes,
				   &shared));
	if (block->nodes.count && block->nodes.count < topology->sizes[0])
		diag_warning(
			reader->diags, block->where,
			"block %s has %d nodes, fewer than the planning size of %d; add nodes or lower the first size",
			block->name, block->nodes.count, topology->sizes[0]);
}

void build_finish(reader_t *reader, topology_t *topology)
{
	bool is_block = topology->kind == TOPOLOGY_BLOCK;
	bool is_tree = topology->kind == TOPOLOGY_TREE;

	if (is_tree && !check_tree(reader, topology))
		return;
	if (!reader_may_index(reader,
			      topology_index_within(topology,
						    reader->model->nodes.count,
						    reader->indexed_left),
			      topology->where))
		return;
	for (int id = 0; is_block && id < topology->unit_count; id++)
		check_block(reader, topology, id);
	if ((is_tree || is_block) && !reader->diags->errors &&
	    !topology_has_members(topology))
		diag_warning(
			reader->diags, topology->where,
			"no %s has any node, so jobs are placed without a topology; add some, unless they join later",
			noun(topology));
}

static void check_fabric(reader_t *reader, const topology_t *blocks,
			 where_t where)
{
	ints_t lacking = { 0 };

	for (int node = 0; node < reader->model->nodes.count; node++) {
		if (membership_class(&blocks->members, node) &&
		    !membership_class(&blocks->fabric->members, node))
			ints_push(reader->scratch, &lacking, node);
	}
	if (lacking.count)
		diag_warning(
			reader->diags, where,
			"no switch of fabric %s has %s; add them, or only one-node jobs can use them",
			blocks->fabric->name,
			diag_hosts(reader->diags, &reader->model->nodes,
				   &lacking));
}

void build_fabric(reader_t *reader, topology_t *blocks, const char *name,
		  where_t where)
{
	topology_t *tree = model_topology(reader->model, name);

	if (!tree || tree->kind != TOPOLOGY_TREE) {
		diag_error(
			reader->diags, where,
			"fabric %.80s is %s; name a tree topology of this file",
			name, tree ? "not a tree" : "not defined");
		return;
	}
	blocks->fabric = tree;
	if (blocks->index && tree->index && topology_has_members(tree))
		check_fabric(reader, blocks, where);
}
