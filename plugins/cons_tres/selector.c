/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/cons_tres.h"
#include "cons_tres/internal.h"
#include "cons_tres/sampled/sampled.h"

static bitstr_t *nodes_in_scope(cons_tres_selector_t *selector,
				node_scope_t scope)
{
	job_record_t *job = selector->args->job;

	if (!selector->scopes[scope])
		selector->scopes[scope] =
			scope == NODES_LISTED
				? bit_copy(job->part_ptr->node_bitmap)
				: partition_nodes(job, scope == NODES_UP);
	return selector->scopes[scope];
}

static void list_nodes(selector_t *base, node_scope_t scope, ints_t *nodes,
		       ints_t *required)
{
	cons_tres_selector_t *selector = (cons_tres_selector_t *) base;
	bitstr_t *named = selector->args->job->details->req_node_bitmap;

	if (!selector->listed[scope].at)
		selector->listed[scope] =
			bits_list(nodes_in_scope(selector, scope));
	if (named && !selector->required.at)
		selector->required = bits_list(named);
	*nodes = selector->listed[scope];
	*required = selector->required;
}

static arena_t *arena_of(cons_tres_selector_t *selector)
{
	if (!selector->arena)
		selector->arena = arena_create();
	return selector->arena;
}

/* Slurm preempts a heterogeneous job whole, through its leader. */
static void add_preemptees(cons_tres_selector_t *selector, list_t *jobs)
{
	FOR_LIST (job_record_t, job, jobs) {
		preemptee_t preemptee = { job->job_id };

		if (!compat_preemption_ends(job))
			continue;
		FOR_COMPONENTS (component, job)
			ints_push(arena_of(selector), &preemptee.components,
				  (int) component->job_id);
		*ARENA_PUSH(selector->arena, selector->preemptees,
			    selector->preemptee_count) = preemptee;
	}
}

/* A job that pays by default has no licence by which Slurm would find them. */
static bool may_miss_preemptees(const job_record_t *job)
{
	return slurm_preemption_enabled() && IS_JOB_PENDING(job) &&
	       job->part_ptr && job->part_ptr->node_bitmap &&
	       job->part_ptr->total_nodes < (uint32_t) node_record_count;
}

static int list_preemptees(selector_t *base, const preemptee_t **jobs)
{
	cons_tres_selector_t *selector = (cons_tres_selector_t *) base;
	const job_test_args_t *args = selector->args;

	if (selector->preemptee_count == NONE) {
		list_t *anywhere =
			may_miss_preemptees(args->job)
				? compat_preemptable_anywhere(args->job)
				: NULL;

		selector->preemptee_count = 0;
		if (args->victims || args->mode == SELECT_MODE_WILL_RUN)
			add_preemptees(selector,
				       anywhere ? anywhere : args->preemptable);
		FREE_NULL_LIST(anywhere);
	}
	*jobs = selector->preemptees;
	return selector->preemptee_count;
}

static const node_times_t *node_times_of(cons_tres_selector_t *selector)
{
	const job_test_args_t *args = selector->args;

	if (selector->has_foreseen)
		return &selector->node_times;
	args->job->details->pn_min_memory = args->memory;
	if (victims_are_many(args) && sample_can_foresee(args))
		selector->node_times = future_start_estimate_preempting(
			args, arena_of(selector));
	else
		sample_foresee(args, &selector->node_times);
	selector->has_foreseen = true;
	return &selector->node_times;
}

static const time_t *free_times(selector_t *base)
{
	return node_times_of((cons_tres_selector_t *) base)->free_at;
}

static void discard_layout(cons_tres_selector_t *selector)
{
	const job_test_args_t *args = selector->args;

	if (selector->has_layout)
		free_job_resources(&args->job->job_resrcs);
	if (selector->has_layout && args->victims)
		FREE_NULL_LIST(*args->victims);
	selector->has_layout = false;
}

