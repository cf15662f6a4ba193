/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/internal.h"

/* A job outside its MODE_1 layer is worse than any number of MODE_2 layers. */
#define STRAYING (1 << 20)

typedef struct {
	job_search_t *job;
	solution_t kept;
	reach_t reach;
	int cost;
	bool *usable; /* by run, before any narrowing */
	int tries;
} choice_t;

static const ints_t *layers_of(const supply_t *supply,
			       const resource_t *resource, int run)
{
	return membership_sets(
		&resource->members,
		supply->candidates->nodes[supply->runs[run].node_run->first]);
}

static int cost_of(const supply_t *supply, const solution_t *solution)
{
	const model_t *model = supply->candidates->model;
	placement_t placement;
	charge_t charge;
	int cost = 0;

	solution_export(solution, supply, 0, &placement);
	charge_compute(model, supply->candidates->request, &placement.nodes,
		       supply->room, &charge, NULL);
	for (int i = 0; i < charge.count; i++) {
		const layer_t *layer = &model->layers[charge.at[i].layer];
		resource_mode_t mode = model->resources[layer->resource].mode;
		bool inside = true;

		for (int j = 0; mode == MODE_1 && j < placement.nodes.count;
		     j++)
			inside &=
				ints_has(&layer->nodes, placement.nodes.at[j]);
		cost += inside ? mode == MODE_2 : STRAYING;
	}
	charge_clear(&charge);
	return cost;
}

static void try_layer(choice_t *choice, const resource_t *resource, int layer)
{
	job_search_t *job = choice->job;
	supply_t *supply = &job->supply;
	const solution_t *found = &job->search.best;
	int cost;

	choice->tries++;
	supply->candidates->budget->steps -= supply->run_count;
	for (int i = 0; i < supply->run_count; i++)
		supply->runs[i].usable =
			choice->usable[i] &&
			ints_has(layers_of(supply, resource, i), layer);
	if (!dispatch_search(job, job->least, job->most, false) ||
	    job->reach.level > choice->reach.level ||
	    job->reach.leaves > choice->reach.leaves ||
	    solution_compare(supply, found, &choice->kept) > 0 ||
	    (cost = cost_of(supply, found)) >= choice->cost)
		return;
	choice->cost = cost;
	solution_copy(&choice->kept, found, supply);
}

/* The MODE_2 layers that any job with a node from this run must pay. */
static int least_cost(const supply_t *supply, int run)
{
	const request_t *request = supply->candidates->request;
	int cost = 0;

	for (int i = 0; i < request->count; i++) {
		const resource_t *resource = demand_resource(
			supply->candidates->model, &request->at[i]);

		if (resource->mode == MODE_2)
			cost += layers_of(supply, resource, run)->count;
	}
	return cost;
}

static void try_resource(choice_t *choice, const demand_t *demand)
{
	const supply_t *supply = &choice->job->supply;
	const resource_t *resource =
		&supply->candidates->model->resources[demand->resource];
	int *nodes_in = ARENA_NEW(supply->arena, int, resource->count);

	for (int i = 0; i < supply->run_count; i++) {
		const ints_t *layers = layers_of(supply, resource, i);

		if (!choice->usable[i] || least_cost(supply, i) >= choice->cost)
			continue;
		for (int j = 0; j < layers->count; j++)
			nodes_in[layers->at[j]] +=
				supply->runs[i].node_run->count;
	}
	for (int i = 0;
	     i < resource->count && choice->tries < MOST_LAYERS_PREFERRED &&
	     choice->cost && !budget_is_spent(supply->candidates->budget);
	     i++) {
		if (nodes_in[i] >= choice->job->least &&
		    supply->room[resource->first + i] >= demand->amount &&
		    (resource->mode == MODE_2 || choice->cost >= STRAYING))
			try_layer(choice, resource, i);
	}
}

void prefer_layers(job_search_t *job)
{
	supply_t *supply = &job->supply;
	const request_t *request = supply->candidates->request;
	choice_t choice = { .job = job, .reach = job->reach };

	FOR_EACH (const demand_t, demand, request->at, request->count) {
		if (supply->candidates->model->resources[demand->resource]
			    .mode == MODE_3)
			continue;
		if (!choice.usable) {
			choice.usable = ARENA_NEW(supply->arena, bool,
						  supply->run_count);
			for (int j = 0; j < supply->run_count; j++)
				choice.usable[j] = supply->runs[j].usable;
			solution_copy(&choice.kept, &job->search.best, supply);
			choice.cost = cost_of(supply, &choice.kept);
		}
		try_resource(&choice, demand);
	}
	if (choice.usable)
		solution_copy(&job->search.best, &choice.kept, supply);
}
