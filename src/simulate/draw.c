/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "simulate/internal.h"

struct draw {
	const scenario_t *scenario;
	draw_result_t *result;
	const resource_t *resource;
	int64_t *of_node; /* above idle */
	int64_t *of_layer; /* the same */
	int node_count;
};

static int resource_in_watts(const model_t *model)
{
	int found = model->meter.resource != NONE ? model->meter.resource
						  : model->enforced;

	for (int id = 0; found == NONE && id < model->resource_count; id++) {
		const resource_t *resource = &model->resources[id];

		if (resource->mode == MODE_3 && resource->leader == id &&
		    (resource->unit ? !strcmp(resource->unit, "W")
				    : !strcmp(resource->name, "power")))
			found = id;
	}
	return found;
}

draw_t *draw_create(arena_t *arena, const scenario_t *scenario,
		    result_t *result)
{
	const model_t *model = scenario->model;
	draw_t *draw;

	if ((result->draw.resource = resource_in_watts(model)) == NONE)
		return NULL;
	draw = ARENA_NEW(arena, draw_t, 1);
	*draw = (draw_t) { scenario,
			   &result->draw,
			   &model->resources[result->draw.resource],
			   ARENA_NEW(arena, int64_t, model->nodes.count),
			   ARENA_NEW(arena, int64_t, model->layer_count),
			   model->nodes.count };
	return draw;
}

static void add_to_layers(draw_t *draw, const resource_t *resource, int node,
			  int watts)
{
	const ints_t *layers = membership_sets(&resource->members, node);

	for (int i = 0; i < layers->count; i++)
		draw->of_layer[resource->first + layers->at[i]] += watts;
}

void draw_add(draw_t *draw, const ints_t *nodes, int watts)
{
	const model_t *model = draw->scenario->model;

	for (int i = 0; i < nodes->count; i++) {
		if (!membership_class(&draw->resource->members, nodes->at[i]))
			continue;
		draw->of_node[nodes->at[i]] += watts;
		for (int id = 0; id < model->resource_count; id++) {
			if (model->resources[id].leader ==
			    draw->result->resource)
				add_to_layers(draw, &model->resources[id],
					      nodes->at[i], watts);
		}
	}
}

static int64_t idle_of(const draw_t *draw, int node)
{
	const rate_t *rate = rates_of(draw->resource, node);

	return rate ? rate->idle : 0;
}

/* Slurm records the energy of a job's whole nodes, even shared ones. */
int draw_of_job(const draw_t *draw, const past_job_t *job, const ints_t *nodes,
		double share, const charge_t *charge)
{
	int64_t count = MAX(nodes->count, 1), idle = 0;

	if (!job->watts) {
		draw->result->unrecorded++;
		return (int) (charge_total(draw->scenario->model, charge,
					   draw->result->resource) /
			      count);
	}
	for (int i = 0; i < nodes->count; i++)
		idle += idle_of(draw, nodes->at[i]);
	idle /= count;
	return (int) ((double) MAX(job->watts - idle, 0) * share /
		      (double) count);
}

uint32_t draw_of_node(const draw_t *draw, int node)
{
	return node == NONE || node >= draw->node_count
		       ? 0
		       : (uint32_t) MIN(idle_of(draw, node) +
						draw->of_node[node],
					MOST_AMOUNT);
}

/* No node sleeps in a replay. */
static int64_t draw_of_layer(const draw_t *draw, int id)
{
	const layer_t *layer = &draw->scenario->model->layers[id];

	return layer->base + layer->idle + layer->waking + draw->of_layer[id];
}

static int64_t over_limits(const draw_t *draw, time_t from)
{
	const scenario_t *scenario = draw->scenario;
	time_t now = scenario->first_step + from;
	int64_t excess = 0;
	limit_t window;

	FOR_EACH (const limit_t, limit, scenario->limits,
		  scenario->limit_count) {
		if (layer_resource(scenario->model, limit->layer)->leader ==
			    draw->result->resource &&
		    limit_next_window(limit, now, &window) &&
		    limit_is_in_force(&window, now))
			excess = MAX(excess, draw_of_layer(draw, limit->layer) -
						     limit->count);
	}
	return excess;
}

void draw_pass(draw_t *draw, time_t from, time_t until)
{
	const model_t *model = draw->scenario->model;
	int64_t total = 0, count = 0,
		excess = until > from ? over_limits(draw, from) : 0;

	for (int i = 0; until > from && i < model->layer_count; i++) {
		const layer_t *layer = &model->layers[i];
		int64_t watts = draw_of_layer(draw, i);

		if (model->resources[layer->resource].leader !=
		    draw->result->resource)
			continue;
		excess = MAX(excess, watts - layer->count);
		if (layer->resource != draw->result->resource ||
		    layer->parent != NONE)
			continue;
		total += watts;
		draw->result->count = count =
			MIN(count + layer->count, UNLIMITED);
	}
	draw->result->peak = MAX(draw->result->peak, total);
	draw->result->most_over = MAX(draw->result->most_over, excess);
	draw->result->seconds_over += excess ? until - from : 0;
}
