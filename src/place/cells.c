/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds the supply from an offer. */
#include "place/supply.h"

static const ints_t only_bin = { (int[]) { 0 }, 1 };

static const resource_t *resource_of(const candidates_t *offer, int demand)
{
	return &offer->model->resources[offer->request->at[demand].resource];
}

static const ints_t *layers_of(const candidates_t *offer, int demand,
			       const lot_t *lot)
{
	return membership_sets(&resource_of(offer, demand)->members,
			       offer->nodes[lot->first]);
}

bool supply_covers(const candidates_t *offer, const lot_t *lot)
{
	for (int i = 0; i < offer->request->count; i++) {
		if (!offer->request->at[i].implied &&
		    !layers_of(offer, i, lot)->count)
			return false;
	}
	return true;
}

/* Returns false if a layer that would have to pay for the cell cannot. */
static bool read_layers(supply_t *supply, cell_t *cell, int demand)
{
	const resource_t *resource = resource_of(supply->offer, demand);
	const ints_t *layers = layers_of(supply->offer, demand, cell->lot);
	int amount = supply->offer->request->at[demand].amount;

	for (int i = 0; i < layers->count; i++) {
		int layer = resource->first + layers->at[i];
		bool has_room = supply->room[layer] >= amount;

		if (resource->mode == MODE_1) {
			cell->owes |= 1ULL << demand;
			cell->hits |= (uint64_t) has_room << demand;
		} else if (!has_room) {
			return false;
		}
	}
	return true;
}

static bool make_cell(supply_t *supply, const lot_t *lot, cell_t *cell)
{
	const candidates_t *offer = supply->offer;

	*cell = (cell_t) {
		.lot = lot, .bins = &only_bin, .worth = 1, .usable = true
	};
	if (offer->topology) {
		const ints_t *bins = membership_sets(&offer->topology->members,
						     offer->nodes[lot->first]);

		if (!bins->count != !supply->topology)
			return false;
		if (supply->topology)
			cell->bins = bins;
	}
	for (int i = 0; supply->room && i < offer->request->count; i++) {
		if (!read_layers(supply, cell, i))
			return false;
	}
	return supply_covers(offer, lot);
}

static bool make_cells(supply_t *supply)
{
	const candidates_t *offer = supply->offer;

	supply->cells = ARENA_NEW(supply->arena, cell_t, offer->lot_count);
	for (int i = 0; i < offer->lot_count; i++) {
		const lot_t *lot = &offer->lots[i];

		if (make_cell(supply, lot,
			      &supply->cells[supply->cell_count])) {
			supply->cell_count++;
			supply->node_count += lot->count;
		} else if (lot->traits.required) {
			return false;
		}
	}
	return true;
}

static int nodes_for(uint64_t need, uint64_t each)
{
	return each ? (int) MIN((need + each - 1) / each, INT_MAX) : INT_MAX;
}

static void bound_node_count(supply_t *supply)
{
	int required = 0, scarcest = NONE, scarcest_nodes = 0;

	for (int i = 0; i < supply->cell_count; i++) {
		const lot_t *lot = supply->cells[i].lot;

		required += lot->traits.required ? lot->count : 0;
	}
	supply->fewest = MAX(MAX(supply->shape->min_nodes, required), 1);
	supply->surely = supply->fewest;
	for (int good = 0; good < PLACE_TRES; good++) {
		uint64_t need = supply->shape->tres_needed[good];
		uint32_t least = UINT32_MAX, most = 0;

		for (int i = 0; need && i < supply->cell_count; i++) {
			least = MIN(
				least,
				supply->cells[i].lot->traits.tres_avail[good]);
			most = MAX(
				most,
				supply->cells[i].lot->traits.tres_avail[good]);
		}
		if (!need)
			continue;
		supply->fewest = MAX(supply->fewest, nodes_for(need, most));
		supply->surely = MAX(supply->surely, nodes_for(need, least));
		if (least < most && nodes_for(need, least) > scarcest_nodes) {
			scarcest_nodes = nodes_for(need, least);
			scarcest = good;
		}
	}
	supply->scarcest = supply->surely > supply->fewest ? scarcest : NONE;
}

/* A layer that could pay for every node that the job might take is no cap. */
static void add_caps(supply_t *supply, int demand, const int *nodes_in)
{
	const resource_t *resource = resource_of(supply->offer, demand);
	int amount = supply->offer->request->at[demand].amount;

	for (int i = 0; i < supply->cell_count; i++) {
		cell_t *cell = &supply->cells[i];
		const ints_t *layers =
			layers_of(supply->offer, demand, cell->lot);

		for (int j = 0; j < layers->count; j++) {
			int layer = resource->first + layers->at[j];
			int64_t slots = supply->room[layer] / amount;

			if (slots >= nodes_in[layers->at[j]])
				continue;
			supply->slots[layer] = (int) slots;
			ints_push(supply->arena, &cell->caps, layer);
		}
	}
}

/* The fullest MODE_2 layers first, so that few are touched. */
static void add_company(supply_t *supply, int demand, const int *nodes_in)
{
	for (int i = 0; i < supply->cell_count; i++) {
		cell_t *cell = &supply->cells[i];
		const ints_t *layers =
			layers_of(supply->offer, demand, cell->lot);

		if (layers->count && !cell->company)
			cell->company =
				layers->at[0] -
				((int64_t) nodes_in[layers->at[0]] << 20);
	}
}

