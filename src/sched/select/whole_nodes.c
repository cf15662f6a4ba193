/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/select/select.h"

typedef struct {
	whole_node_selector_t *selector;
	const selector_args_t *args;
	bool *usable; /* by index */
	shape_t shape;
} node_query_t;

static bool is_in_scope(const whole_node_t *node, node_scope_t scope)
{
	return scope == NODES_ALL || scope == NODES_LISTED ||
	       (!node->is_down && (scope == NODES_UP || !node->is_hidden));
}

static void list_nodes(selector_t *base, node_scope_t scope, ints_t *nodes,
		       ints_t *required)
{
	whole_node_selector_t *selector = (whole_node_selector_t *) base;

	*nodes = *required = (ints_t) { 0 };
	for (int i = 0; i < selector->node_count; i++) {
		if (is_in_scope(&selector->nodes[i], scope))
			ints_push(selector->arena, nodes, i);
	}
}

static int list_preemptees(selector_t *base, const preemptee_t **jobs)
{
	(void) base;
	*jobs = NULL;
	return 0;
}

static const time_t *free_times(selector_t *base)
{
	whole_node_selector_t *selector = (whole_node_selector_t *) base;
	time_t *free_at =
		ARENA_NEW(selector->arena, time_t, selector->node_count);

	for (int i = 0; i < selector->node_count; i++)
		free_at[i] = selector->nodes[i].free_at;
	return free_at;
}

static candidates_t *free_by(const void *context, time_t when)
{
	const node_query_t *query = context;
	whole_node_selector_t *selector = query->selector;
	candidates_t *candidates = candidates_create(
		selector->model, selector->topology, query->args->request);

	candidates_share_budget(candidates, &selector->selector.budget);

	for (int i = 0; i < selector->node_count; i++) {
		const whole_node_t *node = &selector->nodes[i];

		if (query->usable[i] && node->free_at <= when)
			candidates_add(candidates, i, node->id,
				       &(traits_t) { .weight = node->weight });
	}
	return candidates;
}

static time_t find_start(const node_query_t *query)
{
	const whole_node_selector_t *selector = query->selector;
	const selector_args_t *args = query->args;
	entry_t *times = xcalloc(selector->node_count + 1, sizeof(*times));
	int count = 0;
	time_t start;

	for (int i = 0; i < selector->node_count; i++) {
		time_t free_at = MAX(selector->nodes[i].free_at, args->start);

		if (query->usable[i] &&
		    (!args->end || free_at <= MAX(args->end, args->start)))
			times[count++] = (entry_t) { free_at, 1 };
	}
	start = earliest_start(times, count, &query->shape, args->room, free_by,
			       query);
	xfree(times);
	return start;
}

static bool place_at(whole_node_selector_t *selector, const node_query_t *query,
		     time_t when, selection_t *result)
{
	const selector_args_t *args = query->args;
	candidates_t *candidates = free_by(query, when);
	placement_t placement;

	if (args->measure)
		place_measure(candidates, &query->shape, args->room,
			      args->measure);
	result->refused =
		!place_job(candidates, &query->shape, args->room, &placement);
	for (int i = 0; i < placement.indexes.count; i++)
		ints_push(selector->arena, &result->nodes,
			  placement.indexes.at[i]);
	ints_sort(&result->nodes);
	result->portions = selection_sort_portions(selector->arena, &placement);
	if (result->refused && args->explain) {
		place_explain(candidates, &query->shape, args->room,
			      &result->refusal);
		result->refusal.proven = !placement.cut_short;
	}
	candidates_destroy(candidates);
	return !result->refused;
}

static bool test(selector_t *base, const selector_args_t *args,
		 selection_t *result)
{
	whole_node_selector_t *selector = (whole_node_selector_t *) base;
	node_query_t query = { selector, args,
			       xcalloc(selector->node_count + 1, sizeof(bool)),
			       selector->shape };
	bool found;

	*result = (selection_t) { 0 };
	query.shape.tight = args->tight;
	for (int i = 0; i < selector->node_count; i++)
		query.usable[i] = is_in_scope(&selector->nodes[i], args->scope);
	for (int i = 0; i < args->excluded.count; i++)
		query.usable[args->excluded.at[i]] = false;
	if (args->mode == MODE_WILL_RUN)
		found = (result->start = find_start(&query)) &&
			place_at(selector, &query, result->start, result);
	else
		found = place_at(selector, &query,
				 args->mode == MODE_TEST_ONLY ? INT64_MAX : 0,
				 result);
	selector->chosen = result->nodes;
	xfree(query.usable);
	return found;
}

void whole_node_selector_init(whole_node_selector_t *selector,
			      const model_t *model, const topology_t *topology,
			      const shape_t *shape, const whole_node_t *nodes,
			      int node_count)
{
	arena_t *arena = arena_create();
	int *ids = ARENA_NEW(arena, int, node_count);

	for (int i = 0; i < node_count; i++)
		ids[i] = nodes[i].id;
	*selector = (whole_node_selector_t) {
		.selector = { ids, budget_for(node_count), list_nodes,
			      list_preemptees, free_times, test },
		.model = model,
		.topology = topology,
		.shape = *shape,
		.nodes = nodes,
		.node_count = node_count,
		.arena = arena,
	};
}

void whole_node_selector_clear(whole_node_selector_t *selector)
{
	arena_destroy(selector->arena);
}