/* Returns false if that leaves out a node that the job requires. */
static bool offer_nodes(cons_tres_selector_t *selector,
			const selector_args_t *pick)
{
	bitstr_t *required = selector->args->job->details->req_node_bitmap;
	bitstr_t *nodes = selector->args->nodes;

	bit_copybits(nodes, nodes_in_scope(selector, pick->scope));
	for (int i = 0; i < pick->excluded.count; i++) {
		if (pick->excluded.at[i] < bit_size(nodes))
			bit_clear(nodes, pick->excluded.at[i]);
	}
	return !pick->excluded.count || !required ||
	       bit_super_set(required, nodes);
}

/* cons_tres frees only the jobs that end before the window. */
static will_run_data_t window_for(const job_test_args_t *args,
				  const selector_args_t *pick)
{
	time_t asked = args->window ? args->window->start : 0;

	return (will_run_data_t) { .start = pick->start > MAX(asked, time(NULL))
						    ? pick->start + 1
						    : asked,
				   .end = pick->end };
}

/* A limit is measured over the whole range at once. */
static int ask_all_sizes(const job_test_args_t *call, handover_t *context)
{
	bitstr_t *sizes = call->job->details->job_size_bitmap;
	int rc;

	call->job->details->job_size_bitmap = NULL;
	rc = query_test(call, context);
	call->job->details->job_size_bitmap = sizes;
	return rc;
}

static int ask_cons_tres(cons_tres_selector_t *selector,
			 const selector_args_t *pick, handover_t *context)
{
	static const uint16_t modes[] = { [MODE_RUN_NOW] = SELECT_MODE_RUN_NOW,
					  [MODE_WILL_RUN] =
						  SELECT_MODE_WILL_RUN,
					  [MODE_TEST_ONLY] =
						  SELECT_MODE_TEST_ONLY };
	will_run_data_t window;
	job_test_args_t call = *selector->args;
	int rc;

	call.mode = modes[pick->mode];
	call.window = NULL;
	if (pick->scope != NODES_OFFERED)
		call.victims = NULL;
	if (!offer_nodes(selector, pick))
		return SLURM_ERROR;
	if (pick->mode == MODE_WILL_RUN) {
		window = window_for(selector->args, pick);
		call.window = &window;
		context->node_times = *node_times_of(selector);
		context->start = pick->start;
	}
	handover = context;
	call.offered = bit_copy(call.nodes);
	if (pick->measure)
		rc = ask_all_sizes(&call, context);
	else if (selector->sizes)
		rc = size_list_test(&call, context, selector->sizes);
	else
		rc = query_test(&call, context);
	handover = NULL;
	FREE_NULL_BITMAP(call.offered);
	return rc;
}

static void read_choice(cons_tres_selector_t *selector,
			const selector_args_t *pick, selection_t *result)
{
	const job_test_args_t *args = selector->args;

	xfree(selector->chosen.at);
	result->nodes = selector->chosen = bits_list(args->nodes);
	result->start = MAX(args->job->start_time, pick->start);
	FOR_LIST (const job_record_t, job,
		  args->victims ? *args->victims : NULL)
		ints_push(arena_of(selector), &result->victims,
			  (int) job->job_id);
}

/* Only a start with nobody to preempt has been laid out. */
static void read_layout(cons_tres_selector_t *selector,
			const selector_args_t *pick, const handover_t *context,
			selection_t *result)
{
	const job_test_args_t *args = selector->args;

	if (pick->mode == MODE_RUN_NOW && !result->victims.count &&
	    job_layout_is_for(args->job, args->nodes)) {
		selector->layout = (job_layout_t) { args->job, selector->quote,
						    selector->chosen.at };
		result->exact = job_layout_allocation(&selector->layout);
	} else if (context->portions &&
		   !ints_compare(&context->portioned, &result->nodes)) {
		result->portions =
			arena_copy(arena_of(selector), context->portions,
				   result->nodes.count * sizeof(portion_t));
	}
}

