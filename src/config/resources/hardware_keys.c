/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "config/resources/resources.h"

#define DEFAULT_MARGIN 10
#define DEFAULT_MAX_AGE 120
#define LONGEST_MAX_AGE 3600

enum {
	METER_TRUST,
	METER_MARGIN,
	METER_SHED,
	METER_READINGS,
	METER_MAX_AGE,
	METER_NODES,
	METER_COUNT
};

static const char *const meter_keys[METER_COUNT] = { "trust_after", "margin",
						     "shed",	    "readings",
						     "max_age",	    "nodes" };

static time_t read_time(reader_t *reader, const item_t *item, const char *key)
{
	const char *text = item_text(reader, item, key);
	int seconds;

	if (!item || !text)
		return 0;
	if ((seconds = number_parse_time(text)) > 0)
		return seconds;
	diag_error(
		reader->diags, item->where,
		"%s is \"%.40s\"; write a time above 0 as for sbatch --time, such as 10 for ten minutes",
		key, text);
	return 0;
}

static void read_sources(reader_t *reader, const item_t **values,
			 metering_t *metering)
{
	const item_t *path = values[METER_READINGS],
		     *age = values[METER_MAX_AGE], *nodes = values[METER_NODES];

	metering->readings = arena_strdup(reader->model->arena,
					  item_text(reader, path, "readings"));
	metering->max_age =
		age ? read_time(reader, age, "max_age") : DEFAULT_MAX_AGE;
	metering->by_nodes = !nodes || item_flag(reader, nodes, "nodes");
	if (path && metering->readings && *metering->readings != '/')
		diag_error(
			reader->diags, path->where,
			"readings is \"%.80s\"; give the file's whole path, from /",
			metering->readings);
	if (age && metering->max_age > LONGEST_MAX_AGE)
		diag_error(
			reader->diags, age->where,
			"max_age is over an hour; it counts minutes, so write 2 for two of them, or 0:30 for 30 seconds");
	if (age && !path)
		diag_warning(
			reader->diags, age->where,
			"max_age has no effect without readings; add that, or remove max_age");
	if (nodes && !metering->by_nodes && (!path || metering->trust_after))
		diag_error(
			reader->diags, nodes->where,
			path ? "trust_after needs the nodes' own readings; remove it, or \"nodes: false\""
			     : "with \"nodes: false\" nothing is metered; add readings, or remove the meter");
}

static int read_margin(reader_t *reader, const item_t *item)
{
	const char *text = item_text(reader, item, "margin");
	int percent = DEFAULT_MARGIN;

	if (item && text &&
	    (!amount_parse_share(text, &percent) || percent == NONE))
		diag_error(
			reader->diags, item->where,
			"margin is \"%.40s\"; write a whole number from 0%% to 100%%, with the sign",
			text);
	return percent;
}

/* Returns whether the meter is on. */
static bool read_meter(reader_t *reader, const resource_t *resource,
		       const item_t *item, metering_t *metering)
{
	const item_t *values[METER_COUNT] = { 0 };

	if (!item || (item->kind == ITEM_MAP
			      ? !item_fields(reader, item, "meter", meter_keys,
					     METER_COUNT, values)
			      : !item_flag(reader, item, "meter")))
		return false;
	*metering =
		(metering_t) { resource->leader, item->where,
			       read_time(reader, values[METER_TRUST],
					 "trust_after"),
			       read_margin(reader, values[METER_MARGIN]),
			       item_flag(reader, values[METER_SHED], "shed") };
	read_sources(reader, values, metering);
	if (values[METER_TRUST] && !resource->minimum &&
	    !resource->minimum_share)
		diag_error(
			reader->diags, values[METER_TRUST]->where,
			"trust_after needs a minimum, or a job that idles at first would come to pay nothing; give %s one",
			resource->name);
	if (values[METER_MARGIN] && !values[METER_TRUST])
		diag_warning(
			reader->diags, values[METER_MARGIN]->where,
			"margin has no effect without trust_after; add that, or remove the margin");
	if (metering->shed && resource->observe)
		diag_error(
			reader->diags, item->where,
			"observe stops no job, and shed does; keep one of the two");
	if (metering->shed && !resource->rate_count && !metering->readings)
		diag_warning(
			reader->diags, item->where,
			"without rates a wild reading cannot be told from a true one, and two of them would shed jobs; add rates");
	return true;
}

/* A node has one meter, and each device one limit. */
static bool may_have(reader_t *reader, const resource_t *resource,
		     const item_t *item, const char *key, int other)
{
	if (other != NONE)
		diag_error(
			reader->diags, item->where,
			"%s already has %s, and only one resource may; let %s follow it",
			reader->model->resources[other].name, key,
			resource->name);
	else if (resource->unit && strcmp(resource->unit, "W") != 0)
		diag_error(
			reader->diags, item->where,
			"%s works in watts, and %s is counted in %s; write \"unit: W\"",
			key, resource->name, resource->unit);
	return other == NONE;
}

static void check_enforce(reader_t *reader, const resource_t *resource,
			  const item_t *item)
{
	if (!resource->minimum_share)
		diag_error(
			reader->diags, item->where,
			"enforce needs rates and a minimum that is a share; write it as in \"minimum: 60%%\"");
	if (resource->observe)
		diag_error(
			reader->diags, item->where,
			"observe slows no job, and enforce does; keep one of the two");
}

void hardware_keys_read(reader_t *reader, resource_t *resource,
			const item_t *meter, const item_t *enforce)
{
	model_t *model = reader->model;
	metering_t metering;

	if (read_meter(reader, resource, meter, &metering) &&
	    may_have(reader, resource, meter, "meter", model->meter.resource))
		model->meter = metering;
	if (!item_flag(reader, enforce, "enforce") ||
	    !may_have(reader, resource, enforce, "enforce", model->enforced))
		return;
	check_enforce(reader, resource, enforce);
	model->enforced = resource->leader;
	model->enforced_where = enforce->where;
}
