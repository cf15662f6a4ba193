/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads topology.yaml. */
#include "config/topology/topology.h"

#define MOST_TOPOLOGIES 256

enum {
	TOP_NAME,
	TOP_DEFAULT,
	TOP_FABRIC,
	TOP_TREE,
	TOP_BLOCK,
	TOP_FLAT,
	TOP_RING,
	TOP_TORUS,
	TOP_COUNT
};

static const char *const top_keys[TOP_COUNT] = {
	"topology", "cluster_default", "fabric", "tree", "block", "flat",
	"ring",	    "torus3d",
};

static void read_unit(reader_t *reader, topology_t *topology,
		      const item_t *item)
{
	static const char *const switch_keys[] = { "switch", "nodes",
						   "children" };
	static const char *const block_keys[] = { "block", "nodes" };
	bool is_tree = topology->kind == TOPOLOGY_TREE;
	const char *const *keys = is_tree ? switch_keys : block_keys;
	const char *what = is_tree ? "a switch" : "a block";
	const item_t *values[COUNT_OF(switch_keys)] = { 0 };
	unit_text_t text = { .where = item->where };

	if (!item_fields(reader, item, what, keys,
			 is_tree ? COUNT_OF(switch_keys) : COUNT_OF(block_keys),
			 values))
		return;
	item_require(reader, item, what, keys[0], values[0]);
	text.name = item_text(reader, values[0], keys[0]);
	text.nodes = item_joined(reader, values[1], "nodes");
	text.children = item_joined(reader, values[2], "children");
	if (text.name)
		build_unit(reader, topology, &text);
}

/* Returns its key fabric, or NULL. */
static const item_t *read_units(reader_t *reader, topology_t *topology,
				const item_t *item)
{
	static const char *const tree_keys[] = { "switches" };
	static const char *const block_keys[] = { "blocks", "block_sizes",
						  "fabric" };
	bool is_tree = topology->kind == TOPOLOGY_TREE;
	const char *const *keys = is_tree ? tree_keys : block_keys;
	const item_t *values[COUNT_OF(block_keys)] = { 0 };
	const char *sizes;
	int count;

	if (!item_fields(reader, item, is_tree ? "tree" : "block", keys,
			 is_tree ? COUNT_OF(tree_keys) : COUNT_OF(block_keys),
			 values))
		return NULL;
	sizes = item_joined(reader, values[1], "block_sizes");
	if (values[1] && sizes)
		build_block_sizes(reader, topology, sizes, values[1]->where);
	count = item_length(reader, values[0], keys[0]);
	for (int i = 0; values[0] && i < count; i++)
		read_unit(reader, topology, values[0]->at[i]);
	return values[2];
}

/* Returns the key that gives the entry's kind, or NONE after a report. */
static int find_kind(reader_t *reader, const item_t *entry,
		     const item_t **values)
{
	int found = NONE, count = 0;

	for (int key = TOP_TREE; key < TOP_COUNT; key++) {
		const item_t *value = values[key];

		if (!value || value->kind == ITEM_NULL ||
		    (value->kind == ITEM_MAP && !value->count &&
		     found != NONE) ||
		    (key == TOP_FLAT && value->kind != ITEM_MAP &&
		     !item_flag(reader, value, "flat")))
			continue;
		found = key;
		count++;
	}
	if (count == 1)
		return found;
	diag_error(reader->diags, entry->where,
		   "the topology has %s of tree, block and flat; give it one",
		   count ? "several" : "none");
	return NONE;
}

/* The key may stand beside block, or inside it. */
static const item_t *choose_fabric(reader_t *reader, int key,
				   const item_t *beside, const item_t *inside)
{
	if (beside && key != TOP_BLOCK)
		diag_error(
			reader->diags, beside->where,
			"only a block topology can have a fabric; remove the key");
	else if (beside && inside)
		diag_error(reader->diags, inside->where,
			   "the fabric is given twice; keep one");
	else
		return beside ? beside : inside;
	return NULL;
}

/* Sets fabrics[] for the topology that it adds. */
static void read_entry(reader_t *reader, const item_t *entry,
		       const item_t **fabrics)
{
	static const topology_kind_t kinds[TOP_COUNT] = {
		[TOP_TREE] = TOPOLOGY_TREE,	[TOP_BLOCK] = TOPOLOGY_BLOCK,
		[TOP_FLAT] = TOPOLOGY_FLAT,	[TOP_RING] = TOPOLOGY_FOREIGN,
		[TOP_TORUS] = TOPOLOGY_FOREIGN,
	};
	model_t *model = reader->model;
	const item_t *values[TOP_COUNT], *inside = NULL;
	topology_t *topology;
	const char *name;
	int key;

	if (!item_fields(reader, entry, "a topology", top_keys, TOP_COUNT,
			 values))
		return;
	item_require(reader, entry, "a topology", "topology", values[TOP_NAME]);
	name = item_text(reader, values[TOP_NAME], "topology");
	if (name && model_topology(model, name))
		diag_error(reader->diags, entry->where,
			   "topology %.80s is already defined; rename one",
			   name);
	if ((key = find_kind(reader, entry, values)) == NONE)
		return;
	if (item_flag(reader, values[TOP_DEFAULT], "cluster_default") &&
	    model->default_topology == NONE)
		model->default_topology = model->topology_count;
	topology = build_topology(reader, name ? name : "", kinds[key],
				  entry->where);
	if (key == TOP_TREE || key == TOP_BLOCK)
		inside = read_units(reader, topology, values[key]);
	fabrics[model->topology_count - 1] =
		choose_fabric(reader, key, values[TOP_FABRIC], inside);
	build_finish(reader, topology);
}

void read_topology_yaml(reader_t *reader, const char *path)
{
	const item_t *root = document_read(reader, path);
	int count = item_length(reader, root, "the file");
	const item_t *fabrics[MOST_TOPOLOGIES] = { 0 };

	if (count > MOST_TOPOLOGIES) {
		diag_error(reader->diags, root->where,
			   "there are more than %d topologies; use fewer",
			   MOST_TOPOLOGIES);
		return;
	}
	for (int i = 0; i < count; i++)
		read_entry(reader, root->at[i], fabrics);
	for (int i = 0; i < reader->model->topology_count; i++) {
		const char *name = item_text(reader, fabrics[i], "fabric");

		if (fabrics[i] && name)
			build_fabric(reader, &reader->model->topologies[i],
				     name, fabrics[i]->where);
	}
	if (root && !root->count && root->kind != ITEM_SCALAR)
		diag_warning(
			reader->diags, root->where,
			"the file defines no topology, yet hides topology.conf; add one or remove the file");
	if (reader->model->topology_count &&
	    reader->model->default_topology == NONE)
		reader->model->default_topology = 0;
}
