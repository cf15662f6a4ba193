/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The stages of a placement: node count, weight, tightness, preferences. */
#include "place/task.h"

/* Each question gets the whole budget, so one cannot spoil the next. */
static bool ask(task_t *task, int least, int most, bool any)
{
	task->supply.steps = 0;
	return task_search(task, least, most, any);
}

static int round_up(int count, int step)
{
	return (int) MIN(divide_up(count, step) * step, INT_MAX);
}

/* The lowest count down to which a subset of a legal placement is legal too. */
static int monotone_floor(const task_t *task, int nodes, int step)
{
	const topology_t *topology = task->supply.topology;
	const shape_t *shape = task->supply.shape;

	if (shape->style == STYLE_CONSECUTIVE && task->supply.required.count)
		return nodes;
	if (!topology || topology->kind != TOPOLOGY_BLOCK)
		return step;
	if (shape->segment)
		return shape->consolidate_segments ? nodes : step;
	return block_class_floor(topology, nodes);
}

/* Required nodes and MODE_1 layers can make a job too small to be legal. */
static int fewest_that_fit(task_t *task, int low, int high, int step)
{
	const supply_t *supply = &task->supply;
	int tries = 1 + (step > 1 ? supply->required.count : 0) +
		    supply->offer->request->count;

	for (; low < high && tries--; low += step) {
		if (ask(task, low, low, true))
			return low;
	}
	return 0;
}

/* The most nodes from low to high, in steps, that can be placed; or 0. */
static int most_that_fit(task_t *task, int low, int high, int step)
{
	while (high >= low) {
		int floor = MAX(low, monotone_floor(task, high, step)), fits;

		if (ask(task, high, high, true))
			return high;
		if (!(fits = fewest_that_fit(task, floor, high, step))) {
			high = floor - step;
			continue;
		}
		while (fits + step < high) {
			int middle = fits + (high - fits) / step / 2 * step;

			*(ask(task, middle, middle, true) ? &fits : &high) =
				middle;
		}
		return fits;
	}
	return 0;
}

static int most_nodes(const task_t *task, int limit)
{
	int step = MAX(task->supply.shape->segment, 1);

	return MIN(MIN(limit, task->supply.shape->max_nodes),
		   task->supply.node_count) /
	       step * step;
}

/* The counts that the job's needs call for. */
static bool bound_node_count(task_t *task)
{
	int step = MAX(task->supply.shape->segment, 1);

	task->least = round_up(task->supply.fewest, step);
	task->most = most_nodes(task, round_up(task->supply.surely, step));
	return task->least <= task->most;
}

/* A range gets the most nodes that fit. Returns whether any count does. */
static bool grow_node_count(task_t *task)
{
	const shape_t *shape = task->supply.shape;
	int wanted = most_nodes(task, shape->want_nodes), nodes = 0;

	if (wanted > task->least)
		nodes = most_that_fit(task, MIN(task->most, wanted), wanted,
				      MAX(shape->segment, 1));
	if (nodes)
		task->least = task->most = nodes;
	return nodes;
}

static int by_weight(const void *a, const void *b)
{
	return ORDER(*(const uint64_t *) a, *(const uint64_t *) b);
}

static int list_weights(const supply_t *supply, uint64_t *weights)
{
	int count = 0, kept = 0;

	for (int i = 0; i < supply->cell_count; i++) {
		uint64_t weight = supply->cells[i].lot->traits.weight;

		if (!count || weights[count - 1] != weight)
			weights[count++] = weight;
	}
	qsort(weights, count, sizeof(*weights), by_weight);
	for (int i = 0; i < count; i++) {
		if (!kept || weights[kept - 1] != weights[i])
			weights[kept++] = weights[i];
	}
	return kept;
}

static void admit_up_to(supply_t *supply, uint64_t weight)
{
	for (int i = 0; i < supply->cell_count; i++) {
		const traits_t *traits = &supply->cells[i].lot->traits;

		supply->cells[i].usable =
			traits->required || traits->weight <= weight;
	}
	supply_rank(supply);
}

