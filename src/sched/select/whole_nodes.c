/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/select/select.h"

static bool is_in_scope(const whole_node_t *node, node_scope_t scope)
{
	return scope != NODES_OFFERED || !node->is_hidden;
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

candidates_t *whole_node_candidates(whole_node_selector_t *selector,
				    const selector_args_t *args)
{
	candidates_t *candidates = candidates_create(
		selector->model, selector->topology, args->request);
	ints_t excluded = ints_duplicate(&args->excluded);

	ints_sort(&excluded);
	candidates_share_budget(candidates, &selector->selector.budget);
	for (int i = 0; i < selector->node_count; i++) {
		const whole_node_t *node = &selector->nodes[i];

		if (is_in_scope(node, args->scope) && !ints_has(&excluded, i))
			candidates_add(candidates, i, node->id,
				       &(traits_t) { .weight = node->weight });
	}
	xfree(excluded.at);
	return candidates;
}

static bool select_nodes(selector_t *base, const selector_args_t *args,
			 selection_t *result)
{
	whole_node_selector_t *selector = (whole_node_selector_t *) base;
	candidates_t *candidates = whole_node_candidates(selector, args);
	shape_t shape = selector->shape;
	placement_t placement;

	shape.tight = args->tight;
	if (args->measure)
		place_measure(candidates, &shape, args->room, args->measure);
	*result =
		(selection_t) { .refused = !place_job(candidates, &shape,
						      args->room, &placement) };
	for (int i = 0; i < placement.indexes.count; i++)
		ints_push(selector->arena, &result->nodes,
			  placement.indexes.at[i]);
	ints_sort(&result->nodes);
	selector->chosen = result->nodes;
	result->portions = selection_sort_portions(selector->arena, &placement);
	if (result->refused && args->explain) {
		place_explain(candidates, &shape, args->room, &result->refusal);
		result->refusal.proven = !placement.cut_short;
	}
	candidates_destroy(candidates);
	return !result->refused;
}

void whole_node_selector_init(whole_node_selector_t *selector)
{
	int *ids = ARENA_NEW(selector->arena, int, selector->node_count);

	for (int i = 0; i < selector->node_count; i++)
		ids[i] = selector->nodes[i].id;
	selector->selector =
		(selector_t) { ids,	   budget_for(selector->node_count),
			       list_nodes, list_preemptees,
			       NULL,	   select_nodes };
}
