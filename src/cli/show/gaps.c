/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/show/show.h"

const gap_words_t gap_words[GAP_KINDS] = {
	{ "nodes_in_no_layer", "Nodes in none of the resource's layers.",
	  "In no layer, and so under no cap" },
	{ "nodes_with_no_rate",
	  "Nodes in a layer that have no rate and no default.",
	  "With no rate, so that jobs there pay nothing" },
	{ "nodes_unenforced",
	  "Nodes that cannot hold a job to the minimum, or have failed to hold one.",
	  "Unable to take off all that a job may be let off, which then counts in full" },
};

static bool applies(const view_t *view, const resource_t *resource,
		    gap_kind_t kind)
{
	int id = (int) (resource - view->model->resources);

	if (view->nodes_hidden || resource->leader != id)
		return false;
	if (kind == GAP_UNENFORCED)
		return view->live && id == view->model->enforced;
	return resource->rate_count ||
	       (kind == GAP_NO_LAYER && resource->default_amount > 0);
}

/* A node that is off is not asked, and one with no GPU need not lower any. */
static bool falls_short(const presence_t *node, const rate_t *rate)
{
	return rate && rate->reach && !node->is_asleep && !node->is_out &&
	       (rate->reach->cpu != UNLIMITED ||
		(rate->reach->gpu != UNLIMITED &&
		 xstrstr(node->hardware.gres, "gpu")));
}

static bool has_gap(const view_t *view, const resource_t *resource,
		    gap_kind_t kind, int node)
{
	bool is_in_layer = membership_class(&resource->members, node);

	if (kind == GAP_NO_LAYER)
		return !is_in_layer;
	if (kind == GAP_NO_RATE)
		return is_in_layer && !rates_of(resource, node) &&
		       resource->default_amount == NONE;
	return view->nodes[node].is_unheld ||
	       falls_short(&view->nodes[node], rates_of(resource, node));
}

bool gap_find(const view_t *view, const resource_t *resource, gap_kind_t kind,
	      ints_t *nodes)
{
	*nodes = (ints_t) { 0 };
	if (!applies(view, resource, kind))
		return false;
	for (int node = 0; node < view->node_count; node++) {
		if (view->nodes[node].known &&
		    has_gap(view, resource, kind, node))
			ints_push(view->arena, nodes, node);
	}
	return true;
}
