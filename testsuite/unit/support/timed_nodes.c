/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "timed_nodes.h"

typedef struct {
	timed_selector_t *selector;
	const selector_args_t *args;
} timed_question_t;

static bool is_in_scope(const timed_node_t *node, node_scope_t scope)
{
	return scope == NODES_ALL || scope == NODES_LISTED ||
	       (!node->is_down && (scope == NODES_UP || !node->is_hidden));
}

static void list_nodes(selector_t *base, node_scope_t scope, ints_t *nodes,
		       ints_t *required)
{
	timed_selector_t *selector = (timed_selector_t *) base;

	*nodes = *required = (ints_t) { 0 };
	for (int i = 0; i < selector->whole.node_count; i++) {
		if (is_in_scope(&selector->nodes[i], scope))
			ints_push(selector->whole.arena, nodes, i);
	}
}

static const time_t *free_times(selector_t *base)
{
	timed_selector_t *selector = (timed_selector_t *) base;
	time_t *free_at = ARENA_NEW(selector->whole.arena, time_t,
				    selector->whole.node_count);

	for (int i = 0; i < selector->whole.node_count; i++)
		free_at[i] = selector->nodes[i].free_at;
	return free_at;
}

/* The question, with every node excluded that the job cannot have then. */
static selector_args_t args_at(const timed_question_t *question, time_t when)
{
	const timed_selector_t *selector = question->selector;
	selector_args_t args = *question->args;

	args.excluded = (ints_t) { 0 };
	for (int i = 0; i < question->args->excluded.count; i++)
		ints_push(selector->whole.arena, &args.excluded,
			  question->args->excluded.at[i]);
	for (int i = 0; i < selector->whole.node_count; i++) {
		if (!is_in_scope(&selector->nodes[i], args.scope) ||
		    selector->nodes[i].free_at > when)
			ints_push(selector->whole.arena, &args.excluded, i);
	}
	ints_sort(&args.excluded);
	return args;
}

static candidates_t *free_by(const void *context, time_t when)
{
	const timed_question_t *question = context;
	selector_args_t args = args_at(question, when);

	return whole_node_candidates(&question->selector->whole, &args);
}

static time_t find_start(const timed_question_t *question)
{
	const timed_selector_t *selector = question->selector;
	selector_args_t args = args_at(question, INT64_MAX);
	entry_t *times = ARENA_NEW(selector->whole.arena, entry_t,
				   selector->whole.node_count);
	shape_t shape = selector->whole.shape;
	int count = 0;

	shape.tight = args.tight;
	for (int i = 0; i < selector->whole.node_count; i++) {
		time_t free_at = MAX(selector->nodes[i].free_at, args.start);

		if (!ints_has(&args.excluded, i) &&
		    (!args.end || free_at <= MAX(args.end, args.start)))
			times[count++] = (entry_t) { free_at, 1 };
	}
	return earliest_start(times, count, &shape, args.room, free_by,
			      question);
}

static bool select_nodes(selector_t *base, const selector_args_t *asked,
			 selection_t *result)
{
	timed_selector_t *selector = (timed_selector_t *) base;
	selector_t *whole = &selector->whole.selector;
	timed_question_t question = { selector, asked };
	time_t start = asked->mode == MODE_WILL_RUN ? find_start(&question) : 0;
	selector_args_t args = args_at(
		&question, asked->mode == MODE_TEST_ONLY ? INT64_MAX : start);
	bool found;

	*result = (selection_t) { 0 };
	found = (start || asked->mode != MODE_WILL_RUN) &&
		whole->select(whole, &args, result);
	result->start = start;
	selector->chosen = result->nodes;
	base->budget = whole->budget;
	return found;
}

void timed_selector_init(timed_selector_t *selector, const model_t *model,
			 const topology_t *topology, const shape_t *shape,
			 const timed_node_t *nodes, int count)
{
	arena_t *arena = arena_create();

	*selector = (timed_selector_t) {
		.whole = { { 0 },
			   arena,
			   model,
			   topology,
			   *shape,
			   ARENA_NEW(arena, whole_node_t, count),
			   count },
		.nodes = nodes
	};
	for (int i = 0; i < count; i++)
		selector->whole.nodes[i].id = nodes[i].id;
	whole_node_selector_init(&selector->whole);
	selector->selector = selector->whole.selector;
	selector->selector.list_nodes = list_nodes;
	selector->selector.free_times = free_times;
	selector->selector.select = select_nodes;
}

void timed_selector_clear(timed_selector_t *selector)
{
	arena_destroy(selector->whole.arena);
}
