/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "power/internal.h"

/* Whether each node that has readings has had one since the layer went over. */
static bool is_seen_twice(const meter_t *meter, int layer)
{
	const ints_t *ids = &meter->model->layers[layer].nodes;
	bool has_reading = false;

	for (int i = 0; i < ids->count; i++) {
		const metered_node_t *node = &meter->nodes[ids->at[i]];

		if (node->watts && node->round < meter->over_since[layer])
			return false;
		has_reading |= node->watts;
	}
	return has_reading;
}

void overdraw_find_counts(const model_t *model, const limit_t *limits,
			  int count, time_t now, int64_t *counts)
{
	for (int i = 0; i < model->layer_count; i++)
		counts[i] = model->layers[i].count;
	for (int i = 0; i < count; i++) {
		if (limits[i].shed && limit_is_in_force(&limits[i], now))
			counts[limits[i].layer] =
				MIN(counts[limits[i].layer], limits[i].count);
	}
}

/* Nothing, unless the going of every job would cure it. */
static int64_t excess_over(const meter_t *meter, int layer, int64_t count)
{
	const model_t *model = meter->model;
	int id = model->layers[layer].resource;
	int64_t room = count - model->layers[layer].base;

	if (!model_is_metered(model, id) || model->resources[id].observe ||
	    meter->tallies[TALLY_JOBLESS][layer] > room)
		return 0;
	return MAX(meter->tallies[TALLY_PROVEN][layer] - room, 0);
}

bool overdraw_find(meter_t *meter, const limit_t *limits, int count, time_t now,
		   int64_t *excess)
{
	bool any = false;

	overdraw_find_counts(meter->model, limits, count, now, excess);
	for (int i = 0; i < meter->model->layer_count; i++) {
		int64_t over = excess_over(meter, i, excess[i]);

		if (!over || meter->over_by[i] <= 0) {
			meter->over_since[i] = over ? meter->round : 0;
			meter->over_by[i] = over;
		}
		meter->over_by[i] = MIN(meter->over_by[i], over);
		excess[i] =
			over && is_seen_twice(meter, i) ? meter->over_by[i] : 0;
		any |= excess[i] > 0;
	}
	return any;
}
