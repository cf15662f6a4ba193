/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/show/show.h"

static outline_row_t *add_row(const view_t *view, section_t *section,
			      const char *name, int depth, ints_t nodes)
{
	outline_row_t *row =
		ARENA_PUSH(view->arena, section->rows, section->count);

	*row = (outline_row_t) { plain(view->arena, name), depth,
				 .nodes = nodes, .capacity = nodes.count };
	if (section->count > 1 && row[-1].depth < depth)
		row[-1].has_children = true;
	for (int i = 0; i < nodes.count; i++) {
		row->used += view->nodes[nodes.at[i]].busy;
		row->down += view->nodes[nodes.at[i]].is_out;
	}
	if (view->nodes_hidden)
		row->used = NONE;
	return row;
}

/* A tree, and the base blocks that stand under its switches. */
typedef struct {
	const topology_t *tree;
	const topology_t *blocks;
	ints_t *homes; /* by switch, then those under none; or NULL */
} hanging_t;

static void add_base_blocks(const view_t *view, section_t *section,
			    const hanging_t *hanging, int home, int depth)
{
	for (int i = 0; hanging->homes && i < hanging->homes[home].count; i++) {
		const unit_t *block =
			&hanging->blocks->units[hanging->homes[home].at[i]];

		add_row(view, section, block->name, depth, block->nodes)
			->is_block = true;
	}
}

/* A switch with several parents stands under the first. */
static void add_switch(const view_t *view, section_t *section,
		       const hanging_t *hanging, int index, int depth)
{
	const topology_t *tree = hanging->tree;
	const unit_t *unit = &tree->units[index];

	add_row(view, section, unit->name, depth,
		topology_nodes(tree, index, view->arena));
	add_base_blocks(view, section, hanging, index, depth + 1);
	for (int i = 0; i < unit->children.count; i++) {
		if (tree->units[unit->children.at[i]].parent == index)
			add_switch(view, section, hanging, unit->children.at[i],
				   depth + 1);
	}
}

/* Each base block stands under the lowest switch that has all its nodes. */
static void add_tree(const view_t *view, section_t *section,
		     const topology_t *tree, const topology_t *blocks)
{
	hanging_t hanging = { tree, blocks,
			      blocks ? ARENA_NEW(view->arena, ints_t,
						 tree->unit_count + 1)
				     : NULL };

	for (int i = 0; blocks && i < blocks->unit_count; i++) {
		const ints_t *nodes = &blocks->units[i].nodes;
		int home = nodes->count ? topology_lowest_switch(tree, nodes)
					: NONE;

		ints_push(
			view->arena,
			&hanging.homes[home == NONE ? tree->unit_count : home],
			i);
	}
	for (int i = 0; i < tree->unit_count; i++) {
		if (tree->units[i].parent == NONE)
			add_switch(view, section, &hanging, i, 0);
	}
	add_base_blocks(view, section, &hanging, tree->unit_count, 0);
}

/* The blocks of a level that lie in base blocks first..end-1. */
static void add_blocks(const view_t *view, section_t *section,
		       const topology_t *blocks, int level, int first, int end,
		       int depth)
{
	int span = level ? topology_span(blocks, level) : 1;

	for (int at = first; at < end; at += span) {
		int count = MIN(span, end - at);
		const char *name = blocks->units[at].name;

		/* On a fabric, the base blocks stand under their switches. */
		if (blocks->fabric && count == 1)
			return;
		if (level && count == 1) {
			add_blocks(view, section, blocks, 0, at, end, depth);
			return;
		}
		if (level)
			name = arena_printf(view->arena, "%s..%s", name,
					    blocks->units[at + count - 1].name);
		add_row(view, section, name, depth,
			topology_block_nodes(blocks, at, count, view->arena))
			->is_block = true;
		if (level)
			add_blocks(view, section, blocks, level - 1, at,
				   at + count, depth + 1);
	}
}

static section_t topology_section(const view_t *view,
				  const topology_t *topology)
{
	bool is_tree = topology->kind == TOPOLOGY_TREE;
	section_t section = { plain(view->arena, topology->name),
			      is_tree ? "tree" : "block", .unmetered = NONE };

	if (topology->fabric)
		section.fabric = plain(view->arena, topology->fabric->name);
	if (is_tree)
		add_tree(view, &section, topology, NULL);
	else if (topology->fabric)
		add_tree(view, &section, topology->fabric, topology);
	if (!is_tree)
		add_blocks(view, &section, topology,
			   MAX(topology->size_count - 1, 0), 0,
			   topology->unit_count, 0);
	if (!is_tree && !view->nodes_hidden)
		section.level_count =
			block_levels(view, topology, &section.levels);
	return section;
}

/* A limit below base and idle shows only in the list. */
static gross_t gross_of(const view_t *view, int id)
{
	const layer_t *layer = &view->model->layers[id];
	const layer_use_t *usage = &view->layers[id];
	int64_t fixed = layer->base + layer->idle;
	gross_t gross = { fixed + usage->used, NONE,
			  usage->capacity < layer->capacity
				  ? fixed + usage->capacity
				  : layer->count };

	for (int i = 0; i < view->limit_count; i++) {
		if (view->limits[i].layer == id &&
		    limit_is_in_force(&view->limits[i], time(NULL)))
			gross.limit = MIN(gross.limit, view->limits[i].count);
	}
	if (view->limits_hidden)
		gross.limit = NONE;
	if (usage->measured == NONE)
		return gross;
	gross.charged = view->jobs_hidden
				? NONE
				: fixed + usage->awake + usage->charged;
	gross.measured = layer->base + usage->measured;
	return gross;
}

