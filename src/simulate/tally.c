/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "simulate/internal.h"
#include "format/format.h"

/* Until it ramps up, a job draws one of these. */
#define RAMP_PARTS 4

typedef struct {
	time_t time;
	double busy; /* nodes */
	int64_t watts;
	int64_t *totals; /* by resource */
} use_sample_t;

struct tally {
	arena_t *arena;
	const scenario_t *scenario;
	result_t *result;
	time_t *waits; /* by job; NONE until it starts */
	time_t last_submission;
	double node_seconds; /* until then */
	double busy;
	double slowdowns; /* their sum */
	int64_t *room; /* by layer */
	int64_t *totals; /* by resource */
	ints_t *leaf_sizes; /* by topology, ascending */
	int64_t leaves_used;
	int64_t leaves_needed;
	use_sample_t *samples;
	int sample_count;
	draw_t *draw;
};

/* MODE_1 charges one layer alone; the others, also the layers around it. */
static bool counts_in_total(const model_t *model, int layer)
{
	return model->layers[layer].parent == NONE ||
	       layer_resource(model, layer)->mode == MODE_1;
}

static ints_t sizes_of_leaves(arena_t *arena, const topology_t *topology)
{
	ints_t sizes = { 0 };

	for (int i = 0; i < topology->unit_count; i++) {
		if (!topology->units[i].level)
			ints_push(arena, &sizes,
				  topology->units[i].nodes.count);
	}
	ints_sort(&sizes);
	return sizes;
}

tally_t *tally_create(arena_t *arena, const scenario_t *scenario,
		      result_t *result)
{
	const history_t *history = scenario->history;
	const model_t *model = scenario->model;
	tally_t *tally = ARENA_NEW(arena, tally_t, 1);

	*tally = (tally_t) {
		arena,
		scenario,
		result,
		.waits = result_waits(result, scenario),
		.last_submission =
			past_job_arrival(&history->jobs[history->count - 1]),
		.room = ARENA_NEW(arena, int64_t, model->layer_count),
		.totals = ARENA_NEW(arena, int64_t, model->resource_count),
		.leaf_sizes = ARENA_NEW(arena, ints_t, model->topology_count),
		.draw = draw_create(arena, scenario, result),
	};
	/* With all jobs submitted at once, only the whole run has a length. */
	if (tally->last_submission <= 0)
		tally->last_submission = INT64_MAX;
	for (int i = 0; i < history->count; i++)
		tally->waits[i] = NONE;
	room_when_empty(model, tally->room);
	for (int i = 0; i < model->resource_count; i++)
		result->resources[i].fullest = NONE;
	for (int i = 0; i < model->layer_count; i++) {
		int64_t *capacity =
			&result->resources[model->layers[i].resource].capacity;

		if (counts_in_total(model, i))
			*capacity = MIN(
				*capacity + MAX(tally->room[i] -
							model->layers[i].waking,
						0),
				UNLIMITED);
	}
	for (int i = 0; i < model->topology_count; i++)
		tally->leaf_sizes[i] =
			sizes_of_leaves(arena, &model->topologies[i]);
	return tally;
}

/* Blocks with no fabric go by the first tree, so that both can be compared. */
static const topology_t *tree_of(const model_t *model,
				 const topology_t *topology)
{
	const topology_t *tree = topology_switches(topology);

	for (int i = 0; !tree && i < model->topology_count; i++)
		tree = topology_switches(&model->topologies[i]);
	return tree;
}

static void count_level(tally_t *tally, const grant_t *grant)
{
	const topology_t *tree =
		tree_of(tally->scenario->model, grant->topology);
	int lowest = tree ? topology_lowest_switch(tree, &grant->nodes) : NONE;

	tally->result->spanning += !!tree;
	tally->result->below_top +=
		lowest != NONE &&
		tree->units[lowest].level <
			tree->units[tree->scopes.at[tree->scopes.count - 1]]
				.level;
}

static void count_leaves(tally_t *tally, const grant_t *grant)
{
	const topology_t *topology = grant->topology;
	const ints_t *sizes =
		&tally->leaf_sizes[topology -
				   tally->scenario->model->topologies];
	ints_t used = { xcalloc(grant->nodes.count + 1, sizeof(int)), 0 };
	int needed = 0;

	for (int i = 0; i < grant->nodes.count; i++) {
		const ints_t *leaves =
			membership_sets(&topology->members, grant->nodes.at[i]);

		if (leaves->count)
			used.at[used.count++] = leaves->at[0];
	}
	for (int lack = used.count; lack > 0 && needed < sizes->count;)
		lack -= sizes->at[sizes->count - ++needed];
	ints_to_set(&used);
	tally->leaves_used += used.count;
	tally->leaves_needed += needed;
	if (used.count > 1)
		count_level(tally, grant);
	xfree(used.at);
}

