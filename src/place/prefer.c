/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tries the search again inside single layers, and keeps what is as tight. */
#include "place/task.h"

#define MOST_TRIES 32

/* A job outside its MODE_1 layer is worse than any number of MODE_2 layers. */
#define STRAYING (1 << 20)

typedef struct {
	task_t *task;
	solution_t kept;
	int level;
	int cost;
	bool *usable; /* by cell, before any narrowing */
	int tries;
} choice_t;

static const ints_t *layers_of(const supply_t *supply,
			       const resource_t *resource, int cell)
{
	return membership_sets(
		&resource->members,
		supply->offer->nodes[supply->cells[cell].lot->first]);
}

static int cost_of(const supply_t *supply, const solution_t *solution)
{
	const model_t *model = supply->offer->model;
	placement_t placement;
	charge_t charge;
	int cost = 0;

	solution_export(solution, supply, 0, &placement);
	charge_compute(model, supply->offer->request, &placement.nodes,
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

static int level_of(const task_t *task)
{
	return task->top == NONE
		       ? 0
		       : task->supply.topology->units[task->top].level;
}

static void try_layer(choice_t *choice, const resource_t *resource, int layer)
{
	task_t *task = choice->task;
	supply_t *supply = &task->supply;
	const solution_t *found = &task->search.best;
	int cost;

	choice->tries++;
	for (int i = 0; i < supply->cell_count; i++)
		supply->cells[i].usable =
			choice->usable[i] &&
			ints_has(layers_of(supply, resource, i), layer);
	if (!task_search(task, task->least, task->most, false) ||
	    level_of(task) > choice->level ||
	    solution_compare(supply, found, &choice->kept) > 0 ||
	    (cost = cost_of(supply, found)) >= choice->cost)
		return;
	choice->cost = cost;
	solution_copy(&choice->kept, found, supply);
}

/* The MODE_2 layers that any job with a node from this cell must pay. */
static int least_cost(const supply_t *supply, int cell)
{
	const request_t *request = supply->offer->request;
	int cost = 0;

	for (int i = 0; i < request->count; i++) {
		const resource_t *resource =
			&supply->offer->model
				 ->resources[request->at[i].resource];

		if (resource->mode == MODE_2)
			cost += layers_of(supply, resource, cell)->count;
	}
	return cost;
}

static void try_resource(choice_t *choice, const demand_t *demand)
{
	const supply_t *supply = &choice->task->supply;
	const resource_t *resource =
		&supply->offer->model->resources[demand->resource];
	int *nodes_in = ARENA_NEW(supply->arena, int, resource->count);

	for (int i = 0; i < supply->cell_count; i++) {
		const ints_t *layers = layers_of(supply, resource, i);

		if (!choice->usable[i] || least_cost(supply, i) >= choice->cost)
			continue;
		for (int j = 0; j < layers->count; j++)
			nodes_in[layers->at[j]] += supply->cells[i].lot->count;
	}
	for (int i = 0;
	     i < resource->count && choice->tries < MOST_TRIES && choice->cost;
	     i++) {
		if (nodes_in[i] >= choice->task->least &&
		    supply->room[resource->first + i] >= demand->amount &&
		    (resource->mode == MODE_2 || choice->cost >= STRAYING))
			try_layer(choice, resource, i);
	}
}

void prefer_layers(task_t *task)
{
	supply_t *supply = &task->supply;
	const request_t *request = supply->offer->request;
	choice_t choice = { .task = task, .level = level_of(task) };

	for (int i = 0; i < request->count; i++) {
		const demand_t *demand = &request->at[i];

		if (supply->offer->model->resources[demand->resource].mode ==
		    MODE_3)
			continue;
		if (!choice.usable) {
			choice.usable = ARENA_NEW(supply->arena, bool,
						  supply->cell_count);
			for (int j = 0; j < supply->cell_count; j++)
				choice.usable[j] = supply->cells[j].usable;
			solution_copy(&choice.kept, &task->search.best, supply);
			choice.cost = cost_of(supply, &choice.kept);
		}
		try_resource(&choice, demand);
	}
	if (choice.usable)
		solution_copy(&task->search.best, &choice.kept, supply);
}
