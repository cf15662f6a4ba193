/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/sampled/sampled.h"
#include "cons_tres/eval/eval.h"

typedef struct {
	const job_test_args_t *call;
	handover_t *context;
	sample_state_t samples;
} sample_test_t;

static sample_use_t use;
static bool prefers_busy_nodes;

void sample_set_use(sample_use_t wanted)
{
	use = wanted;
	prefers_busy_nodes =
		xstrcasestr(slurm_conf.sched_params, "bf_busy_nodes");
}

/* Asks about now alone, with nobody preempted. */
static int ask(sample_test_t *test, uint16_t mode, uint32_t min_nodes)
{
	job_test_args_t call = *test->call;
	job_record_t *job = call.job;
	uint64_t had_flag = job->bit_flags & TEST_NOW_ONLY;
	int rc;

	call.mode = mode;
	call.min_nodes = min_nodes;
	call.preemptable = NULL;
	call.window = NULL;
	job->bit_flags |= TEST_NOW_ONLY;
	rc = stock_test(&call);
	job->bit_flags = (job->bit_flags & ~TEST_NOW_ONLY) | had_flag;
	return rc;
}

static bool sort_nodes(sample_test_t *test, uint16_t mode)
{
	sample_state_t *samples = &test->samples;

	samples->candidates = test->call->offered;
	samples->min_nodes = test->call->min_nodes;
	samples->as_if_idle = mode == SELECT_MODE_TEST_ONLY;
	return node_class_sort(test->call, samples) &&
	       (use == SAMPLE_ALWAYS ||
		2 * samples->class_count <= samples->indexes.count);
}

static void make_guess(sample_test_t *test)
{
	const job_test_args_t *call = test->call;
	topology_eval_t eval = {
		.job_ptr = call->job,
		.node_map = test->call->offered,
		.min_nodes = call->min_nodes,
		.req_nodes = call->req_nodes,
		.max_nodes = call->max_nodes,
		.cr_type = slurm_conf.select_type_param,
		.first_pass = true,
	};

	/* Placing such a job starts its clock. */
	if (!call->job->req_switch)
		eval_nodes_guess(compat_topology_name(call->job->part_ptr),
				 &eval, test->context);
}

static void offer_samples(sample_test_t *test)
{
	bitstr_t *nodes = test->call->nodes;
	bitstr_t *required = test->call->job->details->req_node_bitmap;
	sample_state_t *samples = &test->samples;

	bit_clear_all(nodes);
	bits_set_all_of(nodes,
			&(ints_t) { samples->sample_of, samples->class_count });
	if (required)
		bit_or(nodes, required);
}

/* Shows cons_tres the samples, and the nodes of a guess. */
static int ask_about_samples(sample_test_t *test, uint16_t mode)
{
	const job_test_args_t *call = test->call;
	sample_state_t *samples = &test->samples;
	bool lays_out = samples->chosen.count && !samples->free_at &&
			!test->context->is_rough;

	offer_samples(test);
	if (lays_out)
		bits_set_all_of(call->nodes, &samples->chosen);
	return ask(test, mode, lays_out ? call->min_nodes : 1);
}

static void take_choice(const sample_test_t *test, int *rc)
{
	*rc = test->samples.rc;
	bit_clear_all(test->call->nodes);
	bits_set_all_of(test->call->nodes, &test->samples.chosen);
}

/* Returns whether there is an answer: *rc, and on success the chosen nodes. */
static bool examine(sample_test_t *test, uint16_t mode, int *rc)
{
	sample_state_t *samples = &test->samples;

	*rc = ask_about_samples(test, mode);
	if (!samples->reached && samples->guess) {
		bool had_more = samples->chosen.count;

		guess_drop(test->context);
		if (had_more)
			*rc = ask_about_samples(test, mode);
	}
	/* What turns down every sample turns down every node. */
	if (!samples->reached)
		return *rc != SLURM_SUCCESS;
	if (samples->examined && !samples->assigned)
		take_choice(test, rc);
	return samples->examined;
}

static bool may_preempt(const job_test_args_t *call)
{
	return call->preemptable && list_count(call->preemptable);
}

/* cons_tres turns down the nodes of a job that waits for fewer switches. */
static bool waits_for_switches(const job_test_args_t *call)
{
	return call->mode != SELECT_MODE_TEST_ONLY && call->job->req_switch &&
	       !call->job->best_switch;
}

