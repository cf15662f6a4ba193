/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compares the nodes that the files name with those that the cluster has. */
#include "config/lint/lint.h"

typedef struct {
	const model_t *model;
	const names_t *cluster;
	diags_t *diags;
	arena_t *arena;
	bool *seen; /* by node of the model */
	ints_t unknown;
	where_t first_unknown;
} coverage_t;

static void note_unknown(coverage_t *check, const ints_t *nodes, where_t where)
{
	for (int i = 0; i < nodes->count; i++) {
		int node = nodes->at[i];

		if (check->seen[node])
			continue;
		check->seen[node] = true;
		if (names_find(check->cluster, check->model->nodes.at[node]) !=
		    NONE)
			continue;
		if (!check->unknown.count)
			check->first_unknown = where;
		ints_push(check->arena, &check->unknown, node);
	}
}

static void report_unknown(coverage_t *check)
{
	if (check->unknown.count)
		diag_warning(
			check->diags, check->first_unknown,
			"Slurm does not know %s; correct the names, unless the nodes join later",
			diag_hosts(check->diags, &check->model->nodes,
				   &check->unknown));
	check->unknown = (ints_t) { 0 };
	memset(check->seen, 0, check->model->nodes.count);
}

/* Returns the cluster's nodes that are in no set, or NULL if there is none. */
static const char *left_out(coverage_t *check, const membership_t *members)
{
	ints_t outside = { 0 };

	for (int i = 0; i < check->cluster->count; i++) {
		int node =
			names_find(&check->model->nodes, check->cluster->at[i]);

		if (!membership_class(members, node))
			ints_push(check->arena, &outside, i);
	}
	if (!outside.count)
		return NULL;
	return diag_hosts(check->diags, check->cluster, &outside);
}

static void check_topology(coverage_t *check, const topology_t *topology)
{
	bool is_tree = topology->kind == TOPOLOGY_TREE;
	const char *outside;

	if (!topology_has_members(topology))
		return;
	for (int i = 0; i < topology->unit_count; i++)
		note_unknown(check, &topology->units[i].nodes,
			     topology->units[i].where);
	report_unknown(check);
	/* With several topologies, each may serve only some partitions. */
	if (check->model->topology_count == 1 &&
	    (outside = left_out(check, &topology->members)))
		diag_warning(check->diags, topology->where,
			     "no %s has %s; add them, or only %s can use them",
			     is_tree ? "switch" : "block", outside,
			     is_tree ? "one-node jobs"
				     : "jobs with no candidate in a block");
}

static void check_rates(coverage_t *check, const resource_t *resource)
{
	ints_t unpriced = { 0 };

	if (!resource->rate_count || resource->default_amount != NONE)
		return;
	for (int node = 0; node < check->model->nodes.count; node++) {
		if (membership_class(&resource->members, node) &&
		    !membership_class(&resource->rated, node))
			ints_push(check->arena, &unpriced, node);
	}
	if (unpriced.count)
		diag_warning(
			check->diags, resource->where,
			"%s has no rates for %s, so jobs pay nothing there; add them to an entry, or set a default",
			resource->name,
			diag_hosts(check->diags, &check->model->nodes,
				   &unpriced));
}

static void check_resources(coverage_t *check)
{
	const model_t *model = check->model;

	for (int i = 0; i < model->layer_count; i++)
		note_unknown(check, &model->layers[i].nodes,
			     model->layers[i].where);
	for (int i = 0; i < model->resource_count; i++) {
		const rate_t *rates = model->resources[i].rates;

		for (int j = 0; j < model->resources[i].rate_count; j++)
			note_unknown(check, &rates[j].nodes, rates[j].where);
	}
	report_unknown(check);
	for (int i = 0; i < model->resource_count; i++) {
		const resource_t *resource = &model->resources[i];
		const char *outside = left_out(check, &resource->members);

		check_rates(check, resource);
		if (outside && resource->leader == i)
			diag_warning(
				check->diags, resource->where,
				"no layer of %s has %s; add them if jobs that ask for it should run there",
				resource->name, outside);
	}
}

void config_check_nodes(const model_t *model, const names_t *cluster,
			diags_t *diags)
{
	coverage_t check = { .model = model,
			     .cluster = cluster,
			     .diags = diags,
			     .arena = arena_create() };

	check.seen = ARENA_NEW(check.arena, bool, model->nodes.count);
	for (int i = 0; i < model->topology_count; i++)
		check_topology(&check, &model->topologies[i]);
	check_resources(&check);
	arena_destroy(check.arena);
	diags_sort(diags);
}
