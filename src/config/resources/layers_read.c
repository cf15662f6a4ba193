/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "config/resources/resources.h"

/* Slurm reserves the two highest 32-bit values. */
#define MOST_COUNT (UINT32_MAX - 2)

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

typedef struct {
	reader_t *reader;
	const resource_t *resource;
	layer_draft_t *at;
	int count;
	bool too_many;
} drafts_t;

const item_t *layers_read_entry(reader_t *reader, const resource_t *resource,
				const item_t *item, const char *what,
				int64_t most, int64_t *value)
{
	static const char *const keys[] = { "name", "value" };
	const item_t *values[COUNT_OF(keys)];

	*value = 0;
	if (!item_fields(reader, item, what, keys, COUNT_OF(keys), values))
		return NULL;
	item_require(reader, item, what, "name", values[0]);
	item_require(reader, item, what, "value", values[1]);
	if (!amounts_read(reader, resource, values[1], "value", 0, most, value))
		*value = 0;
	return values[0];
}

static void add_draft(drafts_t *drafts, layer_draft_t draft)
{
	reader_t *reader = drafts->reader;

	ints_to_set(&draft.layer.nodes);
	draft.lists_nodes = draft.layer.nodes.count;
	if (drafts->count < MOST_LAYERS - reader->model->layer_count)
		*ARENA_PUSH(reader->scratch, drafts->at, drafts->count) = draft;
	else
		drafts->too_many = true;
}

static bool has_repeats(const ints_t *list)
{
	ints_t set = ints_duplicate(list);

	ints_to_set(&set);
	xfree(set.at);
	return set.count < list->count;
}

/* One layer for each name, with its part of the nodes in written order. */
static void divide_draft(drafts_t *drafts, layer_draft_t draft,
			 const item_t *name)
{
	reader_t *reader = drafts->reader;
	names_t names = { .arena = reader->scratch };
	ints_t nodes = draft.layer.nodes, order = { 0 };

	if (!reader_names(reader, name->text, name->where, &names, &order))
		return;
	if (!order.count || nodes.count % order.count || has_repeats(&nodes)) {
		diag_error(
			reader->diags, name->where,
			"%d nodes cannot be divided equally among the %d layers %.80s; list each node once, and give an odd layer an entry of its own",
			nodes.count, order.count, name->text);
		return;
	}
	for (int i = 0, each = nodes.count / order.count; i < order.count;
	     i++) {
		item_t one = { ITEM_SCALAR, name->where,
			       names.at[order.at[i]] };

		if (!(draft.layer.name = item_name(reader, &one, "layer_name")))
			return;
		draft.layer.nodes = (ints_t) { 0 };
		for (int j = 0; j < each; j++)
			ints_push(reader->model->arena, &draft.layer.nodes,
				  nodes.at[i * each + j]);
		add_draft(drafts, draft);
	}
}

static void read_amounts(const drafts_t *drafts, const item_t **values,
			 layer_t *layer)
{
	reader_t *reader = drafts->reader;
	int bases = item_length(reader, values[LAYER_BASE], "base");

	if (!amounts_read(reader, drafts->resource, values[LAYER_AMOUNT],
			  "count", -1, MOST_COUNT, &layer->count) ||
	    layer->count == -1)
		layer->count = UNLIMITED;
	for (int i = 0; i < bases; i++) {
		int64_t value;

		layers_read_entry(reader, drafts->resource,
				  values[LAYER_BASE]->at[i], "a base entry",
				  MOST_COUNT, &value);
		layer->base += value;
	}
}

static void read_layer(drafts_t *drafts, const item_t *item, bool disabled)
{
	reader_t *reader = drafts->reader;
	layer_draft_t draft = { .layer.where = item->where };
	const item_t *values[LAYER_COUNT], *name;
	const char *nodes;

	if (!item_fields(reader, item, "a layer", layer_keys, LAYER_COUNT,
			 values))
		return;
	item_require(reader, item, "a layer", "count", values[LAYER_AMOUNT]);
	if (!(name = values[LAYER_NAME]))
		item_require(reader, item, "a layer", "nodes",
			     values[LAYER_NODES]);
	read_amounts(drafts, values, &draft.layer);
	if ((nodes = item_joined(reader, values[LAYER_NODES], "nodes")))
		reader_nodes_or_sets(reader, nodes, values[LAYER_NODES]->where,
				     &draft.layer.nodes);
	/* So that its name stays when the set changes. */
	if (nodes && reader_is_set(reader, nodes))
		draft.set_name = nodes;
	draft.parent_name =
		item_name(reader, values[LAYER_PARENT], "parent_name");
	draft.layer.disabled =
		item_flag(reader, values[LAYER_DISABLE], "disable_layer") ||
		disabled;
	if (name && name->text && strpbrk(name->text, "[,")) {
		divide_draft(drafts, draft, name);
		return;
	}
	draft.layer.name = item_name(reader, name, "layer_name");
	add_draft(drafts, draft);
}

void layers_read(reader_t *reader, resource_t *resource, const item_t *list,
		 bool disabled)
{
	drafts_t drafts = { reader, resource,
			    ARENA_NEW(reader->scratch, layer_draft_t, 0) };
	int count = item_length(reader, list, "layers");

	if (list && !list->count && list->kind != ITEM_SCALAR)
		diag_error(reader->diags, list->where,
			   "the list of layers is empty; add at least one");
	drafts.too_many = count > MOST_LAYERS - reader->model->layer_count;
	for (int i = 0; list && i < count && !drafts.too_many; i++)
		read_layer(&drafts, list->at[i], disabled);
	if (list && drafts.too_many)
		diag_error(reader->diags, list->where,
			   "there are more than %d layers; use fewer",
			   MOST_LAYERS);
	layers_build(reader, resource, drafts.at,
		     drafts.too_many ? 0 : drafts.count);
}
