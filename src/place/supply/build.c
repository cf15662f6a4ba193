/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/supply/supply.h"

static const ints_t only_leaf = { (int[]) { 0 }, 1 };

static const resource_t *resource_of(const candidates_t *candidates, int demand)
{
	return demand_resource(candidates->model,
			       &candidates->request->at[demand]);
}

static const ints_t *layers_of(const candidates_t *candidates, int demand,
			       const node_run_t *node_run)
{
	return membership_sets(&resource_of(candidates, demand)->members,
			       candidates->nodes[node_run->first]);
}

bool supply_covers(const candidates_t *candidates, const node_run_t *node_run)
{
	for (int i = 0; i < candidates->request->count; i++) {
		if (!candidates->request->at[i].implied &&
		    !layers_of(candidates, i, node_run)->count)
			return false;
	}
	return true;
}

/* Returns false if a layer that would have to pay for the run cannot. */
static bool read_layers(supply_t *supply, usable_run_t *run, int demand)
{
	const resource_t *resource = resource_of(supply->candidates, demand);
	const ints_t *layers =
		layers_of(supply->candidates, demand, run->node_run);
	int amount = run_price(supply, run, demand);

	for (int i = 0; amount && i < layers->count; i++) {
		int layer = resource->first + layers->at[i];
		bool has_room = supply->room[layer] >= amount;

		if (resource->mode == MODE_1) {
			run->owes |= 1ULL << demand;
			run->hits |= (uint64_t) has_room << demand;
		} else if (!has_room) {
			return false;
		}
	}
	return true;
}

static bool make_run(supply_t *supply, bool prices_vary,
		     const node_run_t *node_run, usable_run_t *run)
{
	const candidates_t *candidates = supply->candidates;

	*run = (usable_run_t) { .node_run = node_run,
				.leaves = &only_leaf,
				.worth = 1,
				.usable = true };
	if (candidates->shunned &&
	    membership_class(candidates->shunned,
			     node_of(candidates, node_run)))
		return false;
	if (candidates->topology) {
		const ints_t *leaves =
			membership_sets(&candidates->topology->members,
					candidates->nodes[node_run->first]);

		if (!leaves->count != !supply->topology)
			return false;
		if (supply->topology)
			run->leaves = leaves;
	}
	if (prices_vary && !price_run(supply, run))
		return false;
	for (int i = 0; supply->room && i < candidates->request->count; i++) {
		if (!read_layers(supply, run, i))
			return false;
	}
	return supply_covers(candidates, node_run);
}

