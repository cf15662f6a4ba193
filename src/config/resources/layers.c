/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "config/resources/resources.h"

#define LONGEST_DERIVED_NAME 48
#define DEEPEST_PARENTS 32

/* What a node costs in a layer that takes it from a child. */
#define ENTRIES_A_NODE 4

typedef struct {
	reader_t *reader;
	resource_t *resource;
	layer_draft_t *drafts;
	int count;
} build_t;

static int *find_parents(const build_t *build)
{
	reader_t *reader = build->reader;
	names_t names = { .arena = reader->scratch };
	int *draft_of = ARENA_NEW(reader->scratch, int, build->count);
	int *parents = ARENA_NEW(reader->scratch, int, build->count);

	for (int i = 0; i < build->count; i++) {
		const layer_t *layer = &build->drafts[i].layer;

		if (layer->name && names_find(&names, layer->name) != NONE)
			diag_error(reader->diags, layer->where,
				   "%s has two layers named %s; rename one",
				   build->resource->name, layer->name);
		else if (layer->name)
			draft_of[names_add(&names, layer->name)] = i;
	}
	for (int i = 0; i < build->count; i++) {
		const char *name = build->drafts[i].parent_name;
		int id = name ? names_find(&names, name) : NONE;

		parents[i] = id == NONE ? NONE : draft_of[id];
		if (name && id == NONE)
			diag_error(reader->diags, build->drafts[i].layer.where,
				   "%s has no layer named %s; %s",
				   build->resource->name, name,
				   diag_suggest(reader->diags, name, names.at,
						names.count));
	}
	return parents;
}

static bool measure_depths(const build_t *build, const int *parents)
{
	for (int i = 0; i < build->count; i++) {
		layer_draft_t *draft = &build->drafts[i];

		for (int up = parents[i]; up != NONE; up = parents[up]) {
			if (++draft->depth <= DEEPEST_PARENTS)
				continue;
			diag_error(
				build->reader->diags, draft->layer.where,
				"parent_name leads in a circle, or beyond %d levels, from %s; end the chain at a layer with no parent",
				DEEPEST_PARENTS, draft->parent_name);
			return false;
		}
	}
	return true;
}

static void join_parent(reader_t *reader, const layer_t *child,
			layer_draft_t *parent)
{
	ints_t *nodes = &parent->layer.nodes;

	if (!parent->lists_nodes &&
	    !reader_may_index(reader,
			      ENTRIES_A_NODE * (int64_t) child->nodes.count,
			      child->where))
		return;
	for (int i = 0; i < child->nodes.count; i++) {
		int node = child->nodes.at[i];

		if (!parent->lists_nodes) {
			ints_push(reader->model->arena, nodes, node);
		} else if (!ints_has(nodes, node)) {
			diag_error(
				reader->diags, child->where,
				"parent %s lacks this layer's node %s; add it, or let the parent list no nodes",
				parent->layer.name,
				reader->model->nodes.at[node]);
			return;
		}
	}
}

static void inherit_nodes(const build_t *build)
{
	const int *parents = find_parents(build);

	if (!measure_depths(build, parents))
		return;
	for (int depth = DEEPEST_PARENTS; depth >= 0; depth--) {
		for (int i = 0; i < build->count; i++) {
			layer_t *layer = &build->drafts[i].layer;

			if (build->drafts[i].depth != depth)
				continue;
			ints_to_set(&layer->nodes);
			if (parents[i] != NONE)
				join_parent(build->reader, layer,
					    &build->drafts[parents[i]]);
		}
	}
}

/* Depends on nothing but the layers' contents, so file order cannot matter. */
static int narrowest_first(const void *left, const void *right)
{
	const layer_draft_t *a = left, *b = right;
	int order = ORDER(a->layer.nodes.count, b->layer.nodes.count);

	if (!order)
		order = strcmp(a->nodes_text, b->nodes_text);
	if (!order)
		order = ORDER(b->depth, a->depth);
	if (!order)
		order = ORDER(a->layer.count, b->layer.count);
	if (!order)
		order = ORDER(a->layer.base, b->layer.base);
	if (!order)
		order = xstrcmp(a->layer.name, b->layer.name);
	return order ? order : ORDER(a->layer.disabled, b->layer.disabled);
}

