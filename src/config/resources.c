/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads resources.yaml. */
#include <ctype.h>

#include "config/document.h"
#include "config/layers.h"

#define MOST_RESOURCES 1000
#define LONGEST_NAME 64

/* Slurm reserves the two highest 32-bit values. */
#define MOST_COUNT (UINT32_MAX - 2)

enum {
	RES_NAME,
	RES_MODE,
	RES_LAYERS,
	RES_TOPOLOGY,
	RES_VARIABLES,
	RES_DEFAULT,
	RES_MINIMUM,
	RES_DISABLE,
	RES_PLUGIN,
	RES_COUNT
};

static const char *const resource_keys[RES_COUNT] = {
	"resource", "mode",    "layers",       "topology", "variables",
	"default",  "minimum", "disable_hres", "plugin",
};

enum {
	LAYER_NODES,
	LAYER_AMOUNT,
	LAYER_BASE,
	LAYER_NAME,
	LAYER_PARENT,
	LAYER_DISABLE,
	LAYER_COUNT
};

static const char *const layer_keys[LAYER_COUNT] = {
	"nodes", "count", "base", "layer_name", "parent_name", "disable_layer",
};

/* These names go into Slurm's licence strings, which have no quoting. */
static const char *read_name(reader_t *reader, const item_t *item,
			     const char *key)
{
	const char *name = item_text(reader, item, key);
	bool plain;

	if (!name)
		return NULL;
	plain = *name && strlen(name) <= LONGEST_NAME;
	for (const char *c = name; *c; c++)
		plain &= isalnum((unsigned char) *c) || strchr("_.-", *c);
	if (plain)
		return name;
	diag_error(
		reader->diags, item->where,
		"%s \"%.80s\" is not a usable name; use up to %d letters, digits, dots, dashes and underscores",
		key, name, LONGEST_NAME);
	return NULL;
}

/* Reads a {name, value} entry, and returns its name or NULL. */
static const item_t *read_entry(reader_t *reader, const item_t *item,
				const char *what, int64_t most, int64_t *value)
{
	static const char *const keys[] = { "name", "value" };
	const item_t *values[COUNT_OF(keys)];

	*value = 0;
	if (!item_fields(reader, item, what, keys, COUNT_OF(keys), values))
		return NULL;
	item_require(reader, item, what, "name", values[0]);
	item_require(reader, item, what, "value", values[1]);
	if (!item_number(reader, values[1], "value", 0, most, value))
		*value = 0;
	return values[0];
}

static void read_variable(reader_t *reader, resource_t *resource,
			  const item_t *item)
{
	names_t *names = &resource->variable_names;
	int64_t value;
	const char *name = read_name(
		reader,
		read_entry(reader, item, "a variable", MOST_AMOUNT, &value),
		"variable");
	int count = names->count;

	if (!name)
		return;
	if (!name[strspn(name, "0123456789")]) {
		diag_error(
			reader->diags, item->where,
			"variable %s would be read as a count; put a letter in its name",
			name);
	} else if (names_add(names, name) < count) {
		diag_error(reader->diags, item->where,
			   "variable %s is already defined; keep one", name);
	} else {
		*ARENA_PUSH(names->arena, resource->variables, count) = value;
	}
}

/* Reads a count or the name of a variable. */
static void read_amount(reader_t *reader, const resource_t *resource,
			const item_t *item, const char *key, int64_t *amount)
{
	const names_t *names = &resource->variable_names;
	const char *text = item_text(reader, item, key);
	int variable = text ? names_find(names, text) : NONE;

	if (variable != NONE)
		*amount = resource->variables[variable];
	else if (text && isalpha((unsigned char) *text))
		diag_error(reader->diags, item->where,
			   "%s is %.80s, which is not a variable of %s; %s",
			   key, text, resource->name,
			   diag_suggest(reader->diags, text, names->at,
					names->count));
	else if (text)
		item_number(reader, item, key, 0, MOST_AMOUNT, amount);
}

