/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ledger/charge.h"

#include "ledger/licence.h"
#include "util/number.h"

typedef struct {
	const demand_t *demand;
	const resource_t *resource;
	const int64_t *room;
	int *nodes_in; /* by layer of the resource */
	int covered;
	charge_t *charge;
	shortfall_t shortfall;
	bool fits;
} tally_t;

void charge_add(charge_t *charge, int layer, int64_t amount)
{
	if (!(charge->count & (charge->count - 1)))
		xrecalloc(charge->at, MAX(1, 2 * charge->count),
			  sizeof(debit_t));
	charge->at[charge->count++] = (debit_t) { layer, amount };
}

static void count_nodes(tally_t *tally, const ints_t *nodes)
{
	for (int i = 0; i < nodes->count; i++) {
		const ints_t *layers = membership_sets(
			&tally->resource->members, nodes->at[i]);

		tally->covered += layers->count > 0;
		for (int j = 0; j < layers->count; j++)
			tally->nodes_in[layers->at[j]]++;
	}
}

static void debit(tally_t *tally, int layer, int64_t amount)
{
	charge_add(tally->charge, layer, amount);
	if (amount <= tally->room[layer])
		return;
	tally->fits = false;
	tally->shortfall = (shortfall_t) { tally->demand->resource, layer,
					   amount, tally->room[layer] };
}

/* With no room anywhere, the layer that comes closest takes the excess. */
static int choose_layer(const tally_t *tally)
{
	int overlapping = NONE, roomiest = NONE;

	for (int i = 0; i < tally->resource->count; i++) {
		int layer = tally->resource->first + i;
		bool has_room = tally->room[layer] >= tally->demand->amount;

		if (!tally->nodes_in[i])
			continue;
		if (has_room && tally->nodes_in[i] == tally->covered)
			return layer;
		if (has_room && overlapping == NONE)
			overlapping = layer;
		if (roomiest == NONE ||
		    tally->room[layer] > tally->room[roomiest])
			roomiest = layer;
	}
	return overlapping != NONE ? overlapping : roomiest;
}

static void charge_demand(tally_t *tally)
{
	const resource_t *resource = tally->resource;
	int64_t amount = tally->demand->amount;

	if (resource->mode == MODE_1) {
		int layer = tally->demand->layer != NONE ? tally->demand->layer
							 : choose_layer(tally);

		if (layer != NONE)
			debit(tally, layer, amount);
		return;
	}
	for (int i = 0; i < resource->count; i++) {
		if (tally->nodes_in[i])
			debit(tally, resource->first + i,
			      resource->mode == MODE_3
				      ? amount * tally->nodes_in[i]
				      : amount);
	}
}

bool charge_compute(const model_t *model, const request_t *request,
		    const ints_t *nodes, const int64_t *room, charge_t *charge,
		    shortfall_t *shortfall)
{
	bool fits = true;

	*charge = (charge_t) { 0 };
	for (int i = 0; i < request->count; i++) {
		const demand_t *demand = &request->at[i];
		tally_t tally = {
			.demand = demand,
			.resource = &model->resources[demand->resource],
			.room = room,
			.charge = charge,
			.fits = true,
		};

		if (!demand->amount)
			continue;
		tally.nodes_in = xcalloc(tally.resource->count, sizeof(int));
		count_nodes(&tally, nodes);
		charge_demand(&tally);
		xfree(tally.nodes_in);
		if (tally.covered < nodes->count && !demand->implied) {
			tally.fits = false;
			tally.shortfall =
				(shortfall_t) { demand->resource, NONE,
						demand->amount, 0 };
		}
		if (fits && !tally.fits && shortfall)
			*shortfall = tally.shortfall;
		fits &= tally.fits;
	}
	return fits;
}

bool charge_fits(const model_t *model, const request_t *request,
		 const ints_t *nodes, const int64_t *room,
		 shortfall_t *shortfall)
{
	charge_t charge;
	bool fits =
		charge_compute(model, request, nodes, room, &charge, shortfall);

	charge_clear(&charge);
	return fits;
}

void charge_add_layer(const model_t *model, charge_t *charge, int layer,
		      int64_t amount)
{
	bool climbs =
		model->resources[model->layers[layer].resource].mode == MODE_3;

	for (; layer != NONE;
	     layer = climbs ? model->layers[layer].parent : NONE)
		charge_add(charge, layer, amount);
}

/* A resource's bare name stands for each of its outermost layers. */
static void add_reserved_item(const model_t *model, const licence_t *item,
			      charge_t *charge)
{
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

void charge_add_reserved(const model_t *model, const char *licences,
			 charge_t *charge)
{
	char *copy = xstrdup(licences), *rest = copy;
	licence_t item;

	while (copy && licence_next(&rest, &item))
		add_reserved_item(model, &item, charge);
	xfree(copy);
}

void charge_clear(charge_t *charge)
{
	xfree(charge->at);
	charge->count = 0;
}

char *shortfall_describe(const model_t *model, const shortfall_t *shortfall)
{
	const char *resource = model->resources[shortfall->resource].name;
	const layer_t *layer;

	if (shortfall->layer == NONE)
		return xstrdup_printf(
			"needs more nodes than it can have in the layers of %s",
			resource);
	layer = &model->layers[shortfall->layer];
	return xstrdup_printf(
		"needs %" PRId64
		" of %s in layer %s, which has room for %" PRId64 "%s",
		shortfall->need, resource, layer->name, MAX(shortfall->room, 0),
		layer->disabled && shortfall->room <= 0 ? " (disabled)" : "");
}

bool shortfall_parse(const model_t *model, const char *text,
		     shortfall_t *shortfall)
{
	char need[21], resource[128], layer[128], room[21];

	if (sscanf(text,
		   "needs %20s of %127s in layer %127[^,], which has room for %20s",
		   need, resource, layer, room) != 4)
		return false;
	shortfall->resource = names_find(&model->resource_names, resource);
	shortfall->layer =
		shortfall->resource == NONE
			? NONE
			: model_layer(model, shortfall->resource, layer);
	return shortfall->layer != NONE &&
	       !number_parse(need, UNLIMITED, &shortfall->need) &&
	       !number_parse(room, UNLIMITED, &shortfall->room);
}
