/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/view/view.h"

void print_charge(const model_t *model, const charge_t *charge)
{
	FOR_EACH (const debit_t, debit, charge->at, charge->count) {
		const resource_t *own = layer_resource(model, debit->layer);

		printf("  %s/%s pays %s\n", own->name,
		       model->layers[debit->layer].name,
		       amount_text(debit->amount, own->unit).text);
	}
}

void put_charge(json_object *report, const model_t *model,
		const charge_t *charge)
{
	json_object *list = put_list(report, "charges");

	for (int i = 0; i < charge->count; i++) {
		const layer_t *layer = &model->layers[charge->at[i].layer];
		json_object *debit = append_object(list);

		put_text(debit, "resource",
			 model->resources[layer->resource].name);
		put_text(debit, "layer", layer->name);
		put_number(debit, "amount", charge->at[i].amount);
	}
}

void put_holder(json_object *list, const holder_t *holder)
{
	json_object *object = append_object(list);

	put_number(object, "job", holder->job->id);
	put_text(object, "name", holder->job->name);
	put_text(object, "user", holder->job->user);
	put_number(object, "amount", holder->amount);
	put_time(object, "end", holder->job->end);
}

json_object *put_limit(json_object *report, const model_t *model,
		       const shortfall_t *shortfall)
{
	json_object *limit = put_object(report, "limit");

	put_text(limit, "resource", model->resources[shortfall->resource].name);
	put_text(limit, "layer", model->layers[shortfall->layer].name);
	put_number(limit, "need", shortfall->need);
	put_number(limit, "room", MAX(shortfall->room, 0));
	return limit;
}
