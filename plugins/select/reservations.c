/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "select/reservations.h"

#include "ledger/licence.h"
#include "util/number.h"

static time_t last_read;

/* A resource's bare name stands for each of its outermost layers. */
static void add_item(const licence_t *item, charge_t *charge)
{
	const model_t *model = site.model;
	char *layer_name = strchr(item->name, LAYER_SEPARATOR);
	int64_t amount = 1;
	int id, layer;

	if (layer_name)
		*layer_name++ = '\0';
	id = names_find(&model->resource_names, item->name);
	if (id == NONE ||
	    (item->value && number_parse(item->value, UINT32_MAX, &amount)))
		return;
	if (layer_name) {
		if ((layer = model_layer(model, id, layer_name)) != NONE)
			charge_add_layer(model, charge, layer, amount);
		return;
	}
	for (int i = 0; i < model->resources[id].count; i++) {
		layer = model->resources[id].first + i;
		if (model->layers[layer].parent == NONE)
			charge_add_layer(model, charge, layer, amount);
	}
}

static int add_reservation(void *record, void *ledger)
{
	const slurmctld_resv_t *reservation = record;
	char *copy = xstrdup(reservation->licenses), *rest = copy;
	charge_t charge = { 0 };
	licence_t item;

	while (copy && licence_next(&rest, &item))
		add_item(&item, &charge);
	xfree(copy);
	if (charge.count) {
		claim_t *claim = ledger_add(ledger, CLAIM_RESERVED,
					    reservation->resv_id, &charge);

		claim->pool = reservation->resv_id;
		claim->start = reservation->start_time;
		claim->end = reservation->end_time;
	}
	return 0;
}

void reservations_sync(ledger_t *ledger)
{
	if (last_read > last_resv_update)
		return;
	last_read = time(NULL);
	while (ledger_count(ledger, CLAIM_RESERVED))
		ledger_remove(ledger, CLAIM_RESERVED,
			      ledger_at(ledger, CLAIM_RESERVED, 0)->owner);
	if (resv_list)
		list_for_each_ro(resv_list, add_reservation, ledger);
}

void reservations_forget(void)
{
	last_read = 0;
}
