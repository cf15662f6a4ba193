/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/sample.h"

#include "compat/bitstr.h"
#include "cons_tres/shape.h"
#include "compat/part_record_subset.h"
#include "cons_tres/node_class.h"
#include "compat/stock.h"
#include "cons_tres/class_cache.h"
#include "cons_tres/eval_nodes.h"

/* Sampling pays only if it spares cons_tres at least so many nodes. */
#define FEWEST_SPARED 32

typedef struct {
	const job_test_args_t *call;
	pick_context_t *context;
	bitstr_t *candidates;
	uint64_t memory;
	sample_state_t samples;
} sample_test_t;

static sample_use_t use;
static time_t *free_times;
static time_t free_times_read;

void sample_set_use(sample_use_t wanted)
{
	use = wanted;
}

void sample_jobs_changed(void)
{
	free_times_read = 0;
}

static int note_end(void *item, void *now)
{
	const job_record_t *job = item;
	/* A job past its end is given the time that it takes to kill it. */
	time_t end = job->end_time > *(time_t *) now
			     ? job->end_time
			     : MAX(job->end_time + slurm_conf.kill_wait,
				   *(time_t *) now + 1);
	ints_t nodes;

	if (!job->node_bitmap ||
	    !(IS_JOB_RUNNING(job) || IS_JOB_SUSPENDED(job)))
		return 0;
	nodes = bits_list(job->node_bitmap);
	for (int i = 0; i < nodes.count; i++)
		free_times[nodes.at[i]] = MAX(free_times[nodes.at[i]], end);
	xfree(nodes.at);
	return 0;
}

/* By node index: when its last job ends, or 0. */
static const time_t *read_free_times(time_t now)
{
	if (free_times_read != now) {
		xfree(free_times);
		free_times = xcalloc(node_record_count, sizeof(*free_times));
		list_for_each_ro(job_list, note_end, &now);
	}
	free_times_read = now;
	return free_times;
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
	job->details->pn_min_memory = test->memory;
	job->bit_flags |= TEST_NOW_ONLY;
	rc = part_record_subset_test(&call);
	job->bit_flags = (job->bit_flags & ~TEST_NOW_ONLY) | had_flag;
	return rc;
}

static bool sort_nodes(sample_test_t *test, uint16_t mode)
{
	sample_state_t *samples = &test->samples;

	samples->candidates = test->candidates;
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
		.node_map = test->candidates,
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

/* Shows cons_tres the samples, and the nodes of a guess. */
static int ask_about_samples(sample_test_t *test, uint16_t mode)
{
	const job_test_args_t *call = test->call;
	bitstr_t *required = call->job->details->req_node_bitmap;
	sample_state_t *samples = &test->samples;

	bit_clear_all(call->nodes);
	bits_set_all_of(call->nodes,
			&(ints_t) { samples->sample_of, samples->class_count });
	bits_set_all_of(call->nodes, &samples->chosen);
	if (required)
		bit_or(call->nodes, required);
	return ask(test, mode, samples->chosen.count ? call->min_nodes : 1);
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
	if (samples->examined && !samples->assigned) {
		*rc = samples->rc;
		bit_clear_all(test->call->nodes);
		bits_set_all_of(test->call->nodes, &samples->chosen);
	}
	return samples->examined;
}

static bool may_preempt(const job_test_args_t *call)
{
	return call->preemptable && list_count(call->preemptable);
}

static bool test_now(sample_test_t *test, int *rc)
{
	const job_test_args_t *call = test->call;
	const sample_state_t *samples = &test->samples;

	if (!sort_nodes(test, call->mode))
		return false;
	make_guess(test);
	if (!examine(test, call->mode, rc))
		return false;
	if (samples->chosen.count && !samples->assigned)
		*rc = ask(test, call->mode, call->min_nodes);
	if (samples->chosen.count)
		return *rc == SLURM_SUCCESS;
	/* A refusal that could reject the job is worth a full search. */
	if (call->mode == SELECT_MODE_TEST_ONLY || may_preempt(call) ||
	    !call->job->part_ptr->max_share)
		return false;
	return call->mode == SELECT_MODE_RUN_NOW ||
	       (call->job->bit_flags & TEST_NOW_ONLY);
}

static int is_plain_licence(void *row, void *unused)
{
	(void) unused;
	return names_find(&site.model->resource_names,
			  ((licenses_t *) row)->name) == NONE;
}

/* Whether the job can have a node just when the last job on it has ended. */
static bool waits_only_for_nodes(const job_test_args_t *call)
{
	const job_record_t *job = call->job;

	return (job->details->whole_node & WHOLE_NODE_REQUIRED) &&
	       !job->details->overcommit && !may_preempt(call) &&
	       !job->req_switch && !stock_counts_by_partition(job) &&
	       !(job->bit_flags & TEST_NOW_ONLY) && job->job_id &&
	       !compat_has_option(slurm_conf.sched_params, "bf_busy_nodes") &&
	       !(job->license_list &&
		 list_find_first(job->license_list, is_plain_licence, NULL));
}

static bool test_future(sample_test_t *test, int *rc)
{
	const job_test_args_t *call = test->call;
	const will_run_data_t *window = call->window;
	sample_state_t *result = &test->samples;
	job_record_t *job = call->job;
	time_t now = time(NULL);

	result->free_at = read_free_times(now);
	result->earliest = MAX(window ? window->start - 1 : 0, now);
	result->latest = window && window->end ? window->end : INT64_MAX;
	if (!sort_nodes(test, SELECT_MODE_TEST_ONLY) ||
	    !examine(test, SELECT_MODE_TEST_ONLY, rc))
		return false;
	if (result->chosen.count) {
		job->start_time =
			result->start > result->earliest ? result->start : now;
		job->total_cpus =
			MAX(job->details->min_cpus, job->details->min_nodes);
	}
	return true;
}

/* Slurm's own selectors, and those of rings and tori, need every candidate. */
static bool is_stratas_to_choose(const job_test_args_t *call,
				 const pick_context_t *context)
{
	const char *name = compat_topology_name(call->job->part_ptr);
	const topology_t *any = model_topology(site.model, name);
	job_options_t options = job_options_of(
		call->job, call->min_nodes, call->req_nodes, call->max_nodes);

	if (any ? any->kind == TOPOLOGY_FOREIGN
		: !site.topology_loaded[TOPOLOGY_FLAT])
		return false;
	return context->request->count ||
	       method_for(&options, site_topology(name), call->nodes)
			       .selector == SELECTOR_TOPOLOGY;
}

static bool is_worth_sampling(const job_test_args_t *call)
{
	int64_t fewest = use == SAMPLE_ALWAYS
				 ? 1
				 : (int64_t) call->min_nodes + FEWEST_SPARED;

	return use != SAMPLE_NEVER && bit_set_count(call->nodes) >= fewest;
}

bool sample_test(const job_test_args_t *call, pick_context_t *context, int *rc)
{
	sample_test_t test;
	bool answered = false;

	if (!call->job->part_ptr || !is_worth_sampling(call) ||
	    !is_stratas_to_choose(call, context) || !node_class_applies(call))
		return false;
	test = (sample_test_t) { call, context, bit_copy(call->nodes),
				 call->job->details->pn_min_memory };
	context->samples = &test.samples;
	if (call->mode == SELECT_MODE_WILL_RUN && waits_only_for_nodes(call))
		answered = test_future(&test, rc);
	else if (!call->window || call->window->start <= time(NULL))
		answered = test_now(&test, rc);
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
	FREE_NULL_BITMAP(test.candidates);
	return answered;
}