static void add_layer(const view_t *view, section_t *section, int id, int depth)
{
	const layer_t *layer = &view->model->layers[id];
	outline_row_t *row =
		add_row(view, section, layer->name, depth, layer->nodes);

	row->layer = layer;
	row->unit = view->model->resources[layer->resource].unit;
	row->usage = &view->layers[id];
	row->capacity = row->usage->capacity;
	row->used = row->usage->used;
	/* Jobs that are hidden may all be inside the reservations. */
	row->unspent = view->jobs_hidden
			       ? MAX(row->usage->reserved - row->used, 0)
			       : row->usage->unspent;
	row->over = MAX(row->used + row->unspent - row->capacity, 0);
	row->gross = gross_of(view, id);
}

/*
 * inside lists the layers directly in each layer, and last the outermost.
 * Layers may nest too deep for recursion, so a stack has those left at each
 * depth.
 */
static void add_layers(const view_t *view, section_t *section,
		       const ints_t *inside)
{
	const resource_t *resource = section->resource;
	ints_t *left = ARENA_NEW(view->arena, ints_t, resource->count + 1);

	left[0] = inside[resource->count];
	for (int depth = 0; depth >= 0;) {
		int id;

		if (!left[depth].count) {
			depth--;
			continue;
		}
		left[depth].count--;
		id = *left[depth].at++;
		add_layer(view, section, id, depth);
		left[++depth] = inside[id - resource->first];
	}
}

static section_t resource_section(const view_t *view,
				  const resource_t *resource)
{
	section_t section = {
		resource->name,
		arena_printf(view->arena, "MODE_%d", resource->mode), resource
	};
	ints_t *inside = ARENA_NEW(view->arena, ints_t, resource->count + 1);

	section.unmetered = view->live && resource - view->model->resources ==
						    view->model->meter.resource
				    ? view->unmetered
				    : NONE;
	for (int i = 0; i < resource->count; i++) {
		int parent = view->model->layers[resource->first + i].parent;

		ints_push(view->arena,
			  &inside[parent == NONE ? resource->count
						 : parent - resource->first],
			  resource->first + i);
	}
	add_layers(view, &section, inside);
	return section;
}

outline_t outline_build(const view_t *view)
{
	const model_t *model = view->model;
	outline_t outline = { 0 };

	for (int i = 0; i < model->topology_count; i++) {
		if (model->topologies[i].unit_count)
			*ARENA_PUSH(view->arena, outline.sections,
				    outline.count) =
				topology_section(view, &model->topologies[i]);
	}
	for (int i = 0; i < model->resource_count; i++)
		*ARENA_PUSH(view->arena, outline.sections, outline.count) =
			resource_section(view, &model->resources[i]);
	return outline;
}

int64_t row_stray(const outline_row_t *row)
{
	int64_t stray = row->usage->stray - row->usage->awake;

	return row->gross.measured == NONE && !stray ? NONE : stray;
}

double row_fullness(const outline_row_t *row)
{
	int64_t taken = row->used + row->unspent;

	if (taken <= 0)
		return 0;
	return row->capacity ? (double) taken / (double) row->capacity : 2;
}

const char *row_figures(arena_t *arena, const outline_row_t *row)
{
	if (row->used == NONE)
		return arena_printf(arena, "? of %" PRId64, row->capacity);
	if (row->down && !row->layer)
		return arena_printf(arena,
				    "%" PRId64 " of %" PRId64 ", %d down",
				    row->used, row->capacity, row->down);
	if (row->capacity == UNLIMITED)
		return arena_printf(arena, "%s, no cap",
				    amount_text(row->used, row->unit).text);
	return arena_printf(arena, "%s of %s",
			    amount_text(row->used, row->unit).text,
			    amount_text(row->capacity, row->unit).text);
}

const char *row_gross_figures(arena_t *arena, const outline_row_t *row)
{
	const gross_t *gross = &row->gross;

	if (!row->layer ||
	    (gross->measured == NONE &&
	     (gross->limit == NONE || gross->limit == row->layer->count)))
		return "";
	return arena_printf(
		arena, "charged %s%s%s, limit %s",
		gross->charged == NONE
			? "?"
			: amount_text(gross->charged, row->unit).text,
		gross->measured == NONE ? "" : ", measured ",
		gross->measured == NONE
			? ""
			: amount_text(gross->measured, row->unit).text,
		gross->limit == NONE ? "private"
		: gross->limit == UNLIMITED
			? "none"
			: amount_text(gross->limit, row->unit).text);
}

const char *section_topology_remark(arena_t *arena, const section_t *section)
{
	return arena_printf(arena, " topology%s%s, nodes busy or down",
			    section->fabric ? " on fabric " : "",
			    section->fabric ? section->fabric : "");
}

const char *section_meter_remark(arena_t *arena, const section_t *section)
{
	return section->unmetered == NONE
		       ? ""
		       : arena_printf(arena, ", %d node%s unmetered",
				      section->unmetered,
				      section->unmetered == 1 ? "" : "s");
}