static void weigh_layers(supply_t *supply, int demand)
{
	const resource_t *resource = resource_of(supply->offer, demand);
	int *nodes_in;

	if (resource->mode == MODE_1)
		return;
	nodes_in = ARENA_NEW(supply->arena, int, resource->count);
	for (int i = 0; i < supply->cell_count; i++) {
		const lot_t *lot = supply->cells[i].lot;
		const ints_t *layers = layers_of(supply->offer, demand, lot);

		for (int j = 0; j < layers->count; j++)
			nodes_in[layers->at[j]] += lot->count;
	}
	if (resource->mode == MODE_3)
		add_caps(supply, demand, nodes_in);
	else
		add_company(supply, demand, nodes_in);
}

static int by_preference(const void *left, const void *right)
{
	const cell_t *a = left, *b = right;

	if (a->worth != b->worth)
		return ORDER(b->worth, a->worth);
	if (a->lot->traits.weight != b->lot->traits.weight)
		return ORDER(a->lot->traits.weight, b->lot->traits.weight);
	if (a->hits != b->hits)
		return ORDER(b->hits, a->hits);
	if (a->lot->traits.order != b->lot->traits.order)
		return ORDER(a->lot->traits.order, b->lot->traits.order);
	if (a->company != b->company)
		return ORDER(a->company, b->company);
	return ORDER(a->lot->first, b->lot->first);
}

static void sort_cells(supply_t *supply)
{
	bool sorted = true;

	for (int i = 0; i < supply->cell_count; i++) {
		cell_t *cell = &supply->cells[i];

		if (supply->scarcest != NONE)
			cell->worth =
				cell->lot->traits.tres_avail[supply->scarcest];
		sorted = sorted && (!i || by_preference(cell - 1, cell) < 0);
	}
	if (!sorted && supply->shape->style != STYLE_CONSECUTIVE)
		qsort(supply->cells, supply->cell_count, sizeof(cell_t),
		      by_preference);
	/* Segments are counted in nodes; the richer still come first. */
	if (supply->shape->segment) {
		supply->scarcest = NONE;
		for (int i = 0; i < supply->cell_count; i++)
			supply->cells[i].worth = 1;
	}
}

static void fill_bins(supply_t *supply)
{
	supply->bin_count = supply->topology ? supply->topology->unit_count : 1;
	supply->bins = ARENA_NEW(supply->arena, bin_t, supply->bin_count);
	supply->ranked.at = ARENA_NEW(supply->arena, int, supply->bin_count);
	for (int i = 0; i < supply->cell_count; i++) {
		const cell_t *cell = &supply->cells[i];

		if (cell->lot->traits.required)
			ints_push(supply->arena, &supply->required, i);
		supply->overlapping |= cell->bins->count > 1;
		for (int j = 0; j < cell->bins->count; j++)
			ints_push(supply->arena,
				  &supply->bins[cell->bins->at[j]].cells, i);
	}
}

/* Whether a cap has part of a bin, and something outside that bin too. */
static bool cap_cuts_bins(const supply_t *supply, const int *cells_in)
{
	int *here = ARENA_NEW(supply->arena, int,
			      supply->offer->model->layer_count);

	for (int i = 0; i < supply->bin_count; i++) {
		const ints_t *cells = &supply->bins[i].cells;

		for (int pass = 0; pass < 2; pass++) {
			for (int j = 0; j < cells->count; j++) {
				const ints_t *caps =
					&supply->cells[cells->at[j]].caps;

				for (int k = 0; k < caps->count; k++) {
					int *count = &here[caps->at[k]];

					if (pass && *count &&
					    *count < cells->count &&
					    *count < cells_in[caps->at[k]])
						return true;
					*count = pass ? 0 : *count + 1;
				}
			}
		}
	}
	return false;
}

/* Caps nest if, taken by size, each is always followed by the same one. */
static bool caps_cross(const supply_t *supply, const int *cells_in)
{
	int *around = ARENA_NEW(supply->arena, int,
				supply->offer->model->layer_count);

	for (int i = 0; i < supply->cell_count; i++) {
		const ints_t *caps = &supply->cells[i].caps;

		for (int j = 0; j < caps->count; j++) {
			int64_t own = (int64_t) cells_in[caps->at[j]] << 32 |
				      caps->at[j];
			int64_t next = INT64_MAX;
			int *seen = &around[caps->at[j]], outer;

			for (int k = 0; k < caps->count; k++) {
				int64_t other = (int64_t) cells_in[caps->at[k]]
							<< 32 |
						caps->at[k];

				if (other > own)
					next = MIN(next, other);
			}
			outer = next == INT64_MAX ? NONE
						  : (int) (next & INT_MAX) + 1;
			if (*seen && *seen != outer)
				return true;
			*seen = outer;
		}
	}
	return false;
}

static void find_crossing(supply_t *supply)
{
	int *cells_in = ARENA_NEW(supply->arena, int,
				  supply->offer->model->layer_count);

	for (int i = 0; i < supply->cell_count; i++) {
		for (int j = 0; j < supply->cells[i].caps.count; j++)
			cells_in[supply->cells[i].caps.at[j]]++;
	}
	supply->crossing =
		cap_cuts_bins(supply, cells_in) || caps_cross(supply, cells_in);
}

bool supply_build(supply_t *supply, arena_t *arena, const candidates_t *offer,
		  const shape_t *shape, const int64_t *room,
		  const topology_t *topology)
{
	bool capped = room && offer->request->count;

	*supply = (supply_t) { .arena = arena,
			       .offer = offer,
			       .shape = shape,
			       .room = room,
			       .topology = topology };
	if (!make_cells(supply) || !supply->cell_count)
		return false;
	bound_node_count(supply);
	if (supply->fewest > MIN(supply->node_count, shape->max_nodes))
		return false;
	if (capped)
		supply->slots =
			ARENA_NEW(arena, int, offer->model->layer_count);
	for (int i = 0; capped && i < offer->request->count; i++)
		weigh_layers(supply, i);
	sort_cells(supply);
	fill_bins(supply);
	if (capped)
		find_crossing(supply);
	return true;
}
