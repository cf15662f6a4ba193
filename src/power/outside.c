/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "power/internal.h"

/* Another machine's clock may be so far ahead. */
#define SKEW_SECONDS 5

outside_t *outside_create(ledger_t *ledger, bool has_history, time_t now)
{
	const model_t *model = ledger_model(ledger);
	outside_t *outside;

	if (model->meter.resource == NONE || !model->meter.readings)
		return NULL;
	outside = xmalloc(sizeof(*outside));
	*outside = (outside_t) {
		model,
		ledger,
		has_history ? now : 0,
		0,
		xcalloc(model->layer_count + 1, sizeof(outside_layer_t)),
		xcalloc(model->layer_count + 1, sizeof(int64_t))
	};
	return outside;
}

void outside_destroy(outside_t *outside)
{
	if (!outside)
		return;
	for (int i = 0; i < outside->model->layer_count; i++)
		xfree(outside->layers[i].past);
	xfree(outside->layers);
	xfree(outside->strays);
	xfree(outside);
}

static int64_t booked_in(const outside_t *outside, int layer)
{
	return ledger_used(outside->ledger)[layer] -
	       ledger_stray_of(outside->ledger, STRAY_OUTSIDE, layer);
}

/* Only changes are kept, and only for as long as a reading may look back. */
void outside_note_loads(outside_t *outside, const int64_t *surplus, time_t now)
{
	time_t oldest =
		now - outside->model->meter.max_age - METER_SETTLE_SECONDS;

	for (int i = 0; i < outside->model->layer_count; i++) {
		outside_layer_t *own = &outside->layers[i];
		past_load_t load = { now, booked_in(outside, i), surplus[i] };
		int last = own->past_count - 1;

		if (last >= 0 && own->past[last].booked == load.booked &&
		    own->past[last].surplus == load.surplus)
			continue;
		while (own->past_count > 1 && own->past[1].time <= oldest)
			memmove(own->past, own->past + 1,
				--own->past_count * sizeof(load));
		*XPUSH(own->past, own->past_count) = load;
	}
}

/*
 * A layer's loads around a reading's time. A sensor may lag by up to
 * METER_SETTLE_SECONDS.
 */
typedef struct {
	past_load_t then;
	int64_t highest;
	int64_t highest_surplus;
} loads_seen_t;

static loads_seen_t look_back(const outside_layer_t *own, time_t time)
{
	loads_seen_t seen = { own->past[0], .highest_surplus = -UNLIMITED };

	/* A job that began in that second is first noted in the next. */
	for (int i = 0;
	     i < own->past_count && (!i || own->past[i].time <= time + 1);
	     i++) {
		const past_load_t *load = &own->past[i];

		if (i + 1 < own->past_count &&
		    load[1].time <= time - METER_SETTLE_SECONDS)
			continue;
		if (load->time <= time)
			seen.then = *load;
		seen.highest = MAX(seen.highest, load->booked + load->surplus);
		seen.highest_surplus = MAX(seen.highest_surplus, load->surplus);
	}
	return seen;
}

/*
 * A fall of the shares that the sensor has yet to show neither makes an excess
 * nor hides one.
 */
static void count_reading(outside_t *outside, int id,
			  const layer_reading_t *reading)
{
	const layer_t *layer = &outside->model->layers[id];
	outside_layer_t *own = &outside->layers[id];
	loads_seen_t seen = look_back(own, reading->time);
	int64_t above = reading->watts - layer->base - layer->idle,
		unbooked = above - seen.then.booked;

	own->excess = MAX(MAX(unbooked - seen.highest_surplus,
			      MIN(own->excess, unbooked - seen.then.surplus)),
			  0);
	own->watts[1] = own->is_fresh && reading->time > own->read_at
				? own->watts[0]
				: 0;
	own->beyond[1] = own->beyond[0];
	own->watts[0] = reading->watts;
	own->beyond[0] = reading->time - METER_SETTLE_SECONDS < outside->since
				 ? -UNLIMITED
				 : above - seen.highest;
	own->read_at = reading->time;
	own->keeps_until = reading->time + outside->model->meter.max_age +
			   OUTSIDE_KEEP_SECONDS;
	own->is_fresh = true;
}

static void lose_reading(outside_layer_t *own, time_t now)
{
	own->is_fresh = false;
	own->keeps_until = MIN(own->keeps_until, now + OUTSIDE_KEEP_SECONDS);
}

