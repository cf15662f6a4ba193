/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/node_picker.h"

#include "sched/earliest.h"

typedef struct {
	node_picker_t *picker;
	const pick_args_t *args;
	bool *usable; /* by index */
	shape_t shape;
} node_query_t;

static bool is_in_scope(const whole_node_t *node, pick_scope_t scope)
{
	return scope == NODES_ALL || scope == NODES_LISTED ||
	       (!node->is_down && (scope == NODES_UP || !node->is_hidden));
}

static void list_nodes(picker_t *base, pick_scope_t scope, ints_t *nodes,
		       ints_t *required)
{
	node_picker_t *picker = (node_picker_t *) base;

	*nodes = *required = (ints_t) { 0 };
	for (int i = 0; i < picker->node_count; i++) {
		if (is_in_scope(&picker->nodes[i], scope))
			ints_push(picker->arena, nodes, i);
	}
}

static int list_preemptees(picker_t *base, const preemptee_t **jobs)
{
	(void) base;
	*jobs = NULL;
	return 0;
}

static const time_t *free_times(picker_t *base)
{
	node_picker_t *picker = (node_picker_t *) base;
	time_t *free_at = ARENA_NEW(picker->arena, time_t, picker->node_count);

	for (int i = 0; i < picker->node_count; i++)
		free_at[i] = picker->nodes[i].free_at;
	return free_at;
}

static candidates_t *free_by(const void *context, time_t when)
{
	const node_query_t *query = context;
	node_picker_t *picker = query->picker;
	candidates_t *candidates = candidates_create(
		picker->model, picker->topology, query->args->request);

	candidates_share_budget(candidates, &picker->picker.budget);

	for (int i = 0; i < picker->node_count; i++) {
		const whole_node_t *node = &picker->nodes[i];

		if (query->usable[i] && node->free_at <= when)
			candidates_add(candidates, i, node->id,
				       &(traits_t) { .weight = node->weight });
	}
	return candidates;
}

static time_t find_start(const node_query_t *query)
{
	const node_picker_t *picker = query->picker;
	const pick_args_t *args = query->args;
	entry_t *times = xcalloc(picker->node_count + 1, sizeof(*times));
	int count = 0;
	time_t start;

	for (int i = 0; i < picker->node_count; i++) {
		time_t free_at = MAX(picker->nodes[i].free_at, args->start);

		if (query->usable[i] &&
		    (!args->end || free_at <= MAX(args->end, args->start)))
			times[count++] = (entry_t) { free_at, 1 };
	}
	start = earliest_start(times, count, &query->shape, args->room, free_by,
			       query);
	xfree(times);
	return start;
}

static bool place_at(node_picker_t *picker, const node_query_t *query,
		     time_t when, pick_result_t *result)
{
	const pick_args_t *args = query->args;
	candidates_t *candidates = free_by(query, when);
	placement_t placement;

	if (args->measure)
		place_measure(candidates, &query->shape, args->room,
			      args->measure);
	result->refused =
		!place_job(candidates, &query->shape, args->room, &placement);
	for (int i = 0; i < placement.indexes.count; i++)
		ints_push(picker->arena, &result->nodes,
			  placement.indexes.at[i]);
	ints_sort(&result->nodes);
	result->portions = pick_sort_portions(picker->arena, &placement);
	if (result->refused && args->explain) {
		place_explain(candidates, &query->shape, args->room,
			      &result->refusal);
		result->refusal.proven = !placement.cut_short;
	}
	candidates_destroy(candidates);
	return !result->refused;
}

static bool pick(picker_t *base, const pick_args_t *args, pick_result_t *result)
{
	node_picker_t *picker = (node_picker_t *) base;
	node_query_t query = { picker, args,
			       xcalloc(picker->node_count + 1, sizeof(bool)),
			       picker->shape };
	bool found;

	*result = (pick_result_t) { 0 };
	query.shape.tight = args->tight;
	for (int i = 0; i < picker->node_count; i++)
		query.usable[i] = is_in_scope(&picker->nodes[i], args->scope);
	for (int i = 0; i < args->excluded.count; i++)
		query.usable[args->excluded.at[i]] = false;
	if (args->mode == PICK_FUTURE)
		found = (result->start = find_start(&query)) &&
			place_at(picker, &query, result->start, result);
	else
		found = place_at(picker, &query,
				 args->mode == PICK_EVER ? INT64_MAX : 0,
				 result);
	picker->chosen = result->nodes;
	xfree(query.usable);
	return found;
}

void node_picker_init(node_picker_t *picker, const model_t *model,
		      const topology_t *topology, const shape_t *shape,
		      const whole_node_t *nodes, int node_count)
{
	arena_t *arena = arena_create();
	int *ids = ARENA_NEW(arena, int, node_count);

	for (int i = 0; i < node_count; i++)
		ids[i] = nodes[i].id;
	*picker = (node_picker_t) {
		.picker = { ids, budget_for(node_count), list_nodes,
			    list_preemptees, free_times, pick },
		.model = model,
		.topology = topology,
		.shape = *shape,
		.nodes = nodes,
		.node_count = node_count,
		.arena = arena,
	};
}

void node_picker_clear(node_picker_t *picker)
{
	arena_destroy(picker->arena);
}
