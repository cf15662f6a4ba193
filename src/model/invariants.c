/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "model/model.h"

static bool is_set_of_nodes(const model_t *model, const ints_t *nodes)
{
	for (int i = 0; i < nodes->count; i++) {
		if (nodes->at[i] <= (i ? nodes->at[i - 1] : NONE) ||
		    nodes->at[i] >= model->nodes.count)
			return false;
	}
	return true;
}

static bool all_are_members(const membership_t *members, const ints_t *nodes,
			    int set)
{
	for (int i = 0; i < nodes->count; i++) {
		if (!ints_has(membership_sets(members, nodes->at[i]), set))
			return false;
	}
	return true;
}

static int64_t count_memberships(const membership_t *members)
{
	int64_t count = 0;

	for (int node = 0; node < members->node_count; node++)
		count += membership_sets(members, node)->count;
	return count;
}

static const char *check_layer(const model_t *model, int id, int index)
{
	const resource_t *resource = &model->resources[id];
	const layer_t *layer = &model->layers[index];

	if (layer->resource != id ||
	    model_layer(model, id, layer->name) != index)
		return "a layer is not where its name leads";
	if (!is_set_of_nodes(model, &layer->nodes))
		return "a layer's nodes are not a set";
	if (index > resource->first &&
	    layer[-1].nodes.count > layer->nodes.count)
		return "a resource's layers are not narrowest first";
	if (layer->capacity < 0 || layer->capacity > layer->count)
		return "a layer's capacity is outside its count";
	if (!all_are_members(&resource->members, &layer->nodes,
			     index - resource->first))
		return "a layer's node is not indexed under it";
	if (layer->parent != NONE &&
	    (layer->parent <= index ||
	     !all_are_members(&resource->members, &layer->nodes,
			      layer->parent - resource->first)))
		return "a layer is not inside its parent";
	return NULL;
}

static const char *check_resource(const model_t *model, int id)
{
	const resource_t *resource = &model->resources[id];
	int64_t listed = 0;

	for (int i = resource->first; i < resource->first + resource->count;
	     i++) {
		const char *fault = check_layer(model, id, i);

		if (fault)
			return fault;
		listed += model->layers[i].nodes.count;
	}
	return listed == count_memberships(&resource->members)
		       ? NULL
		       : "a node is indexed under a layer that lacks it";
}

static const char *check_unit(const model_t *model, const topology_t *topology,
			      int id)
{
	const unit_t *unit = &topology->units[id];

	if (!is_set_of_nodes(model, &unit->nodes))
		return "the nodes of a leaf or base block are not a set";
	if (!topology->index)
		return NULL;
	if (!all_are_members(&topology->members, &unit->nodes, id))
		return "a node is not indexed under its leaf or base block";
	for (int i = 0; i < unit->children.count; i++) {
		if (topology->units[unit->children.at[i]].level >= unit->level)
			return "a switch is not above its children";
	}
	return NULL;
}

const char *model_check(const model_t *model)
{
	const char *fault = NULL;

	for (int id = 0; !fault && id < model->resource_count; id++)
		fault = check_resource(model, id);
	FOR_EACH (const topology_t, topology, model->topologies,
		  model->topology_count) {
		for (int id = 0; !fault && id < topology->unit_count; id++)
			fault = check_unit(model, topology, id);
	}
	return fault;
}