static double fullness(const model_t *model, int layer, int64_t used)
{
	return layer == NONE
		       ? 0
		       : (double) used /
				 (double) MAX(model->layers[layer].capacity, 1);
}

static void book(tally_t *tally, const charge_t *charge, int sign)
{
	const model_t *model = tally->scenario->model;

	FOR_EACH (const debit_t, debit, charge->at, charge->count) {
		const layer_t *layer = &model->layers[debit->layer];
		resource_result_t *result =
			&tally->result->resources[layer->resource];
		int64_t used = layer->capacity - (tally->room[debit->layer] -=
						  sign * debit->amount);

		if (counts_in_total(model, debit->layer))
			tally->totals[layer->resource] += sign * debit->amount;
		result->peak =
			MAX(result->peak, tally->totals[layer->resource]);
		if (fullness(model, debit->layer, used) >
		    fullness(model, result->fullest, result->fullest_peak)) {
			result->fullest = debit->layer;
			result->fullest_peak = used;
		}
	}
}

/* A run without Strata has no record, so its jobs are spread equally. */
static charge_t charge_of(const tally_t *tally, const past_job_t *job,
			  const grant_t *grant, request_t request,
			  const char *comment)
{
	const model_t *model = tally->scenario->model;
	quote_t quote = {
		grant->kinds,
		job->cpus ? BY_CORE : BY_NODE,
		.gres = { { rates_find_gres(model, "gpu", job->gpu_type),
			    !job->gpu_type, 1 } },
		.gres_count = job->gpus > 0,
		.totals = { job->cpus, job->gpus },
	};
	estimate_t estimate = quote_estimate(&quote, &grant->nodes, NULL);
	arena_t *arena = arena_create();
	charge_t charge;

	record_recall(arena, model, comment, &grant->nodes, &request);
	request_price(arena, model, &request, &estimate.allocation, false);
	charge_compute(model, &request, &grant->nodes, tally->room, &charge,
		       NULL);
	arena_destroy(arena);
	return charge;
}

static void set_drawn(tally_t *tally, run_span_t *span, int watts)
{
	if (watts != span->drawn)
		draw_add(tally->draw, &span->nodes, span->metered,
			 watts - span->drawn);
	span->drawn = watts;
}

time_t tally_ramp(tally_t *tally, run_span_t *span, time_t now)
{
	time_t full = span->start + tally->scenario->ramp;
	int watts = now < full ? span->watts / RAMP_PARTS : span->watts;

	/* What it draws beyond its rate is not the devices' to hold. */
	set_drawn(tally, span,
		  watts - MAX(MIN(watts, span->full) - span->allowed, 0));
	return now < full ? full : 0;
}

draw_t *tally_draw(const tally_t *tally)
{
	return tally->draw;
}

static double work_done(const run_span_t *span, time_t now)
{
	return MIN(span->done + span->speed * (double) (now - span->since),
		   (double) span->work);
}

double tally_node_hours(const run_span_t *span, time_t now)
{
	return span->share * work_done(span, now) / 3600;
}

static void set_speed(const tally_t *tally, run_span_t *span, int share,
		      time_t now)
{
	span->done = work_done(span, now);
	span->since = now;
	span->speed = tally->scenario->curve->speeds[MAX(share, 1)];
	span->end = now + (time_t) MIN(((double) span->work - span->done) /
						       span->speed +
					       0.5,
				       LAST_STEP);
}

void tally_set_share(tally_t *tally, run_span_t *span, int share, time_t now)
{
	set_speed(tally, span, share, now);
	span->allowed =
		(int) (share_cost_at(&span->cost, span->minimum, share) /
		       span->nodes.count);
	tally_ramp(tally, span, now);
}

static void sum_range(const model_t *model, const grant_t *grant,
		      run_span_t *span)
{
	arena_t *arena = arena_create();
	share_range_t range =
		record_read_range(arena, model, grant->comment, &grant->nodes);

	span->minimum = range.minimum;
	for (int i = 0; range.asked && i < grant->nodes.count; i++) {
		span->cost.least += range.least[i];
		span->cost.swing += range.swing[i];
		span->cost.most += range.most[i];
	}
	arena_destroy(arena);
}

/*
 * Holds the job to the share that it pays. Returns its charge at the whole
 * rate.
 */
static charge_t slow_down(const tally_t *tally, const past_job_t *job,
			  const grant_t *grant, run_span_t *span)
{
	const model_t *model = tally->scenario->model;
	request_t whole = { 1,
			    .at = { { model->enforced, 0, true, NONE, 100 } } };
	charge_t charge = charge_of(tally, job, grant, whole, NULL);
	int64_t full = charge_total(model, &charge, model->enforced);
	int64_t paid = charge_total(model, &span->charge, model->enforced);

	if (paid >= full && !scenario_throttles(tally->scenario)) {
		charge_clear(&charge);
		return charge_copy(&span->charge);
	}
	span->full = (int) (full / grant->nodes.count);
	span->allowed = (int) (paid / grant->nodes.count);
	set_speed(tally, span, full ? (int) MIN(100 * paid / full, 100) : 100,
		  span->start);
	sum_range(model, grant, span);
	return charge;
}

