/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/internal.h"

typedef struct {
	candidates_t *candidates;
	const shape_t *shape;
	const int64_t *room;
	place_fn place;
	placement_t *placement;
	portion_t richest; /* of the candidates */
} spreading_t;

typedef enum {
	SPREAD_FITS,
	SPREAD_NO_NODES, /* at the assumed prices, in the whole room */
	SPREAD_TOO_DEAR,
} spread_result_t;

bool uneven_are_open(const candidates_t *candidates, const shape_t *shape)
{
	const request_t *request = candidates->request;

	return (quote_is_uneven(request->quote, shape->min_nodes) ||
		quote_has_open_types(request->quote)) &&
	       request_varies(candidates->model, request);
}

bool uneven_exceed_a_layer(const candidates_t *candidates, const shape_t *shape,
			   const int64_t *room, shortfall_t *shortfall)
{
	for (int i = 0; room && i < candidates->request->count; i++) {
		const demand_t *demand = &candidates->request->at[i];
		const resource_t *resource =
			&candidates->model->resources[demand->resource];
		const ints_t *layers;
		int64_t need;

		if (!demand_is_rated(demand) || !candidates->run_count)
			continue;
		layers = membership_sets(&resource->members,
					 candidates->nodes[0]);
		need = candidates_least_total(candidates, demand,
					      MAX(shape->min_nodes, 1));
		for (int j = layers->count - 1; need && j >= 0; j--) {
			int layer = resource->first + layers->at[j];

			*shortfall = (shortfall_t) { demand->resource, layer,
						     need, room[layer] };
			if (need > room[layer] &&
			    candidates_are_within(candidates, layer))
				return true;
		}
	}
	return false;
}

static const traits_t *traits_of(const candidates_t *candidates, int index)
{
	int low = 0, high = candidates->run_count;

	BISECT(low, high, middle, true,
	       candidates->indexes[candidates->runs[middle].first] > index);
	return &candidates->runs[low].traits;
}

/* Slurm fills the nodes in order, and keeps the least for each that follows. */
static void lay_out_part(const spreading_t *spreading, int first, int count,
			 int parts)
{
	const quote_t *quote = spreading->candidates->request->quote;
	const placement_t *placement = spreading->placement;
	entry_t *order = xcalloc(count, sizeof(*order));

	for (int i = 0; i < count; i++)
		order[i] = (entry_t) { placement->indexes.at[first + i],
				       first + i };
	sort_entries(order, count);
	for (int tres = 0; tres < PLACE_TRES; tres++) {
		int64_t left = divide_up(
			(int64_t) MIN(quote->totals[tres], UINT32_MAX), parts);
		int64_t least = quote->least[tres];

		for (int i = 0; left > 0 && i < count; i++) {
			int64_t has = traits_of(spreading->candidates,
						(int) order[i].key)
					      ->tres_avail[tres];
			int64_t given =
				MAX(least,
				    MIN(has, left - (count - 1 - i) * least));

			placement->portions[order[i].item].of[tres] =
				(uint32_t) given;
			left -= given;
		}
	}
	xfree(order);
}

static void lay_out(const spreading_t *spreading)
{
	placement_t *placement = spreading->placement;
	int count = placement->indexes.count,
	    segment = spreading->shape->segment;
	int size = segment && count % segment == 0 ? segment : count;

	placement->portions =
		ARENA_NEW(spreading->candidates->arena, portion_t, count);
	for (int first = 0; first < count; first += size)
		lay_out_part(spreading, first, size, count / size);
}

/* What the search took the chosen nodes to cost. */
static charge_t assumed_charge(const spreading_t *spreading, arena_t *arena)
{
	const candidates_t *candidates = spreading->candidates;
	const placement_t *placement = spreading->placement;
	request_t request = *candidates->request;
	charge_t charge;

	for (int i = 0; i < request.count; i++) {
		int *prices = ARENA_NEW(arena, int, placement->nodes.count);

		for (int j = 0; j < placement->nodes.count; j++) {
			portion_t portion = candidates_portion(
				candidates,
				traits_of(candidates,
					  placement->indexes.at[j]));

			prices[j] = quote_price(
				candidates->model, &request, &request.at[i],
				placement->nodes.at[j], &portion,
				candidates->cheapest_types);
		}
		if (demand_is_rated(&request.at[i]))
			request.at[i].prices = prices;
	}
	charge_compute(candidates->model, &request, &placement->nodes,
		       spreading->room, &charge, NULL);
	return charge;
}