static bool make_runs(supply_t *supply)
{
	const candidates_t *candidates = supply->candidates;
	bool varies = request_varies(candidates->model, candidates->request);

	supply->runs =
		ARENA_NEW(supply->arena, usable_run_t, candidates->run_count);
	FOR_EACH (const node_run_t, node_run, candidates->runs,
		  candidates->run_count) {
		if (make_run(supply, varies, node_run,
			     &supply->runs[supply->run_count])) {
			supply->run_count++;
			supply->node_count += node_run->count;
		} else if (node_run->traits.required) {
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

	for (int i = 0; i < supply->run_count; i++) {
		const node_run_t *node_run = supply->runs[i].node_run;

		required += node_run->traits.required ? node_run->count : 0;
	}
	supply->fewest = MAX(MAX(supply->shape->min_nodes, required), 1);
	supply->surely = supply->fewest;
	for (int tres = 0; tres < PLACE_TRES; tres++) {
		uint64_t need = supply->shape->tres_needed[tres];
		uint32_t least = UINT32_MAX, most = 0;

		for (int i = 0; need && i < supply->run_count; i++) {
			least = MIN(least,
				    supply->runs[i]
					    .node_run->traits.tres_avail[tres]);
			most = MAX(most,
				   supply->runs[i]
					   .node_run->traits.tres_avail[tres]);
		}
		if (!need)
			continue;
		supply->tres_count = tres + 1;
		supply->unequal |= least < most;
		supply->fewest = MAX(supply->fewest, nodes_for(need, most));
		supply->surely = MAX(supply->surely, nodes_for(need, least));
		if (least < most && nodes_for(need, least) > scarcest_nodes) {
			scarcest_nodes = nodes_for(need, least);
			scarcest = tres;
		}
	}
	supply->scarcest = supply->surely > supply->fewest ? scarcest : NONE;
}

/* The fullest MODE_2 layers first, so that few are touched. */
static void add_company(supply_t *supply, int demand, const int *nodes_in)
{
	FOR_EACH (usable_run_t, run, supply->runs, supply->run_count) {
		const ints_t *layers =
			layers_of(supply->candidates, demand, run->node_run);

		if (layers->count && !run->company)
			run->company =
				layers->at[0] -
				((int64_t) nodes_in[layers->at[0]] << 20);
	}
}

static void weigh_layers(supply_t *supply, int demand)
{
	const resource_t *resource = resource_of(supply->candidates, demand);
	int *nodes_in;

	if (resource->mode == MODE_3)
		caps_add(supply, demand);
	if (resource->mode != MODE_2)
		return;
	nodes_in = ARENA_NEW(supply->arena, int, resource->count);
	for (int i = 0; i < supply->run_count; i++) {
		const node_run_t *node_run = supply->runs[i].node_run;
		const ints_t *layers =
			layers_of(supply->candidates, demand, node_run);

		for (int j = 0; j < layers->count; j++)
			nodes_in[layers->at[j]] += node_run->count;
	}
	add_company(supply, demand, nodes_in);
}

/* Negative if a is preferred. */
static int compare_merits(const usable_run_t *a, const usable_run_t *b)
{
	const traits_t *one = &a->node_run->traits,
		       *other = &b->node_run->traits;

	if (a->worth != b->worth)
		return ORDER(b->worth, a->worth);
	if (a->price != b->price)
		return ORDER(a->price, b->price);
	if (one->weight != other->weight)
		return ORDER(one->weight, other->weight);
	if (a->hits != b->hits)
		return ORDER(b->hits, a->hits);
	return one->order != other->order ? ORDER(one->order, other->order)
					  : ORDER(a->company, b->company);
}

static int by_merits(const void *left, const void *right)
{
	const usable_run_t *a = left, *b = right;
	int order = compare_merits(a, b);

	return order ? order : ORDER(a->node_run, b->node_run);
}

static void sort_runs(supply_t *supply)
{
	bool sorted = true;

	for (int i = 0; i < supply->run_count; i++) {
		usable_run_t *run = &supply->runs[i];

		/* Prices matter only where a cap may bind on them. */
		if (!supply->priced)
			run->price = 0;
		if (supply->scarcest != NONE)
			run->worth = run->node_run->traits
					     .tres_avail[supply->scarcest];
		sorted = sorted && (!i || compare_merits(run - 1, run) <= 0);
	}
	if (!sorted && supply->shape->style != STYLE_CONSECUTIVE)
		qsort(supply->runs, supply->run_count, sizeof(usable_run_t),
		      by_merits);
	for (int i = 1; i < supply->run_count; i++) {
		usable_run_t *run = &supply->runs[i];

		run->tier = run[-1].tier + !!compare_merits(run - 1, run);
	}
	/* Segments are counted in nodes; the richer still come first. */
	if (supply->shape->segment) {
		supply->scarcest = NONE;
		for (int i = 0; i < supply->run_count; i++)
			supply->runs[i].worth = 1;
	}
}

static void fill_leaves(supply_t *supply)
{
	supply->leaf_count =
		supply->topology ? supply->topology->unit_count : 1;
	supply->leaves = ARENA_NEW(supply->arena, leaf_t, supply->leaf_count);
	supply->ranked.at = ARENA_NEW(supply->arena, int, supply->leaf_count);
	for (int i = 0; i < supply->run_count; i++) {
		const usable_run_t *run = &supply->runs[i];

		if (run->node_run->traits.required)
			ints_push(supply->arena, &supply->required, i);
		supply->overlapping |= run->leaves->count > 1;
		for (int j = 0; j < run->leaves->count; j++)
			ints_push(supply->arena,
				  &supply->leaves[run->leaves->at[j]].runs, i);
	}
}

bool supply_build(supply_t *supply, arena_t *arena,
		  const candidates_t *candidates, const shape_t *shape,
		  const int64_t *room, const topology_t *topology)
{
	bool capped = room && candidates->request->count;

	*supply = (supply_t) { .arena = arena,
			       .candidates = candidates,
			       .shape = shape,
			       .room = room,
			       .topology = topology };
	if (!make_runs(supply) || !supply->run_count)
		return false;
	bound_node_count(supply);
	if (supply->fewest > MIN(supply->node_count, shape->max_nodes))
		return false;
	if (capped) {
		int layers = candidates->model->layer_count;

		supply->slots = ARENA_NEW(arena, int64_t, layers);
		supply->demand_of = ARENA_NEW(arena, uint8_t, layers);
	}
	for (int i = 0; capped && i < candidates->request->count; i++)
		weigh_layers(supply, i);
	sort_runs(supply);
	fill_leaves(supply);
	if (capped)
		families_find(supply);
	if (supply->priced)
		caps_judge_order(supply);
	return true;
}