static bool select_with_cons_tres(selector_t *base, const selector_args_t *pick,
				  selection_t *result)
{
	cons_tres_selector_t *selector = (cons_tres_selector_t *) base;
	handover_t context = { .job = selector->args->job,
			       .request = pick->request,
			       .room = pick->room,
			       .budget = &base->budget,
			       .planning = pick->mode == MODE_WILL_RUN,
			       .as_if_idle = pick->mode == MODE_TEST_ONLY,
			       .any_nodes = pick->mode == MODE_TEST_ONLY ||
					    pick->is_rough,
			       .is_rough = pick->is_rough,
			       .explain = pick->explain,
			       .tight = pick->tight,
			       .measure = pick->measure };
	int rc;

	discard_layout(selector);
	rc = ask_cons_tres(selector, pick, &context);
	if (!selector->has_picked && pick->scope == NODES_OFFERED &&
	    rc != SLURM_SUCCESS)
		selector->error = rc;
	selector->has_picked = true;
	selector->has_layout = rc == SLURM_SUCCESS;
	*result = (selection_t) { .refused = context.refused &&
					     rc != SLURM_SUCCESS,
				  .refusal = context.refusal };
	if (rc == SLURM_SUCCESS)
		read_choice(selector, pick, result);
	if (rc == SLURM_SUCCESS && selector->quote)
		read_layout(selector, pick, &context, result);
	if (rc == SLURM_SUCCESS)
		selector->last = *result;
	arena_destroy(context.arena);
	xfree(context.foreseen.at);
	return rc == SLURM_SUCCESS;
}

void cons_tres_selector_init(cons_tres_selector_t *selector,
			     const job_test_args_t *args)
{
	*selector = (cons_tres_selector_t) {
		.selector = { site_node_ids(), budget_for(node_record_count),
			      list_nodes, list_preemptees, free_times,
			      select_with_cons_tres },
		.args = args,
		.error = SLURM_ERROR,
		.scopes[NODES_OFFERED] = bit_copy(args->nodes),

		.start_time = args->job->start_time,
		.preemptee_count = NONE,
	};
}

/* Whether cons_tres would go through many sizes for a job with no request. */
static bool blocks_refuse_sizes(const job_test_args_t *args)
{
	const topology_t *topology =
		args->job->part_ptr ? site_topology(compat_topology_name(
					      args->job->part_ptr))
				    : NULL;

	return topology && topology->kind == TOPOLOGY_BLOCK &&
	       args->mode != SELECT_MODE_TEST_ONLY;
}

/* Only cons_tres tries every size after each victim; few victims allow that. */
static bool has_few_victims(const job_test_args_t *args)
{
	return args->preemptable && list_count(args->preemptable) &&
	       !victims_are_many(args);
}

void cons_tres_selector_take_sizes(cons_tres_selector_t *selector,
				   bool has_request)
{
	job_details_t *details = selector->args->job->details;

	if (!details->job_size_bitmap ||
	    (!has_request && !blocks_refuse_sizes(selector->args)))
		return;
	SWAP(selector->sizes, details->job_size_bitmap);
	if (node_record_count < FEWEST_FOR_SIZES ||
	    !sample_applies(selector->args) ||
	    (!has_request && has_few_victims(selector->args)))
		SWAP(selector->sizes, details->job_size_bitmap);
}

void cons_tres_selector_finish(cons_tres_selector_t *selector, bool accepted,
			       const ints_t *victims)
{
	const job_test_args_t *args = selector->args;

	for (int i = 0; accepted && victims && i < victims->count; i++) {
		if (!*args->victims)
			*args->victims = list_create(NULL);
		list_append(*args->victims, find_job_record(victims->at[i]));
	}
	if (selector->sizes)
		args->job->details->job_size_bitmap = selector->sizes;
	if (!accepted) {
		discard_layout(selector);
		args->job->details->pn_min_memory = args->memory;
		args->job->start_time = selector->start_time;
	}
	for (int scope = 0; scope < NODES_SCOPES; scope++) {
		FREE_NULL_BITMAP(selector->scopes[scope]);
		xfree(selector->listed[scope].at);
	}
	xfree(selector->required.at);
	xfree(selector->chosen.at);
	arena_destroy(selector->arena);
}