static void sort_drafts(const build_t *build)
{
	FOR_EACH (layer_draft_t, draft, build->drafts, build->count)
		draft->nodes_text =
			arena_adopt(build->reader->scratch,
				    hosts_format(&build->reader->model->nodes,
						 &draft->layer.nodes));
	qsort(build->drafts, build->count, sizeof(*build->drafts),
	      narrowest_first);
}

/* The hostlist itself, in characters that a licence name may hold. */
static const char *derive_name(arena_t *arena, const char *nodes)
{
	char *name = strlen(nodes) <= LONGEST_DERIVED_NAME
			     ? arena_strdup(arena, *nodes ? nodes : "empty")
			     : arena_printf(arena, "%.*s~%08x",
					    (int) MIN(strcspn(nodes, "[,"), 32),
					    nodes, name_hash(nodes));

	for (char *c = name; *c; c++) {
		if (strchr(",:|()@/", *c))
			*c = '+';
	}
	return name;
}

static void add_layers(const build_t *build)
{
	model_t *model = build->reader->model;
	arena_t *scratch = build->reader->scratch;
	names_t taken = { .arena = scratch };
	int repeat = 1;

	for (int i = 0; i < build->count; i++) {
		if (build->drafts[i].layer.name)
			names_add(&taken, build->drafts[i].layer.name);
	}
	for (int i = 0; i < build->count; i++) {
		const layer_draft_t *draft = &build->drafts[i];
		layer_t layer = draft->layer;

		if (i && strcmp(draft->nodes_text, draft[-1].nodes_text) != 0)
			repeat = 1;
		if (!layer.name) {
			const char *stem = derive_name(
				scratch, draft->set_name ? draft->set_name
							 : draft->nodes_text);

			for (layer.name = stem;
			     names_find(&taken, layer.name) != NONE;)
				layer.name = arena_printf(scratch, "%s~%d",
							  stem, ++repeat);
			names_add(&taken, layer.name);
		}
		layer.name = arena_strdup(model->arena, layer.name);
		layer.resource = (int) (build->resource - model->resources);
		names_add(&build->resource->layer_names, layer.name);
		*ARENA_PUSH(model->arena, model->layers, model->layer_count) =
			layer;
	}
}

static void report_overlap(const build_t *build, const layer_t *layer,
			   const layer_t *other)
{
	diag_error(
		build->reader->diags, layer->where,
		"layer %s of %s partly overlaps layer %s on line %d; MODE_3 layers must nest, so put each inside or outside the other",
		layer->name, build->resource->name, other->name,
		other->where.line);
}

/* Widest first: a layer nests if all its nodes share their innermost layer. */
static void nest(const build_t *build)
{
	model_t *model = build->reader->model;
	const resource_t *resource = build->resource;
	int *inner = xcalloc(model->nodes.count + 1, sizeof(int));

	for (int i = resource->first + resource->count - 1;
	     i >= resource->first; i--) {
		layer_t *layer = &model->layers[i];
		int narrowest = INT_MAX, widest = 0;

		for (int j = 0; j < layer->nodes.count; j++) {
			int *around = &inner[layer->nodes.at[j]];
			int index = *around ? *around - 1 : INT_MAX;

			narrowest = MIN(narrowest, index);
			widest = MAX(widest, index);
			*around = i + 1;
		}
		layer->parent = narrowest == widest && widest != INT_MAX
					? narrowest
					: NONE;
		if (resource->mode == MODE_3 && narrowest < widest)
			report_overlap(build, layer, &model->layers[narrowest]);
	}
	xfree(inner);
}