static void choose_weight(task_t *task)
{
	supply_t *supply = &task->supply;
	uint64_t *weights =
		ARENA_NEW(supply->arena, uint64_t, supply->cell_count);
	int low = 0, high = list_weights(supply, weights) - 1;

	if (!high)
		return;
	while (low < high) {
		int middle = (low + high) / 2;

		admit_up_to(supply, weights[middle]);
		if (ask(task, task->least, task->most, true))
			high = middle;
		else
			low = middle + 1;
	}
	admit_up_to(supply, weights[high]);
}

static bool choose_nodes(task_t *task)
{
	const shape_t *shape = task->supply.shape;

	if (!ask(task, task->least, task->most, false))
		return false;
	if (shape->style == STYLE_SCATTERED && task->search.best.bins > 1 &&
	    task->top != NONE && !shape->max_leaves)
		scatter(&task->search, &task->goal, task->top);
	else if (shape->style != STYLE_CONSECUTIVE && task->supply.room)
		prefer_layers(task);
	return true;
}

/* The least count nearly always decides; a range gets its turn otherwise. */
static bool any_count_fits(task_t *task)
{
	const shape_t *shape = task->supply.shape;

	return bound_node_count(task) &&
	       (ask(task, task->least, task->most, true) ||
		(shape->want_nodes > task->most && grow_node_count(task)));
}

static bool run_stages(task_t *task)
{
	if (!bound_node_count(task))
		return false;
	grow_node_count(task);
	choose_weight(task);
	return choose_nodes(task);
}

/* With any, only finds out whether there is a placement. */
static bool place_within(candidates_t *offer, const shape_t *shape,
			 const int64_t *room, const topology_t *topology,
			 bool any, placement_t *placement)
{
	arena_t *arena = arena_create();
	shape_t own = *shape;
	task_t task = { 0 };
	bool found;

	if (!topology || topology->kind != TOPOLOGY_BLOCK)
		own.segment = 0;
	found = supply_build(&task.supply, arena, offer, &own, room, topology);
	if (found) {
		search_init(&task.search, &task.supply);
		supply_rank(&task.supply);
		found = any ? any_count_fits(&task) : run_stages(&task);
	}
	if (found && !any)
		solution_export(&task.search.best, &task.supply,
				task.search.skip, placement);
	placement->cut_short |= task.search.cut_short;
	arena_destroy(arena);
	return found;
}

static bool belongs_in_blocks(const candidates_t *offer)
{
	bool has_candidate = false;

	for (int i = 0; i < offer->lot_count; i++) {
		const lot_t *lot = &offer->lots[i];
		bool inside = membership_class(&offer->topology->members,
					       offer->nodes[lot->first]);

		if (lot->traits.required)
			return inside;
		has_candidate =
			has_candidate || (inside && supply_covers(offer, lot));
	}
	return has_candidate;
}

static bool place(candidates_t *offer, const shape_t *shape,
		  const int64_t *room, bool any, placement_t *placement)
{
	const topology_t *topology = offer->topology;
	shape_t alone = *shape;

	*placement = (placement_t) { 0 };
	if (!topology || topology->kind == TOPOLOGY_BLOCK)
		return place_within(
			offer, shape, room,
			topology && belongs_in_blocks(offer) ? topology : NULL,
			any, placement);
	if (place_within(offer, shape, room, topology, any, placement))
		return true;
	/* A node under no switch is a fabric by itself. */
	alone.want_nodes = alone.max_nodes = 1;
	return shape->min_nodes <= 1 &&
	       place_within(offer, &alone, room, NULL, any, placement);
}

bool place_job(candidates_t *offer, const shape_t *shape, const int64_t *room,
	       placement_t *placement)
{
	return place(offer, shape, room, false, placement);
}

place_verdict_t place_test(candidates_t *offer, const shape_t *shape,
			   const int64_t *room)
{
	placement_t placement;

	if (place(offer, shape, room, true, &placement))
		return PLACE_FITS;
	return placement.cut_short ? PLACE_UNDECIDED : PLACE_NO_FIT;
}