/* What cons_tres would make of nodes that are like their samples. */
static int take_on_trust(const job_test_args_t *call)
{
	if (waits_for_switches(call))
		return SLURM_ERROR;
	if (call->mode == SELECT_MODE_WILL_RUN)
		call->job->start_time = time(NULL);
	return SLURM_SUCCESS;
}

/*
 * A refusal that could reject the job is worth a full search, unless there are
 * many nodes, and without the layers it would have fitted.
 */
static bool refusal_stands(const sample_test_t *test)
{
	const handover_t *context = test->context;

	return context->request->count && context->refused &&
	       (!(context->explain && context->refusal.proven) ||
		(context->refusal.kind == REFUSED_LAYER &&
		 test->samples.indexes.count > MOST_RECHECKED));
}

static bool test_now(sample_test_t *test, int *rc)
{
	const job_test_args_t *call = test->call;
	const sample_state_t *samples = &test->samples;
	const handover_t *context = test->context;

	if (!sort_nodes(test, call->mode))
		return false;
	make_guess(test);
	if (!examine(test, call->mode, rc))
		return false;
	if (samples->chosen.count && !samples->assigned)
		*rc = context->is_rough
			      ? take_on_trust(call)
			      : ask(test, call->mode, call->min_nodes);
	if (samples->chosen.count &&
	    (*rc == SLURM_SUCCESS || !waits_for_switches(call)))
		return *rc == SLURM_SUCCESS;
	if (call->mode == SELECT_MODE_TEST_ONLY)
		return refusal_stands(test);
	if (may_preempt(call) || !call->job->part_ptr->max_share)
		return false;
	return call->mode == SELECT_MODE_RUN_NOW ||
	       (call->job->bit_flags & TEST_NOW_ONLY);
}

bool sample_needs_licences(const job_record_t *job)
{
	FOR_LIST (const void, entry, job->license_list) {
		if (request_resource(site.model, license_name(entry)) == NONE)
			return true;
	}
	return false;
}

/* Whether the job can have a node just when the last job on it has ended. */
static bool waits_only_for_nodes(const job_test_args_t *call)
{
	const job_record_t *job = call->job;

	return (job->details->whole_node & WHOLE_NODE_REQUIRED) &&
	       !job->details->overcommit && !stock_counts_by_partition(job) &&
	       !(job->bit_flags & TEST_NOW_ONLY) && !sample_needs_licences(job);
}

bool sample_applies(const job_test_args_t *call)
{
	return use != SAMPLE_NEVER && node_class_applies(call);
}

bool sample_can_wait_for_nodes(const job_test_args_t *call)
{
	return sample_applies(call) && waits_only_for_nodes(call);
}

bool sample_can_foresee(const job_test_args_t *call)
{
	return (use == SAMPLE_ALWAYS || node_record_count > FEWEST_SPARED) &&
	       call->job->job_id && !prefers_busy_nodes && sample_applies(call);
}

void sample_foresee(const job_test_args_t *call, node_times_t *node_times)
{
	*node_times = (node_times_t) { 0 };
	if (may_preempt(call) || !sample_can_foresee(call))
		return;
	*node_times = free_times_for(call, waits_only_for_nodes(call));
}

/* A plan starts no job, so what cons_tres has borne out before may stand. */
static bool examine_for_plan(sample_test_t *test, int *rc)
{
	sample_state_t *samples = &test->samples;
	const job_test_args_t *call = test->call;

	make_guess(test);
	if (!samples->is_borne_out ||
	    (!samples->chosen.count && call->job->gres_list_req))
		return examine(test, SELECT_MODE_TEST_ONLY, rc);
	take_choice(test, rc);
	return true;
}

static time_t required_free_at(const job_record_t *job, const time_t *free_at)
{
	bitstr_t *required = job->details->req_node_bitmap;
	time_t last = 0;

	for (int i = 0; required && next_node_bitmap(required, &i); i++)
		last = MAX(last, free_at[i]);
	return last;
}

/* Whether its fewest nodes, with the least of each, leave it short of CPUs. */
static bool needs_more_than_least(const job_test_args_t *call)
{
	const job_details_t *details = call->job->details;

	return !details->overcommit &&
	       details->min_cpus > (uint64_t) call->min_nodes *
					   MAX(details->pn_min_cpus, 1);
}

