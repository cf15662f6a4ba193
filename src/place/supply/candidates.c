/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/supply/supply.h"

static void add_sort(candidates_t *candidates, const membership_t *sort)
{
	for (int i = 0; i < candidates->sort_count; i++) {
		if (candidates->sorts[i] == sort)
			return;
	}
	candidates->sorts[candidates->sort_count++] = sort;
}

static void add_sorts(candidates_t *candidates, const demand_t *demand)
{
	const resource_t *own = &candidates->model->resources[demand->resource];
	const resource_t *leader = &candidates->model->resources[own->leader];
	const quote_t *quote = candidates->request->quote;

	add_sort(candidates, &own->members);
	add_sort(candidates, &leader->members);
	/* The kinds tell the entries of rates apart too. */
	if (demand_is_rated(demand))
		add_sort(candidates,
			 quote ? &quote->kinds->members : &leader->rated);
}

candidates_t *candidates_create(const model_t *model,
				const topology_t *topology,
				const request_t *request)
{
	arena_t *arena = arena_create();
	candidates_t *candidates = ARENA_NEW(arena, candidates_t, 1);

	candidates->arena = arena;
	candidates->model = model;
	candidates->request = request;
	if (topology && topology_has_members(topology)) {
		candidates->topology = topology;
		candidates->sorts[candidates->sort_count++] =
			&topology->members;
		if (topology->fabric)
			candidates->fabric = topology_switches(topology);
	}
	if (candidates->fabric)
		add_sort(candidates, &candidates->fabric->members);
	for (int i = 0; i < request->count; i++)
		add_sorts(candidates, &request->at[i]);
	return candidates;
}

void candidates_destroy(candidates_t *candidates)
{
	if (!candidates)
		return;
	xfree(candidates->indexes);
	xfree(candidates->nodes);
	arena_destroy(candidates->arena);
}

void candidates_share_budget(candidates_t *candidates, budget_t *budget)
{
	candidates->budget = budget;
}

/* How many of the nodes, from the first on, have its class in every sort. */
static int count_alike(const candidates_t *candidates, const int *nodes,
		       int count)
{
	for (int i = 0; i < candidates->sort_count; i++)
		count = membership_count_alike(candidates->sorts[i], nodes,
					       count);
	return count;
}

static bool joins_last_run(const candidates_t *candidates,
			   const traits_t *traits)
{
	return candidates->run_count &&
	       !memcmp(&candidates->runs[candidates->run_count - 1].traits,
		       traits, sizeof(*traits)) &&
	       count_alike(candidates,
			   &candidates->nodes[candidates->count - 1], 2) == 2;
}

/* Makes runs of the nodes that have been listed after the last. */
static void add_runs(candidates_t *candidates, int count,
		     const traits_t *traits)
{
	int end = candidates->count + count;

	for (bool joins = count && joins_last_run(candidates, traits);
	     candidates->count < end; joins = false) {
		int alike = count_alike(candidates,
					&candidates->nodes[candidates->count],
					end - candidates->count);

		if (!joins)
			*ARENA_PUSH(candidates->arena, candidates->runs,
				    candidates->run_count) =
				(node_run_t) { candidates->count, 0, *traits };
		candidates->runs[candidates->run_count - 1].count += alike;
		candidates->count += alike;
	}
}

static void make_space(candidates_t *candidates, int count)
{
	if (candidates->count + count <= candidates->capacity)
		return;
	candidates->capacity = 4 * MAX(candidates->count + count, 64);
	xrealloc_nz(candidates->indexes, candidates->capacity * sizeof(int));
	xrealloc_nz(candidates->nodes, candidates->capacity * sizeof(int));
}

void candidates_add(candidates_t *candidates, int index, int node,
		    const traits_t *traits)
{
	make_space(candidates, 1);
	candidates->indexes[candidates->count] = index;
	candidates->nodes[candidates->count] = node;
	add_runs(candidates, 1, traits);
}

void candidates_add_alike(candidates_t *candidates, const ints_t *indexes,
			  const int *nodes, const traits_t *traits)
{
	int first = candidates->count, count = indexes->count;
	const int *from = indexes->at;
	int *to;

	if (!count)
		return;
	make_space(candidates, count);
	memcpy(candidates->indexes + first, from, count * sizeof(int));
	to = candidates->nodes + first;
	for (int i = 0; i < count; i++)
		to[i] = nodes[from[i]];
	add_runs(candidates, count, traits);
}

candidates_t candidates_without_request(const candidates_t *candidates)
{
	static const request_t nothing;
	candidates_t bare = *candidates;

	bare.request = &nothing;
	if (!candidates->request->count)
		return bare;
	/* The topology's sorts come first. */
	bare.sort_count = !!candidates->topology + !!candidates->fabric;
	bare.runs = NULL;
	bare.count = bare.run_count = 0;
	for (int i = 0; i < candidates->run_count; i++)
		add_runs(&bare, candidates->runs[i].count,
			 &candidates->runs[i].traits);
	return bare;
}

bool candidates_are_within(const candidates_t *candidates, int layer)
{
	const model_t *model = candidates->model;
	const resource_t *resource = layer_resource(model, layer);

	for (int i = 0; i < candidates->run_count; i++) {
		int node = candidates->nodes[candidates->runs[i].first];

		if (!ints_has(membership_sets(&resource->members, node),
			      layer - resource->first))
			return false;
	}
	return true;
}

int64_t candidates_least_total(const candidates_t *candidates,
			       const demand_t *demand, int nodes)
{
	const model_t *model = candidates->model;
	const request_t *request = candidates->request;
	least_cost_t least = { 0 };

	if (!price_varies(model, demand))
		return (int64_t) demand->amount * nodes;
	for (int i = 0; i < candidates->run_count; i++) {
		int node = node_of(candidates, &candidates->runs[i]);

		if (!quote_rules_out(model, request, demand, node))
			least_cost_add(&least, model, request, demand, node);
	}
	return least_cost_total(&least, request, nodes);
}