static void read_amounts(reader_t *reader, resource_t *resource,
			 const item_t **values)
{
	const item_t *variables = values[RES_VARIABLES];
	int count = item_length(reader, variables, "variables");

	for (int i = 0; i < count; i++)
		read_variable(reader, resource, variables->at[i]);
	read_amount(reader, resource, values[RES_DEFAULT], "default",
		    &resource->default_amount);
	read_amount(reader, resource, values[RES_MINIMUM], "minimum",
		    &resource->minimum);
	if (resource->default_amount >= 0 &&
	    resource->default_amount < resource->minimum)
		diag_error(
			reader->diags, values[RES_DEFAULT]->where,
			"the default of %s is below its minimum; raise it to %" PRId64,
			resource->name, resource->minimum);
	if (resource->default_amount > 0 && ++reader->defaults > MOST_DEFAULTS)
		diag_error(reader->diags, values[RES_DEFAULT]->where,
			   "more than %d resources have a default; use fewer",
			   MOST_DEFAULTS);
}

static resource_mode_t read_mode(reader_t *reader, const item_t *item)
{
	static const char *const modes[] = { "MODE_1", "MODE_2", "MODE_3" };
	const char *text = item_joined(reader, item, "mode");

	for (int i = 0; text && i < COUNT_OF(modes); i++) {
		if (!strcasecmp(text, modes[i]))
			return MODE_1 + i;
	}
	if (text)
		diag_error(
			reader->diags, item->where,
			"unknown mode \"%.40s\"; use MODE_1, MODE_2 or MODE_3",
			text);
	return MODE_UNKNOWN;
}

/* Taken for one unknown node, a name for many would leave them all uncapped. */
static void read_layer_nodes(reader_t *reader, const char *text, where_t where,
			     ints_t *nodes)
{
	const slurm_names_t *known = reader->slurm_names;

	reader_nodes(reader, text, where, nodes);
	ints_to_set(nodes);
	for (int i = 0; i < nodes->count; i++) {
		const char *name = reader->model->nodes.at[nodes->at[i]];

		if (!strcasecmp(name, "ALL"))
			diag_error(
				reader->diags, where,
				"a layer cannot have %s for its nodes; list them, as in node[001-128]",
				name);
		else if (known && names_find(&known->nodesets, name) != NONE)
			diag_error(
				reader->diags, where,
				"%s is a NodeSet, which a layer cannot name; list its nodes",
				name);
	}
}

static void read_layer(reader_t *reader, const item_t *item,
		       layer_draft_t *draft)
{
	layer_t *layer = &draft->layer;
	const item_t *values[LAYER_COUNT];
	const char *nodes;
	int bases;

	layer->where = item->where;
	if (!item_fields(reader, item, "a layer", layer_keys, LAYER_COUNT,
			 values))
		return;
	item_require(reader, item, "a layer", "count", values[LAYER_AMOUNT]);
	if (!values[LAYER_NAME])
		item_require(reader, item, "a layer", "nodes",
			     values[LAYER_NODES]);
	if (!item_number(reader, values[LAYER_AMOUNT], "count", -1, MOST_COUNT,
			 &layer->count) ||
	    layer->count == -1)
		layer->count = UNLIMITED;
	if ((nodes = item_joined(reader, values[LAYER_NODES], "nodes")))
		read_layer_nodes(reader, nodes, values[LAYER_NODES]->where,
				 &layer->nodes);
	draft->lists_nodes = layer->nodes.count;
	bases = item_length(reader, values[LAYER_BASE], "base");
	for (int i = 0; i < bases; i++) {
		int64_t value;

		read_entry(reader, values[LAYER_BASE]->at[i], "a base entry",
			   MOST_COUNT, &value);
		layer->base += value;
	}
	layer->name = read_name(reader, values[LAYER_NAME], "layer_name");
	draft->parent_name =
		read_name(reader, values[LAYER_PARENT], "parent_name");
	layer->disabled =
		item_flag(reader, values[LAYER_DISABLE], "disable_layer");
}

