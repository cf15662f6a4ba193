/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Prometheus' text format. The reader allows no name that needs escaping. */
#include "cli/outline.h"

enum {
	CAPACITY,
	BASE,
	USED,
	RESERVED,
	IDLE,
	CHARGED,
	MEASURED,
	LIMIT,
	METRIC_COUNT
};

static const struct {
	const char *name;
	const char *help;
} metrics[METRIC_COUNT] = {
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
	  "What its nodes draw, with base; an unmetered node counts as idle." },
	{ "strata_layer_limit",
	  "Its count, or a lower limit that is in force." },
};

static void print_sample(int metric, const section_t *resource,
			 const outline_row_t *row)
{
	int64_t values[METRIC_COUNT] = {
		row->capacity,	      row->layer->base, row->used,
		row->usage->reserved, row->layer->idle, row->gross.charged,
		row->gross.measured,  row->gross.limit
	};

	if (values[metric] == NONE)
		return;
	printf("%s{resource=\"%s\",layer=\"%s\"} ", metrics[metric].name,
	       resource->name, row->name);
	if (values[metric] == UNLIMITED)
		puts("+Inf");
	else
		printf("%" PRId64 "\n", values[metric]);
}

static void print_unmetered(const section_t *section)
{
	if (section->unmetered != NONE)
		printf("# HELP strata_unmetered_nodes Nodes with no usable reading.\n"
		       "# TYPE strata_unmetered_nodes gauge\n"
		       "strata_unmetered_nodes{resource=\"%s\"} %d\n",
		       section->name, section->unmetered);
}

void outline_print_metrics(const outline_t *outline)
{
	for (int metric = 0; metric < METRIC_COUNT; metric++) {
		printf("# HELP %s %s\n# TYPE %s gauge\n", metrics[metric].name,
		       metrics[metric].help, metrics[metric].name);
		for (int i = 0; i < outline->count; i++) {
			const section_t *section = &outline->sections[i];

			for (int j = 0; section->resource && j < section->count;
			     j++)
				print_sample(metric, section,
					     &section->rows[j]);
		}
	}
	for (int i = 0; i < outline->count; i++)
		print_unmetered(&outline->sections[i]);
}