static void settle_capacity(const build_t *build, layer_t *layer)
{
	reader_t *reader = build->reader;

	if (build->resource->mode == MODE_3 && layer->parent != NONE)
		reader->model->layers[layer->parent].base += layer->base;
	layer->capacity = layer->count == UNLIMITED
				  ? UNLIMITED
				  : MAX(layer->count - layer->base, 0);
	if (layer->base > layer->count)
		diag_warning(reader->diags, layer->where,
			     "the base of layer %s comes to %" PRId64
			     ", above its count of %" PRId64
			     ", so it supplies nothing; check both",
			     layer->name, layer->base, layer->count);
	if (!layer->nodes.count && !reader->diags->errors)
		diag_warning(reader->diags, layer->where,
			     "layer %s of %s has no nodes; list some",
			     layer->name, build->resource->name);
}

static const ints_t *layer_nodes(const void *layers, int i)
{
	return &((const layer_t *) layers)[i].nodes;
}

void layers_build(reader_t *reader, resource_t *resource, layer_draft_t *drafts,
		  int count)
{
	model_t *model = reader->model;
	build_t build = { reader, resource, drafts, count };

	resource->first = model->layer_count;
	inherit_nodes(&build);
	if (!reader_may_index(reader, model->nodes.count, resource->where)) {
		membership_build(&resource->members, model->arena, 0, 0,
				 layer_nodes, NULL);
		return;
	}
	resource->count = count;
	sort_drafts(&build);
	add_layers(&build);
	nest(&build);
	for (int i = 0; i < count; i++)
		settle_capacity(&build, &model->layers[resource->first + i]);
	membership_build(&resource->members, model->arena, model->nodes.count,
			 count, layer_nodes,
			 count ? &model->layers[resource->first] : NULL);
}

/* Returns a layer that has one of the two nodes and lacks the other. */
static int layer_between(const resource_t *resource, int a, int b)
{
	const ints_t *first = membership_sets(&resource->members, a);
	const ints_t *second = membership_sets(&resource->members, b);

	for (int i = 0; i < first->count; i++) {
		if (!ints_has(second, first->at[i]))
			return resource->first + first->at[i];
	}
	return layer_between(resource, b, a);
}

static void match_block(reader_t *reader, const resource_t *resource,
			const unit_t *block)
{
	const int *nodes = block->nodes.at;

	for (int i = 1; i < block->nodes.count; i++) {
		const layer_t *layer;

		if (membership_class(&resource->members, nodes[0]) ==
		    membership_class(&resource->members, nodes[i]))
			continue;
		layer = &reader->model->layers[layer_between(resource, nodes[0],
							     nodes[i])];
		diag_error(
			reader->diags, layer->where,
			"layer %s of %s cuts through base block %s; give it all of the block's nodes or none, or drop the topology key",
			layer->name, resource->name, block->name);
		return;
	}
}

static const topology_t *find_topology(reader_t *reader, const char *name,
				       where_t where)
{
	const model_t *model = reader->model;
	const topology_t *topology = model_topology(model, name);
	const char **known;

	if (topology)
		return topology;
	if (reader->any_topology_name) {
		diag_warning(
			reader->diags, where,
			"topology %.80s is taken to mean topology.conf's, the only one; write default to say so",
			name);
		return model_topology(model, NULL);
	}
	known = ARENA_NEW(reader->scratch, const char *, model->topology_count);
	for (int i = 0; i < model->topology_count; i++)
		known[i] = model->topologies[i].name;
	diag_error(reader->diags, where, "there is no topology named %.80s; %s",
		   name,
		   diag_suggest(reader->diags, name, known,
				model->topology_count));
	return NULL;
}

void layers_match_topology(reader_t *reader, const resource_t *resource,
			   const char *name, where_t where)
{
	const topology_t *topology;

	if (reader->topology_unknown ||
	    !(topology = find_topology(reader, name, where)))
		return;
	if (topology->kind == TOPOLOGY_BLOCK) {
		for (int i = 0; i < topology->unit_count; i++)
			match_block(reader, resource, &topology->units[i]);
		return;
	}
	diag_add(
		reader->diags,
		reader->any_topology_name ? DIAG_WARNING : DIAG_ERROR, where,
		"topology %s is not a block topology; drop the key, since placement is joint without it",
		topology->name);
}
