/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/overdraw.h"

typedef enum {
	DRAW_AWAITED, /* the readings still have a victim in them */
	DRAW_SEEN_ONCE,
	DRAW_SEEN_TWICE,
} evidence_t;

static evidence_t weigh(const meter_t *meter, int layer)
{
	const ints_t *ids = &meter->model->layers[layer].nodes;
	evidence_t evidence =
		meter->over_since[layer] ? DRAW_SEEN_TWICE : DRAW_SEEN_ONCE;

	for (int i = 0; i < ids->count; i++) {
		const metered_node_t *node = &meter->nodes[ids->at[i]];

		if (node->is_awaited)
			return DRAW_AWAITED;
		for (const stake_t *stake = node->stakes; stake;
		     stake = stake->next) {
			if (stake->job->is_victim)
				return DRAW_AWAITED;
		}
		if (node->watts && node->round < meter->over_since[layer])
			evidence = DRAW_SEEN_ONCE;
	}
	return evidence;
}

bool overdraw_find(meter_t *meter, const limit_t *limits, int count, time_t now,
		   int64_t *excess)
{
	const model_t *model = meter->model;
	bool any = false;

	for (int i = 0; i < model->layer_count; i++)
		excess[i] = model->layers[i].base + meter->measured[i] -
			    model->layers[i].count;
	for (const limit_t *limit = limits; count && limit < limits + count;
	     limit++) {
		if (limit->shed && limit_is_in_force(limit, now))
			excess[limit->layer] =
				MAX(excess[limit->layer],
				    model->layers[limit->layer].base +
					    meter->measured[limit->layer] -
					    limit->count);
	}
	for (int i = 0; i < model->layer_count; i++) {
		int id = model->layers[i].resource;
		bool is_over = excess[i] > 0 && model_is_metered(model, id) &&
			       !model->resources[id].observe;
		evidence_t evidence = is_over ? weigh(meter, i) : DRAW_AWAITED;

		if (evidence == DRAW_AWAITED)
			meter->over_since[i] = 0;
		else if (!meter->over_since[i])
			meter->over_since[i] = meter->round;
		excess[i] = evidence == DRAW_SEEN_TWICE ? excess[i] : 0;
		any |= evidence == DRAW_SEEN_TWICE;
	}
	return any;
}