static bool test_future(sample_test_t *test, int *rc)
{
	const job_test_args_t *call = test->call;
	const will_run_data_t *window = call->window;
	sample_state_t *result = &test->samples;
	job_record_t *job = call->job;

	result->free_at = test->context->node_times.free_at;
	if (test->context->node_times.holdings.count &&
	    needs_more_than_least(call))
		result->holdings = &test->context->node_times.holdings;
	result->earliest = test->context->start;
	result->latest =
		MAX(window && window->end ? window->end : NEVER_FREE - 1,
		    result->earliest);
	result->earliest =
		MAX(result->earliest, required_free_at(job, result->free_at));
	if (result->earliest > result->latest) {
		*rc = SLURM_ERROR;
		return true;
	}
	if (!sort_nodes(test, SELECT_MODE_TEST_ONLY) ||
	    !examine_for_plan(test, rc))
		return false;
	if (result->chosen.count) {
		job->start_time = result->start;
		job->total_cpus =
			MAX(job->details->min_cpus, job->details->min_nodes);
		SWAP(test->context->foreseen, result->chosen);
	}
	return true;
}

/* Only the first that cons_tres examines counts, so that must not be now. */
static bool test_foreseen(sample_test_t *test, int *rc)
{
	job_test_args_t call = *test->call;
	time_t start = call.job->start_time;
	int *staying = free_times_staying(&test->context->node_times, start);

	call.window = &(will_run_data_t) { MAX(start, time(NULL)) + 1, start };
	call.min_nodes = 1;
	test->samples.staying = staying;
	if (sort_nodes(test, SELECT_MODE_WILL_RUN)) {
		offer_samples(test);
		stock_test(&call);
	}
	xfree(staying);
	offer_again(&call);
	*rc = test->samples.rc;
	return test->samples.examined && *rc == SLURM_SUCCESS &&
	       test->samples.chosen.count == test->samples.indexes.count;
}

/* Slurm's own selectors, and those of rings and tori, need every candidate. */
static bool is_stratas_to_choose(const job_test_args_t *call,
				 const handover_t *context)
{
	const char *name = compat_topology_name(call->job->part_ptr);
	const topology_t *any = model_topology(site.model, name);
	job_options_t options = job_options_of(
		call->job, call->min_nodes, call->req_nodes, call->max_nodes);

	if (any ? any->kind == TOPOLOGY_FOREIGN
		: !site.topology_loaded[TOPOLOGY_FLAT])
		return false;
	options.has_switches |= context->tight || context->measure;
	return context->request->count ||
	       method_for(options, call->job->part_ptr, site_topology(name),
			  call->nodes)
			       .eval_method == EVAL_TOPOLOGY;
}

static bool is_worth_sampling(const job_test_args_t *call)
{
	int64_t fewest = use == SAMPLE_ALWAYS
				 ? 1
				 : (int64_t) call->min_nodes + FEWEST_SPARED;

	return use != SAMPLE_NEVER && bit_set_count(call->nodes) >= fewest;
}

static bool run_test(const job_test_args_t *call, handover_t *context,
		     bool (*question)(sample_test_t *, int *), int *rc)
{
	sample_test_t test = { call, context };
	bool answered;

	if (!is_stratas_to_choose(call, context))
		return false;
	context->samples = &test.samples;
	answered = question(&test, rc);
	log_flag(SELECT_TYPE, "Strata: %s %pJ from %d samples%s",
		 answered ? "settled" : "did not settle", call->job,
		 test.samples.class_count,
		 test.samples.guess ? ", as guessed" : "");
	context->samples = NULL;
	context->refused &= answered;
	xfree(test.samples.guess);
	xfree(test.samples.indexes.at);
	xfree(test.samples.runs);
	xfree(test.samples.chosen.at);
	return answered;
}

bool sample_test(const job_test_args_t *call, handover_t *context, int *rc)
{
	if (context->node_times.is_exact)
		return run_test(call, context, test_future, rc);
	return call->job->part_ptr && is_worth_sampling(call) &&
	       node_class_applies(call) &&
	       (!call->window || call->window->start <= time(NULL)) &&
	       run_test(call, context, test_now, rc);
}

bool sample_bound(const job_test_args_t *call, handover_t *context, int *rc)
{
	return is_worth_sampling(call) &&
	       !stock_counts_by_partition(call->job) &&
	       !(call->job->bit_flags & TEST_NOW_ONLY) &&
	       run_test(call, context, test_future, rc);
}

bool sample_confirm(job_test_args_t call, handover_t *context)
{
	int rc;
	bool holds;

	call.offered = bit_copy(call.nodes);
	holds = (use == SAMPLE_ALWAYS ||
		 context->foreseen.count > FEWEST_SPARED) &&
		!request_varies(site.model, context->request) &&
		run_test(&call, context, test_foreseen, &rc);
	FREE_NULL_BITMAP(call.offered);
	return holds;
}
