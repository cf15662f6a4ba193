/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/rules/rules.h"

static int enclosing_span(const supply_t *supply, int nodes)
{
	const topology_t *topology = supply->topology;
	const shape_t *shape = supply->shape;
	int64_t size = nodes;

	if (!shape->consolidate_segments)
		return topology->unit_count;
	/* Spread segments take up whole base blocks. */
	if (shape->spread_segments)
		size = divide_up(shape->segment, topology->sizes[0]) *
		       topology->sizes[0] * (nodes / shape->segment);
	return block_span(topology,
			  block_level(topology, (int) MIN(size, INT_MAX)));
}

static int by_leaf(const void *left, const void *right)
{
	const taking_t *a = left, *b = right;

	return a->leaf != b->leaf ? ORDER(a->leaf, b->leaf)
				  : ORDER(a->run, b->run);
}

static void search_small(search_t *search, const goal_t *goal, int span)
{
	const supply_t *supply = search->supply;

	search_begin(search, goal);
	search->goal.segment = supply->shape->segment;
	search->goal.one_segment_a_block = supply->shape->spread_segments;
	for (int leaf = 0; leaf < supply->leaf_count; leaf += span) {
		search_set_range(search, leaf, span);
		search_scope(search);
	}
	if (search->best.found)
		qsort(search->best.takings, search->best.count,
		      sizeof(taking_t), by_leaf);
}

/* The tightest nodes if they need not form segments; nothing beats these. */
static void find_bound(search_t *search, const goal_t *goal, int span,
		       solution_t *bound)
{
	search_begin(search, goal);
	for (int leaf = 0; leaf < search->supply->leaf_count; leaf += span) {
		search_set_range(search, leaf, span);
		search_scope(search);
	}
	solution_copy(bound, &search->best, search->supply);
}

static void keep_to_leaves_of(search_t *search, const solution_t *bound)
{
	search_set_range(search, 0, 0);
	for (int i = bound->leaves - 1; i >= 0; i--) {
		int leaf = search->supply->ranked.at[bound->ranks[i]];

		search->scope.at[search->scope.count++] = leaf;
		search->in_scope[leaf] = true;
	}
}

static bool meets(const search_t *search, const solution_t *bound)
{
	return bound->found && search->best.found &&
	       solution_compare(search->supply, &search->best, bound) <= 0;
}

static void improve(search_t *search, const goal_t *goal, int span,
		    const solution_t *result)
{
	supply_t *supply = search->supply;
	const topology_t *topology = supply->topology;
	int segment = supply->shape->segment;
	int home = block_span(topology, block_level(topology, segment));
	solution_t bound = { 0 };

	if (!goal->any)
		find_bound(search, goal, span, &bound);
	search_begin(search, goal);
	search->groups = block_groups(topology, segment);
	solution_copy(&search->best, result, supply);
	if (bound.found && !meets(search, &bound)) {
		keep_to_leaves_of(search, &bound);
		exhaustive_search(search, segment, home);
	}
	for (int leaf = 0; leaf < supply->leaf_count && !meets(search, &bound);
	     leaf += span) {
		search_set_range(search, leaf, span);
		exhaustive_search(search, segment, home);
	}
}

/* What a group of base blocks gives, unless too little to be in any segment. */
static int64_t useful_supply(const supply_t *supply, int first, groups_t groups)
{
	int64_t nodes = 0, others = (int64_t) (groups.most - 1) * groups.span *
				    supply->topology->sizes[0];

	for (int i = first; i < MIN(first + groups.span, supply->leaf_count);
	     i++)
		nodes += supply->leaves[i].supply;
	return nodes + others >= supply->shape->segment ? nodes : 0;
}

/* No placement has more nodes, if the leaves are measured exactly. */
static int64_t most_in_segments(const supply_t *supply)
{
	const topology_t *topology = supply->topology;
	int segment = supply->shape->segment;
	int home = block_span(topology, block_level(topology, segment));
	groups_t groups = block_groups(topology, segment);
	int64_t most = 0;

	/* A base block may have more nodes than its size. */
	for (int i = 0; i < supply->leaf_count; i++) {
		if (supply->leaves[i].supply > topology->sizes[0])
			groups.span = 0;
	}
	if (!groups.span)
		groups = (groups_t) { 1, segment + 1 };
	for (int first = 0; first < supply->leaf_count; first += home) {
		int64_t nodes = 0;

		for (int i = first; i < MIN(first + home, supply->leaf_count);
		     i += groups.span)
			nodes += useful_supply(supply, i, groups);
		most += nodes - nodes % segment;
	}
	return most;
}

static void search_large(search_t *search, const goal_t *goal, int span)
{
	solution_t result = { 0 };

	if (families_allow_proof(search->supply) &&
	    most_in_segments(search->supply) < goal->least) {
		search_begin(search, goal);
		return;
	}
	for (int leaf = 0; leaf < search->supply->leaf_count; leaf += span) {
		search_set_range(search, leaf, span);
		if (search_may_suffice(search, &search->scope, goal->least) &&
		    (!result.found || search_within(search, TIGHTEN_BUDGET)))
			place_large_segments(search, goal, leaf, span, &result);
	}
	improve(search, goal, span, &result);
}

void search_segments(search_t *search, const goal_t *goal)
{
	const supply_t *supply = search->supply;
	int segment = supply->shape->segment;

	if (segment && segment <= supply->topology->sizes[0])
		search_small(search, goal, enclosing_span(supply, goal->least));
	else if (segment && segment != goal->least)
		search_large(search, goal, enclosing_span(supply, goal->least));
	else
		search_blocks(search, goal, 0, supply->leaf_count);
}
