/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "simulate/internal.h"

struct draw {
	const scenario_t *scenario;
	draw_result_t *result;
	const resource_t
		*resource; /* NULL unless the run's own model has watts */
	int64_t *of_node; /* above idle */
	int64_t *of_layer; /* the same */
	int node_count;
	int64_t total;
	int mean_watts; /* of the jobs that have energy */
};

static bool is_outermost(const model_t *model, int layer)
{
	return model->layers[layer].resource == resource_in_watts(model) &&
	       model->layers[layer].parent == NONE;
}

/* No node sleeps in a replay. */
static int64_t fixed_load(const layer_t *layer)
{
	return layer->base + layer->idle + layer->waking;
}

static int mean_watts(const history_t *history)
{
	double joules = 0, seconds = 0;

	FOR_EACH (const past_job_t, job, history->jobs, history->count) {
		double node_seconds =
			job->watts ? (double) job->run * job->nodes : 0;

		joules += job->watts * node_seconds;
		seconds += node_seconds;
	}
	return (int) (joules / MAX(seconds, 1));
}

draw_t *draw_create(arena_t *arena, const scenario_t *scenario,
		    result_t *result)
{
	const model_t *model = scenario->model, *power = scenario->power_model;
	int own = result->draw.resource = resource_in_watts(model);
	draw_t *draw = ARENA_NEW(arena, draw_t, 1);

	*draw = (draw_t) { scenario,
			   &result->draw,
			   own == NONE ? NULL : &model->resources[own],
			   ARENA_NEW(arena, int64_t, model->nodes.count),
			   ARENA_NEW(arena, int64_t, model->layer_count),
			   model->nodes.count,
			   .mean_watts = mean_watts(scenario->history) };
	result->draw.count = own == NONE ? UNLIMITED : 0;
	for (int i = 0; power && i < power->layer_count; i++) {
		if (!is_outermost(power, i))
			continue;
		draw->total += fixed_load(&power->layers[i]);
		result->draw.count = MIN(
			result->draw.count + power->layers[i].count, UNLIMITED);
	}
	return draw;
}

static void add_to_layers(draw_t *draw, const resource_t *resource, int node,
			  int watts)
{
	const ints_t *layers = membership_sets(&resource->members, node);

	for (int i = 0; i < layers->count; i++)
		draw->of_layer[resource->first + layers->at[i]] += watts;
}

void draw_add(draw_t *draw, const ints_t *nodes, int metered, int watts)
{
	const model_t *model = draw->scenario->model;

	draw->total += (int64_t) metered * watts;
	for (int i = 0; draw->resource && i < nodes->count; i++) {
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

/*
 * Slurm records the energy of a job's whole nodes. Its own part is by its CPUs
 * and GPUs among those in use there. If those are not known, the rest of each
 * node is taken to have been as busy.
 */
static double part_of_nodes(const past_job_t *job, const grant_t *grant)
{
	double cpus = (double) job->cpus / job->nodes / grant->cpus;
	double each_gpu = grant->gpus > 0 ? 1 / grant->gpus : 0;
	double gpus = (double) job->gpus / job->nodes * each_gpu;

	if (!job->cpus)
		return 1;
	if (job->cpus_around <= 0)
		return MIN(MAX(cpus, gpus), 1);
	return MIN((cpus + gpus) / (job->cpus_around / grant->cpus +
				    job->gpus_around * each_gpu),
		   1);
}

int draw_of_job(const draw_t *draw, const past_job_t *job, const grant_t *grant,
		const charge_t *charge)
{
	draw_result_t *result = draw->result;
	double part = part_of_nodes(job, grant);
	double node_seconds = (double) job->run * grant->metered;
	double above =
		MAX((job->watts ? job->watts : draw->mean_watts) - grant->idle,
		    0) *
		part;
	int64_t price = draw->resource
				? charge_total(draw->scenario->model, charge,
					       result->resource) /
					  MAX(grant->metered, 1)
				: 0;

	if (!job->watts) {
		result->unrecorded++;
		return draw->resource ? (int) price : (int) above;
	}
	result->guessed += part < 1 && job->cpus_around <= 0;
	result->recorded_joules += job->watts * part * node_seconds;
	result->priced_joules +=
		(grant->idle * part + (double) price) * node_seconds;
	return (int) (above + 0.5);
}

uint32_t draw_of_node(const draw_t *draw, int node)
{
	const rate_t *rate;

	if (!draw->resource || node == NONE || node >= draw->node_count)
		return 0;
	rate = rates_of(draw->resource, node);
	return (uint32_t) MIN((rate ? rate->idle : 0) + draw->of_node[node],
			      MOST_AMOUNT);
}

int64_t draw_total(const draw_t *draw)
{
	return draw->total;
}

static int64_t draw_of_layer(const draw_t *draw, int id)
{
	return fixed_load(&draw->scenario->model->layers[id]) +
	       draw->of_layer[id];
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
	int64_t excess;

	if (until <= (from = MAX(from, 0)))
		return;
	excess = over_limits(draw, from);
	for (int i = 0; i < model->layer_count; i++) {
		if (layer_resource(model, i)->leader == draw->result->resource)
			excess = MAX(excess, draw_of_layer(draw, i) -
						     model->layers[i].count);
	}
	draw->result->peak = MAX(draw->result->peak, draw->total);
	draw->result->joules += (double) draw->total * (double) (until - from);
	draw->result->most_over = MAX(draw->result->most_over, excess);
	draw->result->seconds_over += excess ? until - from : 0;
}

/* The lowest that any of its limits has in that time, or its count. */
static int64_t count_between(const scenario_t *scenario, int layer, time_t from,
			     time_t until)
{
	int64_t count = scenario->model->layers[layer].count;
	limit_t window;

	FOR_EACH (const limit_t, limit, scenario->limits,
		  scenario->limit_count) {
		if (limit->layer == layer &&
		    limit_next_window(limit, scenario->first_step + from,
				      &window) &&
		    window.start < scenario->first_step + until)
			count = MIN(count, limit->count);
	}
	return count;
}

void draw_finish(draw_t *draw, time_t span)
{
	const model_t *model = draw->scenario->model;

	for (int i = 0; i < model->layer_count; i++) {
		bool adds = draw->result->count != UNLIMITED &&
			    is_outermost(model, i);

		for (int point = 0; point < POINTS; point++) {
			int64_t count = count_between(
				draw->scenario, i, span * point / POINTS,
				divide_up(span * (point + 1), POINTS));

			draw->result->cap[point] += adds ? (double) count : 0;
			draw->result->is_limited[point] |=
				count < model->layers[i].count;
		}
	}
}
