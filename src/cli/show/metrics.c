/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Prometheus' text format. A figure that is not known has no sample. */
#include "cli/show/show.h"

typedef struct {
	const char *name;
	const char *help;
} gauge_t;

static const gauge_t layer_gauges[] = {
	{ "strata_layer_capacity",
	  "What jobs may hold in the layer: count less base and idle." },
	{ "strata_layer_base", "The fixed load on the layer." },
	{ "strata_layer_used", "What jobs hold in the layer." },
	{ "strata_layer_reserved",
	  "What active reservations set aside in the layer." },
	{ "strata_layer_idle", "What the layer's nodes draw when idle." },
	{ "strata_layer_charged",
	  "What the layer is charged, with base and idle." },
	{ "strata_layer_measured",
	  "What its nodes draw, with base; an unmetered node adds what it counts as." },
	{ "strata_layer_limit",
	  "Its count, or a lower limit that is in force." },
	{ "strata_layer_over",
	  "By how much jobs and active reservations together pass its capacity." },
	{ "strata_layer_overrun",
	  "What jobs hold in it past their time limits." },
	{ "strata_layer_waiting_jobs",
	  "Pending jobs that it held when they were last tried." },
	{ "strata_layer_waiting_demand", "What those jobs need of it." },
	{ "strata_layer_next_window_timestamp_seconds",
	  "When its next reservation or limit starts." },
	{ "strata_layer_next_window_amount",
	  "What that takes from its capacity." },
	{ "strata_layer_stray",
	  "Of what is used, what nodes draw with no job to count it against." },
	{ "strata_layer_awake",
	  "Of what is used, what nodes idle at above their powered_down." },
	{ "strata_layer_no_reading",
	  "Whether the file of readings should have one for it, and has none that counts." },
};

static const gauge_t block_gauges[] = {
	{ "strata_free_blocks", "Idle whole blocks of a size." },
	{ "strata_largest_job_nodes",
	  "The largest job, up to a size, that the idle nodes of the blocks could start." },
};

static void print_heading(const gauge_t *gauge)
{
	printf("# HELP %s %s\n# TYPE %s gauge\n", gauge->name, gauge->help,
	       gauge->name);
}

static int64_t layer_value(const view_t *view, const outline_row_t *row,
			   int gauge)
{
	const layer_use_t *usage = row->usage;
	const layer_window_t *next = usage->next_window;
	bool sees_jobs = view->live && !view->jobs_hidden;
	int64_t values[COUNT_OF(layer_gauges)] = {
		row->capacity,
		row->layer->base,
		row->used,
		usage->reserved,
		row->layer->idle,
		row->gross.charged,
		row->gross.measured,
		row->gross.limit,
		row->over,
		sees_jobs ? usage->overrun : NONE,
		sees_jobs ? usage->waiting_jobs : NONE,
		sees_jobs ? usage->waiting_demand : NONE,
		next ? next->start : NONE,
		next ? next->amount : NONE,
		row_stray(row),
		row->layer->waking ? usage->awake : NONE,
		view->live && view->model->meter.readings &&
				model_is_metered(view->model,
						 row->layer->resource)
			? usage->is_unmetered
			: NONE,
	};

	return values[gauge];
}

/* The reader allows no resource or layer a name that needs escaping. */
static void print_layers(const view_t *view, const section_t *section,
			 int gauge)
{
	for (int i = 0; section->resource && i < section->count; i++) {
		int64_t value = layer_value(view, &section->rows[i], gauge);

		if (value == NONE)
			continue;
		printf("%s{resource=\"%s\",layer=\"%s\"} ",
		       layer_gauges[gauge].name, section->name,
		       section->rows[i].name);
		if (value == UNLIMITED)
			puts("+Inf");
		else
			printf("%" PRId64 "\n", value);
	}
}

static void print_blocks(const section_t *section, int gauge)
{
	FOR_EACH (const block_level_t, level, section->levels,
		  section->level_count) {
		int value = gauge ? level->largest_job : level->free_blocks;

		if (value == NONE)
			continue;
		printf("%s{topology=\"", block_gauges[gauge].name);
		for (const char *c = section->name; *c; c++)
			printf("%s%c", strchr("\"\\", *c) ? "\\" : "", *c);
		printf("\",size=\"%d\"} %d\n", level->size, value);
	}
}

static void print_meter(const view_t *view, const section_t *section)
{
	if (section->unmetered == NONE)
		return;
	print_heading(&(gauge_t) { "strata_unmetered_nodes",
				   "Nodes with no usable reading." });
	printf("strata_unmetered_nodes{resource=\"%s\"} %d\n", section->name,
	       section->unmetered);
	if (view->jobs_hidden)
		return;
	print_heading(&(gauge_t) { "strata_overdrawing_jobs",
				   "Jobs that draw more than their charges." });
	printf("strata_overdrawing_jobs{resource=\"%s\"} %d\n", section->name,
	       draws_count_overdrafts(view));
}

static void print_shares(const view_t *view, const section_t *section)
{
	static const gauge_t gauges[] = {
		{ "strata_slowed_jobs",
		  "Running jobs below the share that they asked for." },
		{ "strata_lowest_share",
		  "The lowest share among those, in percent of the rate; otherwise 100." },
		{ "strata_credited_seconds",
		  "Time credited to the running jobs for having been slowed." },
	};
	share_sums_t sums = shares_sum(view);
	int64_t values[COUNT_OF(gauges)] = { sums.slowed, sums.lowest,
					     sums.credit };

	for (int i = 0; i < COUNT_OF(gauges); i++) {
		print_heading(&gauges[i]);
		printf("%s{resource=\"%s\"} %" PRId64 "\n", gauges[i].name,
		       section->name, values[i]);
	}
}

static void print_gap(const view_t *view, const outline_t *outline,
		      gap_kind_t kind)
{
	gauge_t gauge = { arena_printf(view->arena, "strata_%s",
				       gap_words[kind].key),
			  gap_words[kind].help };
	ints_t nodes;

	print_heading(&gauge);
	FOR_EACH (const section_t, section, outline->sections, outline->count) {
		if (section->resource &&
		    gap_find(view, section->resource, kind, &nodes))
			printf("%s{resource=\"%s\"} %d\n", gauge.name,
			       section->name, nodes.count);
	}
}

void outline_print_metrics(const view_t *view, const outline_t *outline)
{
	for (int gauge = 0; gauge < COUNT_OF(layer_gauges); gauge++) {
		print_heading(&layer_gauges[gauge]);
		for (int i = 0; i < outline->count; i++)
			print_layers(view, &outline->sections[i], gauge);
	}
	for (int gauge = 0; gauge < COUNT_OF(block_gauges); gauge++) {
		print_heading(&block_gauges[gauge]);
		for (int i = 0; i < outline->count; i++)
			print_blocks(&outline->sections[i], gauge);
	}
	FOR_EACH (const section_t, section, outline->sections, outline->count) {
		print_meter(view, section);
		if (draws_have_shares(view, section->resource))
			print_shares(view, section);
	}
	for (gap_kind_t kind = 0; kind < GAP_KINDS; kind++)
		print_gap(view, outline, kind);
	if (!view->is_in_force)
		return;
	print_heading(&(gauge_t) {
		"strata_last_good_file",
		"Whether the resource file has errors, so that the last good one is in force." });
	printf("strata_last_good_file %d\n", !!view->fault);
	print_heading(&(gauge_t) {
		"strata_files_differing",
		"Files on this machine that are not what slurmctld has in force." });
	printf("strata_files_differing %d\n", view->other_files.count);
}