/* A bare name is the metered resource's, or else a follower's. */
static int layer_named(const model_t *model, const char *name)
{
	int layer = model_layer(model, model->meter.resource, name);

	for (int id = 0; layer == NONE && id < model->resource_count; id++) {
		if (model_is_metered(model, id))
			layer = model_layer(model, id, name);
	}
	if (layer == NONE)
		layer = license_string_layer(model, name);
	return layer != NONE && model_is_metered(model,
						 model->layers[layer].resource)
		       ? layer
		       : NONE;
}

static const char *judge(const outside_t *outside, int id,
			 const layer_reading_t *reading, time_t now)
{
	if (reading->fault)
		return reading->fault;
	if (outside->layers[id].file == outside->file)
		return "has been given already; add up its meters, and write one line";
	if (!reading->watts ||
	    reading->watts > 2 * outside->model->layers[id].count ||
	    reading->watts > UINT32_MAX)
		return "is 0, or above twice the layer's count; check the meter and the unit";
	if (reading->time > now + SKEW_SECONDS)
		return "has a time in the future; check the clock, and write seconds since 1970";
	return NULL;
}

/* After a restart, a stale reading still tells what the excess last was. */
static void take_line(outside_t *outside, layer_reading_t *reading, time_t now)
{
	int id = layer_named(outside->model, reading->layer);
	outside_layer_t *own;

	if (id == NONE) {
		reading->fault =
			"is no layer of the metered resource or of one that follows it";
		return;
	}
	own = &outside->layers[id];
	if ((reading->fault = judge(outside, id, reading, now)))
		lose_reading(own, now);
	else if (reading->time > own->read_at ||
		 (reading->time == own->read_at &&
		  (reading->watts != own->watts[0] || !own->is_fresh)))
		count_reading(outside, id, reading);
	if (!reading->fault &&
	    reading->time < now - outside->model->meter.max_age)
		reading->fault = "is older than max_age";
	own->is_named = outside->has_named = true;
	own->file = outside->file;
}

void outside_take(outside_t *outside, layer_reading_t *readings, int count,
		  time_t now)
{
	outside->file++;
	FOR_EACH (layer_reading_t, reading, readings, count)
		take_line(outside, reading, now);
}

/*
 * Narrower layers come first. One with no reading has the excesses of those
 * inside it.
 */
bool outside_update(outside_t *outside, time_t now)
{
	const model_t *model = outside->model;
	bool has_aged = false;

	memset(outside->strays, 0,
	       model->layer_count * sizeof(*outside->strays));
	for (int i = 0; i < model->layer_count; i++) {
		outside_layer_t *own = &outside->layers[i];

		if (own->is_fresh &&
		    own->read_at < now - model->meter.max_age) {
			lose_reading(own, now);
			has_aged = true;
		}
		if (now > own->keeps_until)
			own->excess = 0;
		outside->strays[i] =
			own->is_fresh ? own->excess
				      : MAX(own->excess, outside->strays[i]);
		if (model->layers[i].parent != NONE)
			outside->strays[model->layers[i].parent] +=
				outside->strays[i];
	}
	return ledger_set_stray(outside->ledger, STRAY_OUTSIDE,
				outside->strays) ||
	       has_aged;
}

/*
 * Until a file has been read, the outermost layers stand for those that it will
 * name.
 */
bool outside_is_unmetered(const outside_t *outside, int layer)
{
	const layer_t *own = &outside->model->layers[layer];

	if (!outside->has_named)
		return own->parent == NONE &&
		       own->resource == outside->model->meter.resource;
	return outside->layers[layer].is_named &&
	       !outside->layers[layer].is_fresh;
}

/*
 * Nothing, unless two readings were over and the going of every job would cure
 * it.
 */
static int64_t excess_over(const outside_t *outside, int id, int64_t count,
			   int64_t least)
{
	const layer_t *layer = &outside->model->layers[id];
	const outside_layer_t *own = &outside->layers[id];
	int64_t room = count - layer->base - layer->idle -
		       MIN(own->beyond[0], own->beyond[1]);
	int64_t jobless =
		ledger_stray(outside->ledger, id) - outside->strays[id];

	if (!own->is_fresh || MIN(own->watts[0], own->watts[1]) <= count ||
	    jobless > room || layer_resource(outside->model, id)->observe)
		return 0;
	return MAX(booked_in(outside, id) + least - room, 0);
}

bool outside_find_overdraw(const outside_t *outside, const limit_t *limits,
			   int count, const int64_t *least, time_t now,
			   int64_t *excess)
{
	bool any = false;

	overdraw_find_counts(outside->model, limits, count, now, excess);
	for (int i = 0; i < outside->model->layer_count; i++)
		any |= (excess[i] = excess_over(outside, i, excess[i],
						least[i])) > 0;
	return any;
}
