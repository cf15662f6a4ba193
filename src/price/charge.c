/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "price/price.h"

typedef struct {
	const model_t *model;
	const request_t *request;
	const demand_t *demand;
	const resource_t *resource;
	const int64_t *room;
	int *nodes_in; /* by layer of the resource */
	int64_t *sums; /* the same, if the nodes' prices may differ */
	int covered;
	charge_t *charge;
	shortfall_t shortfall;
	bool fits;
} pricing_t;

void charge_add(charge_t *charge, int layer, int64_t amount)
{
	if (!(charge->count & (charge->count - 1)))
		xrecalloc(charge->at, MAX(1, 2 * charge->count),
			  sizeof(debit_t));
	charge->at[charge->count++] = (debit_t) { layer, amount };
}

charge_t charge_copy(const charge_t *charge)
{
	charge_t copy = { 0 };

	for (int i = 0; i < charge->count; i++)
		charge_add(&copy, charge->at[i].layer, charge->at[i].amount);
	return copy;
}

static int64_t room_in(const pricing_t *pricing, int layer)
{
	return pricing->room ? pricing->room[layer]
			     : pricing->model->layers[layer].capacity;
}

static int price_at(const pricing_t *pricing, int nth, int node)
{
	const demand_t *demand = pricing->demand;

	if (!price_is_due(pricing->model, demand, node))
		return 0;
	return demand->prices ? demand->prices[nth]
			      : quote_price(pricing->model, pricing->request,
					    demand, node, NULL, true);
}

static void count_nodes(pricing_t *pricing, const ints_t *nodes)
{
	for (int i = 0; i < nodes->count; i++) {
		const ints_t *layers = membership_sets(
			&pricing->resource->members, nodes->at[i]);
		int price =
			pricing->sums ? price_at(pricing, i, nodes->at[i]) : 0;

		pricing->covered += layers->count > 0;
		for (int j = 0; j < layers->count; j++)
			pricing->nodes_in[layers->at[j]]++;
		for (int j = 0; price && j < layers->count; j++)
			pricing->sums[layers->at[j]] += price;
	}
}

static void debit(pricing_t *pricing, int layer, int64_t amount)
{
	charge_add(pricing->charge, layer, amount);
	if (!amount || amount <= room_in(pricing, layer))
		return;
	pricing->fits = false;
	pricing->shortfall = (shortfall_t) { pricing->demand->resource, layer,
					     amount, room_in(pricing, layer) };
}

/* With no room anywhere, the layer that comes closest takes the excess. */
static int choose_layer(const pricing_t *pricing)
{
	int overlapping = NONE, roomiest = NONE;

	for (int i = 0; i < pricing->resource->count; i++) {
		int layer = pricing->resource->first + i;
		bool has_room =
			room_in(pricing, layer) >= pricing->demand->amount;

		if (!pricing->nodes_in[i])
			continue;
		if (has_room && pricing->nodes_in[i] == pricing->covered)
			return layer;
		if (has_room && overlapping == NONE)
			overlapping = layer;
		if (roomiest == NONE ||
		    room_in(pricing, layer) > room_in(pricing, roomiest))
			roomiest = layer;
	}
	return overlapping != NONE ? overlapping : roomiest;
}

static void charge_demand(pricing_t *pricing)
{
	const resource_t *resource = pricing->resource;
	int64_t amount = pricing->demand->amount;

	if (resource->mode == MODE_1) {
		int layer = pricing->demand->layer != NONE
				    ? pricing->demand->layer
				    : choose_layer(pricing);

		if (layer != NONE)
			debit(pricing, layer, amount);
		return;
	}
	for (int i = 0; i < resource->count; i++) {
		if (pricing->nodes_in[i] && pricing->sums)
			debit(pricing, resource->first + i, pricing->sums[i]);
		else if (pricing->nodes_in[i])
			debit(pricing, resource->first + i,
			      resource->mode == MODE_3
				      ? amount * pricing->nodes_in[i]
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
		pricing_t pricing = {
			.model = model,
			.request = request,
			.demand = demand,
			.resource = &model->resources[demand->resource],
			.room = room,
			.charge = charge,
			.fits = true,
		};

		if (!demand->amount && !demand_is_rated(demand) &&
		    !demand->prices)
			continue;
		if (demand->prices || price_varies(model, demand))
			pricing.sums = xcalloc(pricing.resource->count + 1,
					       sizeof(int64_t));
		pricing.nodes_in =
			xcalloc(pricing.resource->count, sizeof(int));
		count_nodes(&pricing, nodes);
		charge_demand(&pricing);
		xfree(pricing.nodes_in);
		xfree(pricing.sums);
		if (pricing.covered < nodes->count && !demand->implied) {
			pricing.fits = false;
			pricing.shortfall =
				(shortfall_t) { demand->resource, NONE,
						MAX(demand->amount, 1), 0 };
		}
		if (fits && !pricing.fits && shortfall)
			*shortfall = pricing.shortfall;
		fits &= pricing.fits;
	}
	return fits;
}

int64_t charge_total(const model_t *model, const charge_t *charge, int resource)
{
	int64_t total = 0;

	for (int i = 0; i < charge->count; i++) {
		const layer_t *layer = &model->layers[charge->at[i].layer];

		if (layer->resource != resource)
			continue;
		if (model->resources[resource].mode != MODE_3)
			return charge->at[i].amount;
		if (layer->parent == NONE)
			total += charge->at[i].amount;
	}
	return total;
}

void charge_add_layer(const model_t *model, charge_t *charge, int layer,
		      int64_t amount)
{
	bool climbs = layer_resource(model, layer)->mode == MODE_3;

	for (; layer != NONE;
	     layer = climbs ? model->layers[layer].parent : NONE)
		charge_add(charge, layer, amount);
}

/* A resource's bare name stands for each of its outermost layers. */
static void add_reserved_item(const model_t *model, const license_item_t *item,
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
	license_item_t item;

	while (license_string_next(&rest, &item))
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
	const char *unit = model->resources[shortfall->resource].unit;
	const layer_t *layer;

	if (shortfall->layer == NONE)
		return xstrdup_printf(
			"needs more nodes than it can have in the layers of %s",
			resource);
	layer = &model->layers[shortfall->layer];
	return xstrdup_printf(
		"needs %s of %s in layer %s, which has room for %s%s",
		amount_text(shortfall->need, unit).text, resource, layer->name,
		amount_text(MAX(shortfall->room, 0), unit).text,
		layer->disabled && shortfall->room <= 0 ? " (disabled)" : "");
}
