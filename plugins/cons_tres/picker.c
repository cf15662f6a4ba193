/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/picker.h"

#include "compat/bitstr.h"
#include "cons_tres/ask.h"
#include "cons_tres/narrow.h"
#include "cons_tres/partition.h"
#include "cons_tres/sample.h"
#include "cons_tres/sizes.h"
#include "cons_tres/victims.h"
#include "topology/site.h"

/* On fewer nodes, cons_tres goes through a list of sizes fast enough. */
#define FEWEST_FOR_SIZES 128

static bitstr_t *nodes_in_scope(cons_tres_picker_t *picker, pick_scope_t scope)
{
	job_record_t *job = picker->args->job;

	if (!picker->scopes[scope])
		picker->scopes[scope] =
			scope == NODES_LISTED
				? bit_copy(job->part_ptr->node_bitmap)
				: partition_nodes(job, scope == NODES_UP);
	return picker->scopes[scope];
}

static void list_nodes(picker_t *base, pick_scope_t scope, ints_t *nodes,
		       ints_t *required)
{
	cons_tres_picker_t *picker = (cons_tres_picker_t *) base;
	bitstr_t *named = picker->args->job->details->req_node_bitmap;

	if (!picker->listed[scope].at)
		picker->listed[scope] =
			bits_list(nodes_in_scope(picker, scope));
	if (named && !picker->required.at)
		picker->required = bits_list(named);
	*nodes = picker->listed[scope];
	*required = picker->required;
}

static arena_t *arena_of(cons_tres_picker_t *picker)
{
	if (!picker->arena)
		picker->arena = arena_create();
	return picker->arena;
}

typedef struct {
	arena_t *arena;
	ints_t *ids;
} id_list_t;

static int add_id(void *job, void *context)
{
	const id_list_t *list = context;

	ints_push(list->arena, list->ids, (int) ((job_record_t *) job)->job_id);
	return 0;
}

/* Slurm preempts a heterogeneous job whole, through its leader. */
static int add_preemptee(void *item, void *context)
{
	cons_tres_picker_t *picker = context;
	job_record_t *job = item;
	uint16_t mode = slurm_job_preempt_mode(job);
	preemptee_t preemptee = { job->job_id };
	id_list_t components = { arena_of(picker), &preemptee.components };

	if (mode != PREEMPT_MODE_CANCEL && mode != PREEMPT_MODE_REQUEUE)
		return 0;
	if (job->het_job_list)
		list_for_each_ro(job->het_job_list, add_id, &components);
	else
		add_id(job, &components);
	*ARENA_PUSH(picker->arena, picker->preemptees,
		    picker->preemptee_count) = preemptee;
	return 0;
}

/* A job that pays by default has no licence by which Slurm would find them. */
static bool may_miss_preemptees(const job_record_t *job)
{
	return slurm_preemption_enabled() && IS_JOB_PENDING(job) &&
	       job->part_ptr && job->part_ptr->node_bitmap &&
	       job->part_ptr->total_nodes < (uint32_t) node_record_count;
}

static int list_preemptees(picker_t *base, const preemptee_t **jobs)
{
	cons_tres_picker_t *picker = (cons_tres_picker_t *) base;
	const job_test_args_t *args = picker->args;

	if (picker->preemptee_count == NONE) {
		list_t *anywhere =
			may_miss_preemptees(args->job)
				? compat_preemptable_anywhere(args->job)
				: NULL;
		list_t *list = anywhere ? anywhere : args->preemptable;

		picker->preemptee_count = 0;
		if (list &&
		    (args->victims || args->mode == SELECT_MODE_WILL_RUN))
			list_for_each_ro(list, add_preemptee, picker);
		FREE_NULL_LIST(anywhere);
	}
	*jobs = picker->preemptees;
	return picker->preemptee_count;
}

static const foresight_t *foresight_of(cons_tres_picker_t *picker)
{
	const job_test_args_t *args = picker->args;

	if (picker->has_foreseen)
		return &picker->foresight;
	args->job->details->pn_min_memory = picker->memory;
	if (victims_are_many(args) && sample_can_foresee(args))
		picker->foresight =
			narrow_foresee_preempting(args, arena_of(picker));
	else
		sample_foresee(args, &picker->foresight);
	picker->has_foreseen = true;
	return &picker->foresight;
}