run_span_t tally_start(tally_t *tally, const past_job_t *job,
		       const grant_t *grant, time_t now)
{
	time_t *wait = &tally->waits[job - tally->scenario->history->jobs];
	time_t run = grant->most_seconds && job->start == NO_START
			     ? MIN(job->run, grant->most_seconds)
			     : job->run;
	run_span_t span = { now,
			    now + run,
			    grant->share,
			    charge_of(tally, job, grant,
				      past_job_request(tally->scenario->model,
						       job),
				      grant->comment),
			    grant->nodes,
			    grant->metered,
			    .work = run,
			    .since = now,
			    .speed = 1 };
	charge_t unheld = scenario_slows(tally->scenario)
				  ? slow_down(tally, job, grant, &span)
				  : charge_copy(&span.charge);

	if (*wait == NONE)
		*wait = now - job->submit;
	if (grant->topology && grant->topology->unit_count)
		count_leaves(tally, grant);
	book(tally, &span.charge, 1);
	tally->busy += span.share;
	span.watts = draw_of_job(tally->draw, job, grant, &unheld);
	charge_clear(&unheld);
	tally_ramp(tally, &span, now);
	return span;
}

void tally_stop(tally_t *tally, run_span_t *span, time_t now)
{
	time_t counted = MIN(MIN(span->end, now), tally->last_submission);

	tally->node_seconds +=
		span->share * (double) MAX(counted - MAX(span->start, 0), 0);
	if (span->end <= now) {
		double slowdown = span->work
					  ? (double) (span->end - span->start) /
						    (double) span->work
					  : 1;

		tally->result->finished++;
		tally->result->node_hours +=
			span->share * (double) span->work / 3600;
		tally->slowdowns += slowdown;
		tally->result->worst_slowdown =
			MAX(tally->result->worst_slowdown, slowdown);
	}
	tally->busy -= span->share;
	book(tally, &span->charge, -1);
	charge_clear(&span->charge);
	set_drawn(tally, span, 0);
	xfree(span->nodes.at);
}

void tally_sample(tally_t *tally, time_t now)
{
	size_t size = tally->scenario->model->resource_count * sizeof(int64_t);

	*ARENA_PUSH(tally->arena, tally->samples, tally->sample_count) =
		(use_sample_t) {
			MAX(now, 0), tally->busy, draw_total(tally->draw),
			arena_copy(tally->arena, tally->totals, size)
		};
}

static void sum_up_waits(const tally_t *tally)
{
	const history_t *history = tally->scenario->history;
	int *classes = xcalloc(history->count, sizeof(*classes));

	for (int i = 0; i < history->count; i++) {
		while (classes[i] + 1 < SIZE_CLASSES &&
		       history->jobs[i].nodes >=
			       size_class_least(classes[i] + 1))
			classes[i]++;
	}
	result_group_waits(tally->result, tally->scenario, NULL, 1,
			   &tally->result->waits);
	result_group_waits(tally->result, tally->scenario, classes,
			   SIZE_CLASSES, tally->result->by_size);
	xfree(classes);
}

/* A sample holds from its time until the next one's. */
static void draw_sample(const tally_t *tally, const use_sample_t *sample,
			time_t until)
{
	result_t *result = tally->result;
	double from = (double) sample->time * POINTS / (double) result->span;
	double to = (double) until * POINTS / (double) result->span;

	for (int point = (int) from; from < to && point < to && point < POINTS;
	     point++) {
		result->curve[point] +=
			(MIN(to, point + 1) - MAX(from, point)) * sample->busy /
			MAX(result->nodes, 1);
		result->draw.curve[point] =
			MAX(result->draw.curve[point], (double) sample->watts);
		for (int i = 0; i < tally->scenario->model->resource_count;
		     i++) {
			double *peak = &result->resources[i].curve[point];

			*peak = MAX(*peak, (double) sample->totals[i]);
		}
	}
}

void tally_finish(tally_t *tally, time_t now)
{
	result_t *result = tally->result;

	result->span = MAX(now, 1);
	result->mean_slowdown = tally->slowdowns / MAX(result->finished, 1);
	result->utilisation =
		tally->node_seconds / MAX(result->nodes, 1) /
		(double) MIN(tally->last_submission, result->span);
	result->leaves = (double) tally->leaves_used /
			 (double) MAX(tally->leaves_needed, 1);
	sum_up_waits(tally);
	draw_finish(tally->draw, result->span);
	result->never_started =
		result->jobs - result->rejected - result->waits.jobs;
	for (int i = 0; i < tally->sample_count; i++)
		draw_sample(tally, &tally->samples[i],
			    i + 1 < tally->sample_count
				    ? tally->samples[i + 1].time
				    : now);
}