static void read_layers(reader_t *reader, const item_t **values)
{
	const item_t *list = values[RES_LAYERS];
	bool disabled = item_flag(reader, values[RES_DISABLE], "disable_hres");
	int count = item_length(reader, list, "layers");
	layer_draft_t *drafts;

	if (!list) {
		layers_build(reader,
			     ARENA_NEW(reader->scratch, layer_draft_t, 0), 0);
		return;
	}
	if (!list->count && list->kind != ITEM_SCALAR)
		diag_error(reader->diags, list->where,
			   "the list of layers is empty; add at least one");
	if (count > MOST_LAYERS - reader->model->layer_count) {
		diag_error(reader->diags, list->where,
			   "there are more than %d layers; use fewer",
			   MOST_LAYERS);
		count = 0;
	}
	drafts = ARENA_NEW(reader->scratch, layer_draft_t, count);
	for (int i = 0; i < count; i++) {
		read_layer(reader, list->at[i], &drafts[i]);
		drafts[i].layer.disabled |= disabled;
	}
	layers_build(reader, drafts, count);
}

static resource_t *add_resource(reader_t *reader, const item_t *item,
				const item_t *name_item)
{
	model_t *model = reader->model;
	const char *name = read_name(reader, name_item, "resource");
	resource_t *resource;

	if (name && names_find(&model->resource_names, name) != NONE)
		diag_error(
			reader->diags, item->where,
			"resource %s is already defined; merge the two or rename one",
			name);
	else if (name)
		names_add(&model->resource_names, name);
	resource = ARENA_PUSH(model->arena, model->resources,
			      model->resource_count);
	*resource = (resource_t) {
		.name = arena_strdup(model->arena,
				     name ? name : "the resource"),
		.where = item->where,
		.variable_names.arena = model->arena,
		.layer_names.arena = model->arena,
		.default_amount = NONE,
	};
	return resource;
}

static void read_resource(reader_t *reader, const item_t *item)
{
	const item_t *values[RES_COUNT];
	const char *topology;
	resource_t *resource;

	if (!item_fields(reader, item, "a resource", resource_keys, RES_COUNT,
			 values))
		return;
	for (int key = RES_NAME; key <= RES_LAYERS; key++)
		item_require(reader, item, "a resource", resource_keys[key],
			     values[key]);
	resource = add_resource(reader, item, values[RES_NAME]);
	if (values[RES_PLUGIN])
		diag_error(
			reader->diags, values[RES_PLUGIN]->where,
			"%s has a plugin: section, a Slurm 26.11 feature that Strata lacks; remove it and give fixed counts",
			resource->name);
	resource->mode = read_mode(reader, values[RES_MODE]);
	read_amounts(reader, resource, values);
	read_layers(reader, values);
	topology = item_text(reader, values[RES_TOPOLOGY], "topology");
	if (topology && resource->mode == MODE_3)
		layers_match_topology(reader, resource, topology,
				      values[RES_TOPOLOGY]->where);
	else if (topology && resource->mode)
		diag_error(
			reader->diags, values[RES_TOPOLOGY]->where,
			"topology is valid for MODE_3 only; remove it from %s",
			resource->name);
}

void read_resources(reader_t *reader, const char *path)
{
	const item_t *root = document_read(reader, path);
	int count = item_length(reader, root, "the file");

	if (count > MOST_RESOURCES) {
		diag_error(reader->diags, root->where,
			   "there are more than %d resources; use fewer",
			   MOST_RESOURCES);
		return;
	}
	for (int i = 0; i < count; i++)
		read_resource(reader, root->at[i]);
	/* A failed export leaves an empty file, which must lift no cap. */
	if (root && root->kind == ITEM_NULL)
		diag_error(
			reader->diags, root->where,
			"the file is empty; to cap nothing, write [] or remove the file");
	else if (root && root->kind == ITEM_LIST && !count)
		diag_warning(
			reader->diags, root->where,
			"the file defines no resource, so nothing is capped; add one or remove the file");
}