static const time_t *free_times(picker_t *base)
{
	return foresight_of((cons_tres_picker_t *) base)->free_at;
}

static void discard_layout(cons_tres_picker_t *picker)
{
	const job_test_args_t *args = picker->args;

	if (picker->has_layout)
		free_job_resources(&args->job->job_resrcs);
	if (picker->has_layout && args->victims)
		FREE_NULL_LIST(*args->victims);
	picker->has_layout = false;
}

/* Returns false if that leaves out a node that the job requires. */
static bool offer_nodes(cons_tres_picker_t *picker, const pick_args_t *pick)
{
	bitstr_t *required = picker->args->job->details->req_node_bitmap;
	bitstr_t *nodes = picker->args->nodes;

	bit_copybits(nodes, nodes_in_scope(picker, pick->scope));
	for (int i = 0; i < pick->excluded.count; i++) {
		if (pick->excluded.at[i] < bit_size(nodes))
			bit_clear(nodes, pick->excluded.at[i]);
	}
	return !pick->excluded.count || !required ||
	       bit_super_set(required, nodes);
}

/* cons_tres frees only the jobs that end before the window. */
static will_run_data_t window_for(const job_test_args_t *args,
				  const pick_args_t *pick)
{
	time_t asked = args->window ? args->window->start : 0;

	return (will_run_data_t) { .start = pick->start > MAX(asked, time(NULL))
						    ? pick->start + 1
						    : asked,
				   .end = pick->end };
}

/* A limit is measured over the whole range at once. */
static int ask_all_sizes(const job_test_args_t *call, pick_context_t *context)
{
	bitstr_t *sizes = call->job->details->job_size_bitmap;
	int rc;

	call->job->details->job_size_bitmap = NULL;
	rc = ask_test(call, context);
	call->job->details->job_size_bitmap = sizes;
	return rc;
}

static int ask_cons_tres(cons_tres_picker_t *picker, const pick_args_t *pick,
			 pick_context_t *context)
{
	static const uint16_t modes[] = { [PICK_NOW] = SELECT_MODE_RUN_NOW,
					  [PICK_FUTURE] = SELECT_MODE_WILL_RUN,
					  [PICK_EVER] = SELECT_MODE_TEST_ONLY };
	will_run_data_t window;
	job_test_args_t call = *picker->args;
	int rc;

	call.mode = modes[pick->mode];
	call.window = NULL;
	if (pick->scope != NODES_OFFERED)
		call.victims = NULL;
	if (!offer_nodes(picker, pick))
		return SLURM_ERROR;
	if (pick->mode == PICK_FUTURE) {
		window = window_for(picker->args, pick);
		call.window = &window;
		context->foresight = *foresight_of(picker);
		context->start = pick->start;
	}
	handover_set(context);
	call.job->details->pn_min_memory = picker->memory;
	if (pick->measure)
		rc = ask_all_sizes(&call, context);
	else if (picker->sizes)
		rc = sizes_test(&call, context, picker->sizes);
	else
		rc = ask_test(&call, context);
	handover_set(NULL);
	return rc;
}

static void read_choice(cons_tres_picker_t *picker, const pick_args_t *pick,
			pick_result_t *result)
{
	const job_test_args_t *args = picker->args;

	xfree(picker->chosen.at);
	result->nodes = picker->chosen = bits_list(args->nodes);
	result->start = MAX(args->job->start_time, pick->start);
	if (args->victims && *args->victims)
		list_for_each_ro(
			*args->victims, add_id,
			&(id_list_t) { arena_of(picker), &result->victims });
}

/* Only a start with nobody to preempt has been laid out. */
static void read_layout(cons_tres_picker_t *picker, const pick_args_t *pick,
			const pick_context_t *context, pick_result_t *result)
{
	const job_test_args_t *args = picker->args;

	if (pick->mode == PICK_NOW && !result->victims.count &&
	    job_layout_is_for(args->job, args->nodes)) {
		picker->layout = (job_layout_t) { args->job, picker->quote,
						  picker->chosen.at };
		result->exact = job_layout_allocation(&picker->layout);
	} else if (context->portions &&
		   !ints_compare(&context->portioned, &result->nodes)) {
		result->portions =
			arena_copy(arena_of(picker), context->portions,
				   result->nodes.count * sizeof(portion_t));
	}
}