/* Returns whether the choice fits as laid out. If not, takes from less. */
static bool verify(const spreading_t *spreading, int64_t *less)
{
	const candidates_t *candidates = spreading->candidates;
	const placement_t *placement = spreading->placement;
	estimate_t estimate =
		quote_estimate(candidates->request->quote, &placement->nodes,
			       placement->portions);
	charge_t real, assumed = { 0 };
	arena_t *arena = NULL;
	bool fits = place_charge(candidates->model, candidates->request,
				 &estimate.allocation, spreading->room, &real,
				 NULL);

	if (!fits)
		assumed = assumed_charge(spreading, arena = arena_create());
	for (int i = 0; i < MIN(real.count, assumed.count); i++) {
		int layer = real.at[i].layer;
		int64_t over = real.at[i].amount - spreading->room[layer];

		if (over > 0)
			less[layer] = MIN(
				less[layer],
				assumed.at[i].amount -
					MIN(over,
					    MAX(assumed.at[i].amount / 16, 1)));
	}
	charge_clear(&real);
	charge_clear(&assumed);
	arena_destroy(arena);
	return fits;
}

static spread_result_t try_portion(const spreading_t *spreading,
				   portion_t portion, bool cheapest_types)
{
	candidates_t *candidates = spreading->candidates;
	size_t size = candidates->model->layer_count * sizeof(int64_t);
	int64_t *less = memcpy(xmalloc_nz(size), spreading->room, size);
	spread_result_t result = SPREAD_NO_NODES;

	candidates->portion = portion;
	candidates->cheapest_types = cheapest_types;
	for (int round = 0;
	     result != SPREAD_FITS && round <= MOST_CORRECTIONS &&
	     (!round || !budget_is_spent(candidates->budget)) &&
	     spreading->place(candidates, spreading->shape, less, false,
			      spreading->placement);
	     round++) {
		lay_out(spreading);
		result =
			verify(spreading, less) ? SPREAD_FITS : SPREAD_TOO_DEAR;
	}
	xfree(less);
	return result;
}

/* Sets the least portion, and returns the equal one and the greatest. */
static void bound_portions(spreading_t *spreading, portion_t *equal,
			   portion_t *most)
{
	candidates_t *candidates = spreading->candidates;
	const quote_t *quote = candidates->request->quote;
	const shape_t *shape = spreading->shape;
	int64_t nodes = MAX(shape->want_nodes, 1), totals[PLACE_TRES];

	for (int tres = 0; tres < PLACE_TRES; tres++) {
		uint32_t *richest = &spreading->richest.of[tres];

		totals[tres] = (int64_t) MIN(quote->totals[tres], UINT32_MAX);
		for (int i = 0; totals[tres] && i < candidates->run_count; i++)
			*richest = MAX(
				*richest,
				candidates->runs[i].traits.tres_avail[tres]);
		if (*richest)
			nodes = MAX(nodes, divide_up(totals[tres], *richest));
	}
	for (int tres = 0; tres < PLACE_TRES; tres++) {
		int64_t richest = spreading->richest.of[tres],
			least = quote->least[tres];

		most->of[tres] = (uint32_t) MAX(
			least,
			totals[tres] - (MAX(shape->min_nodes, 1) - 1) * least);
		if (richest)
			least = MAX(least, totals[tres] - (shape->max_nodes -
							   1) * richest);
		candidates->least_portion.of[tres] = (uint32_t) least;
		equal->of[tres] =
			(uint32_t) MAX(least, divide_up(totals[tres], nodes));
	}
}

bool uneven_place(candidates_t *candidates, const shape_t *shape,
		  const int64_t *room, bool any, place_fn place,
		  placement_t *placement)
{
	spreading_t spreading = { candidates, shape, room, place, placement };
	spread_result_t by_equal, by_least;
	portion_t equal, most;
	shortfall_t shortfall;
	bool found;

	*placement = (placement_t) { 0 };
	if (uneven_exceed_a_layer(candidates, shape, room, &shortfall))
		return false;
	bound_portions(&spreading, &equal, &most);
	/* With no room or no CPUs to count, there is nothing to correct. */
	if (!room || !spreading.richest.of[0]) {
		candidates->cheapest_types = any;
		found = place(candidates, shape, room, any, placement);
		if (found && !any && spreading.richest.of[0])
			lay_out(&spreading);
		return found;
	}
	if ((by_equal = try_portion(&spreading, equal, false)) == SPREAD_FITS)
		return true;
	if (by_equal == SPREAD_NO_NODES &&
	    !quote_has_open_types(candidates->request->quote) &&
	    !memcmp(&equal, &candidates->least_portion, sizeof(equal)))
		return false;
	if ((by_least = try_portion(&spreading, candidates->least_portion,
				    true)) != SPREAD_TOO_DEAR)
		return by_least == SPREAD_FITS;
	found = try_portion(&spreading, most, false) == SPREAD_FITS;
	if (!found)
		*placement = (placement_t) { .cut_short = true };
	return found;
}
