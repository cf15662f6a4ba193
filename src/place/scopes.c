/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The scopes that a topology allows a job, and the search across them. */
#include "place/search.h"

#include "model/topology.h"

void search_init(search_t *search, supply_t *supply)
{
	arena_t *arena = supply->arena;
	int bins = supply->bin_count, pairs = 0;

	for (int i = 0; i < supply->cell_count; i++)
		pairs += supply->cells[i].bins->count;
	*search = (search_t) {
		.supply = supply,
		.scope.at = ARENA_NEW(arena, int, bins),
		.in_scope = ARENA_NEW(arena, bool, bins),
		.pins = ARENA_NEW(arena, taking_t,
				  supply->required.count + MOST_DEMANDS),
		.forced.at = ARENA_NEW(arena, int, bins),
		.is_forced = ARENA_NEW(arena, bool, bins),
		.open.at = ARENA_NEW(arena, int, bins),
		.position = ARENA_NEW(arena, int, bins),
		.floor.ranks = ARENA_NEW(arena, int, bins),
		.heap = ARENA_NEW(arena, entry_t, bins),
		.sums = ARENA_NEW(arena, int64_t, bins + 1),
		.group_state = ARENA_NEW(arena, char, bins),
		.group_use = ARENA_NEW(arena, int, bins),
		.pairs = ARENA_NEW(arena, int64_t, pairs),
	};
}

bool search_within(search_t *search, int64_t budget)
{
	if (search->supply->steps < budget)
		return true;
	search->cut_short = true;
	return false;
}

void search_begin(search_t *search, const goal_t *goal)
{
	search->goal = *goal;
	search->groups = (groups_t) { 0 };
	search->base = search->supply->depth;
	search->base_nodes = search->supply->nodes;
	search->best.found = false;
}

int64_t search_need(const search_t *search)
{
	const supply_t *supply = search->supply;

	return supply->scarcest == NONE
		       ? search->goal.least - search->base_nodes
		       : (int64_t) supply->shape->tres_needed[supply->scarcest];
}

/* Most scopes are too poor, and a sum shows it. */
static bool leaves_may_suffice(const search_t *search, const ints_t *leaves)
{
	int64_t lack = search_need(search);

	for (int i = 0; i < leaves->count && lack > 0; i++)
		lack -= search->supply->bins[leaves->at[i]].supply;
	return lack <= 0;
}

static bool range_may_suffice(const search_t *search, int first, int count)
{
	int64_t lack = search_need(search);

	count = MIN(count, search->supply->bin_count - first);
	for (int i = 0; i < count && lack > 0; i++)
		lack -= search->supply->bins[first + i].supply;
	return lack <= 0;
}

static void clear_scope(search_t *search)
{
	while (search->scope.count)
		search->in_scope[search->scope.at[--search->scope.count]] =
			false;
}

static void add_to_scope(search_t *search, int bin)
{
	if (search->supply->bins[bin].rank == NONE)
		return;
	search->in_scope[bin] = true;
	search->scope.at[search->scope.count++] =
		search->supply->bins[bin].rank;
}

/* Turns the ranks that add_to_scope() listed into bins, in order. */
static void close_scope(search_t *search)
{
	const ints_t *ranked = &search->supply->ranked;
	ints_t *scope = &search->scope;

	if (scope->count == ranked->count) {
		memcpy(scope->at, ranked->at, ranked->count * sizeof(int));
		return;
	}
	ints_sort(scope);
	for (int i = 0; i < scope->count; i++)
		scope->at[i] = ranked->at[scope->at[i]];
}

void search_set_range(search_t *search, int first, int count)
{
	clear_scope(search);
	for (int bin = first;
	     bin < search->supply->bin_count && bin - first < count; bin++)
		add_to_scope(search, bin);
	close_scope(search);
}

static bool is_over(const search_t *search)
{
	return search->best.found && search->goal.any;
}

void search_flat(search_t *search, const goal_t *goal)
{
	search_begin(search, goal);
	search_set_range(search, 0, 1);
	search_scope(search);
}

int search_tree(search_t *search, const goal_t *goal)
{
	const topology_t *topology = search->supply->topology;
	int top = NONE;

	search_begin(search, goal);
	for (int i = 0; i < topology->scopes.count && !is_over(search); i++) {
		const unit_t *unit = &topology->units[topology->scopes.at[i]];

		if (top != NONE && unit->level > topology->units[top].level)
			break;
		if (!leaves_may_suffice(search, &unit->leaves))
			continue;
		clear_scope(search);
		for (int j = 0; j < unit->leaves.count; j++)
			add_to_scope(search, unit->leaves.at[j]);
		close_scope(search);
		search_scope(search);
		if (search->best.found &&
		    ints_has(&unit->leaves, search->best.takings[0].bin) &&
		    (top == NONE || !ints_has(&topology->units[top].leaves,
					      search->best.takings[0].bin)))
			top = topology->scopes.at[i];
	}
	return top;
}

int block_level(const topology_t *topology, int nodes)
{
	int level = 0;

	while (level < topology->size_count && topology->sizes[level] < nodes)
		level++;
	return level;
}

int block_span(const topology_t *topology, int level)
{
	return level < topology->size_count ? topology_span(topology, level)
					    : topology->unit_count;
}

groups_t block_groups(const topology_t *topology, int nodes)
{
	int level = block_level(topology, nodes), lower = MAX(level - 1, 0);
	groups_t groups = { topology_span(topology, lower),
			    (int) divide_up(nodes, topology->sizes[lower]) };
	int span = MIN(block_span(topology, level), topology->unit_count);

	return groups.most < divide_up(span, groups.span) ? groups
							  : (groups_t) { 0 };
}

int block_class_floor(const topology_t *topology, int nodes)
{
	int level = block_level(topology, nodes);

	if (!level)
		return 1;
	return nodes - (nodes - 1) % topology->sizes[level - 1];
}

void search_blocks(search_t *search, const goal_t *goal, int first, int count)
{
	const topology_t *topology = search->supply->topology;
	int nodes = goal->least - search->supply->nodes;
	int span = block_span(topology, block_level(topology, nodes));
	int end = MIN(first + count, topology->unit_count);

	search_begin(search, goal);
	search->groups = block_groups(topology, nodes);
	/* Groups of one base block are just a limit on the bins. */
	if (search->groups.span == 1) {
		search->goal.max_bins =
			MIN(goal->max_bins, search->groups.most);
		search->groups.span = 0;
	}
	for (int bin = first; bin < end && !is_over(search); bin += span) {
		if (!range_may_suffice(search, bin, span))
			continue;
		search_set_range(search, bin, span);
		search_scope(search);
	}
}