static bool pick_nodes(picker_t *base, const pick_args_t *pick,
		       pick_result_t *result)
{
	cons_tres_picker_t *picker = (cons_tres_picker_t *) base;
	pick_context_t context = { .job = picker->args->job,
				   .request = pick->request,
				   .room = pick->room,
				   .budget = &base->budget,
				   .planning = pick->mode == PICK_FUTURE,
				   .as_if_idle = pick->mode == PICK_EVER,
				   .any_nodes = pick->mode == PICK_EVER ||
						pick->is_rough,
				   .is_rough = pick->is_rough,
				   .explain = pick->explain,
				   .tight = pick->tight,
				   .measure = pick->measure };
	int rc;

	discard_layout(picker);
	rc = ask_cons_tres(picker, pick, &context);
	if (!picker->has_picked && pick->scope == NODES_OFFERED &&
	    rc != SLURM_SUCCESS)
		picker->error = rc;
	picker->has_picked = true;
	picker->has_layout = rc == SLURM_SUCCESS;
	*result = (pick_result_t) { .refused = context.refused &&
					       rc != SLURM_SUCCESS,
				    .refusal = context.refusal };
	if (rc == SLURM_SUCCESS)
		read_choice(picker, pick, result);
	if (rc == SLURM_SUCCESS && picker->quote)
		read_layout(picker, pick, &context, result);
	if (rc == SLURM_SUCCESS)
		picker->last = *result;
	arena_destroy(context.arena);
	xfree(context.foreseen.at);
	return rc == SLURM_SUCCESS;
}

void cons_tres_picker_init(cons_tres_picker_t *picker,
			   const job_test_args_t *args)
{
	*picker = (cons_tres_picker_t) {
		.picker = { site_node_ids(), budget_for(node_record_count),
			    list_nodes, list_preemptees, free_times,
			    pick_nodes },
		.args = args,
		.error = SLURM_ERROR,
		.scopes[NODES_OFFERED] = bit_copy(args->nodes),
		.memory = args->job->details->pn_min_memory,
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

/* Only cons_tres tries every size after each victim, which few victims allow.
 */
static bool has_few_victims(const job_test_args_t *args)
{
	return args->preemptable && list_count(args->preemptable) &&
	       !victims_are_many(args);
}

void cons_tres_picker_take_sizes(cons_tres_picker_t *picker, bool has_request)
{
	job_details_t *details = picker->args->job->details;

	if (!details->job_size_bitmap ||
	    (!has_request && !blocks_refuse_sizes(picker->args)))
		return;
	SWAP(picker->sizes, details->job_size_bitmap);
	if (node_record_count < FEWEST_FOR_SIZES ||
	    !sample_applies(picker->args) ||
	    (!has_request && has_few_victims(picker->args)))
		SWAP(picker->sizes, details->job_size_bitmap);
}

void cons_tres_picker_finish(cons_tres_picker_t *picker, bool accepted,
			     const ints_t *victims)
{
	const job_test_args_t *args = picker->args;

	for (int i = 0; accepted && victims && i < victims->count; i++) {
		if (!*args->victims)
			*args->victims = list_create(NULL);
		list_append(*args->victims, find_job_record(victims->at[i]));
	}
	if (picker->sizes)
		args->job->details->job_size_bitmap = picker->sizes;
	if (!accepted) {
		discard_layout(picker);
		args->job->details->pn_min_memory = picker->memory;
		args->job->start_time = picker->start_time;
	}
	for (int scope = 0; scope < NODES_SCOPES; scope++) {
		FREE_NULL_BITMAP(picker->scopes[scope]);
		xfree(picker->listed[scope].at);
	}
	xfree(picker->required.at);
	xfree(picker->chosen.at);
	arena_destroy(picker->arena);
}
