/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What loads, but may not be what was meant. */
#include "config/lint/lint.h"

static void note_roots(const topology_t *tree, diags_t *diags)
{
	int leaves = 0;

	for (int i = 0; i < tree->unit_count; i++)
		leaves += !tree->units[i].children.count &&
			  tree->units[i].nodes.count;
	for (int i = 0; i < tree->unit_count; i++) {
		const ints_t *below = &tree->units[i].leaves;
		int count = 0;

		for (int j = 0; j < below->count; j++)
			count += tree->units[below->at[j]].nodes.count > 0;
		if (count >= leaves)
			return;
	}
	diag_note(
		diags, tree->where,
		"no switch is above all the leaves, so no job can span them; add one if the networks are joined");
}

static void note_shared_nodes(const model_t *model, const topology_t *tree,
			      diags_t *diags)
{
	ints_t shared = { 0 };

	for (int node = 0; node < model->nodes.count; node++) {
		if (membership_sets(&tree->members, node)->count > 1)
			ints_push(diags->arena, &shared, node);
	}
	if (shared.count)
		diag_note(
			diags,
			tree->units[membership_sets(&tree->members,
						    shared.at[0])
					    ->at[1]]
				.where,
			"several leaves have %s; keep that only for nodes with several links",
			diag_hosts(diags, &model->nodes, &shared));
}

/* A few nodes that are in the hall and in no rack are most likely a slip. */
static void check_gaps(const model_t *model, const resource_t *resource,
		       diags_t *diags)
{
	const layer_t *layers = &model->layers[resource->first];
	bool *has_inner = xcalloc(resource->count + 1, sizeof(bool));

	for (int i = 0; i < resource->count; i++) {
		if (layers[i].parent != NONE &&
		    layers[i].nodes.count <
			    model->layers[layers[i].parent].nodes.count)
			has_inner[layers[i].parent - resource->first] = true;
	}
	for (int i = 0; i < resource->count; i++) {
		const ints_t *nodes = &layers[i].nodes;
		ints_t loose = { 0 };

		for (int j = 0; has_inner[i] && j < nodes->count; j++) {
			if (membership_sets(&resource->members, nodes->at[j])
				    ->at[0] == i)
				ints_push(diags->arena, &loose, nodes->at[j]);
		}
		if (loose.count)
			diag_add(
				diags,
				2 * loose.count < nodes->count ? DIAG_WARNING
							       : DIAG_NOTE,
				layers[i].where,
				"%s/%s has %s in none of the layers inside it, unlike its other nodes; add them to one if that should cap them",
				resource->name, layers[i].name,
				diag_hosts(diags, &model->nodes, &loose));
	}
	xfree(has_inner);
}

void config_check_intent(const model_t *model, diags_t *diags)
{
	FOR_EACH (const topology_t, topology, model->topologies,
		  model->topology_count) {
		if (topology->kind != TOPOLOGY_TREE ||
		    !topology_has_members(topology))
			continue;
		note_roots(topology, diags);
		note_shared_nodes(model, topology, diags);
	}
	for (int i = 0; i < model->resource_count; i++) {
		if (model->resources[i].mode == MODE_3)
			check_gaps(model, &model->resources[i], diags);
	}
}
