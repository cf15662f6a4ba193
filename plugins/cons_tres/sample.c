/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/sample.h"

#include "compat/bitstr.h"
#include "cons_tres/shape.h"
#include "compat/part_record_subset.h"
#include "cons_tres/node_class.h"
#include "compat/stock.h"
#include "cons_tres/class_cache.h"
#include "topology/topology.h"

/* The short way pays only if it spares cons_tres at least so many nodes. */
#define FEWEST_SPARED 32

typedef struct {
	const job_test_args_t *call;
	pick_context_t *trial;
	bitstr_t *candidates;
	uint64_t memory;
	sample_state_t survey;
} sample_test_t;

static time_t *free_times;
static time_t free_times_read;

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

	if (!job->node_bitmap ||
	    !(IS_JOB_RUNNING(job) || IS_JOB_SUSPENDED(job)))
		return 0;
	for (bits_t bits = bits_of(job->node_bitmap); bits_next(&bits);)
		free_times[bits.at] = MAX(free_times[bits.at], end);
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
static int ask(sample_test_t *shortcut, uint16_t mode, uint32_t min_nodes)
{
	job_test_args_t call = *shortcut->call;
	job_record_t *job = call.job;
	uint64_t had_flag = job->bit_flags & TEST_NOW_ONLY;
	int rc;

	call.mode = mode;
	call.min_nodes = min_nodes;
	call.preemptable = NULL;
	call.window = NULL;
	job->details->pn_min_memory = shortcut->memory;
	job->bit_flags |= TEST_NOW_ONLY;
	rc = part_record_subset_test(&call);
	job->bit_flags = (job->bit_flags & ~TEST_NOW_ONLY) | had_flag;
	return rc;
}

static bool sort_nodes(sample_test_t *shortcut, uint16_t mode)
{
	sample_state_t *survey = &shortcut->survey;

	survey->candidates = shortcut->candidates;
	survey->min_nodes = shortcut->call->min_nodes;
	survey->as_if_idle = mode == SELECT_MODE_TEST_ONLY;
	return node_class_sort(shortcut->call, survey) &&
	       2 * survey->class_count <= survey->indexes.count;
}

static void make_guess(sample_test_t *shortcut)
{
	const job_test_args_t *call = shortcut->call;
	topology_eval_t eval = {
		.job_ptr = call->job,
		.node_map = shortcut->candidates,
		.min_nodes = call->min_nodes,
		.req_nodes = call->req_nodes,
		.max_nodes = call->max_nodes,
		.cr_type = slurm_conf.select_type_param,
		.first_pass = true,
	};

	/* Placing such a job starts its clock. */
	if (!call->job->req_switch)
		topology_guess(compat_topology_name(call->job->part_ptr), &eval,
			       shortcut->trial);
}

/* Shows cons_tres the samples, and the nodes of a guess. */
static int ask_about_samples(sample_test_t *shortcut, uint16_t mode)
{
	const job_test_args_t *call = shortcut->call;
	bitstr_t *required = call->job->details->req_node_bitmap;
	sample_state_t *survey = &shortcut->survey;

	bit_clear_all(call->nodes);
	bits_set_all_of(call->nodes,
			&(ints_t) { survey->samples, survey->class_count });
	bits_set_all_of(call->nodes, &survey->chosen);
	if (required)
		bit_or(call->nodes, required);
	return ask(shortcut, mode, survey->chosen.count ? call->min_nodes : 1);
}

/* Returns whether there is an answer: *rc, and on success the chosen nodes. */
static bool examine(sample_test_t *shortcut, uint16_t mode, int *rc)
{
	sample_state_t *survey = &shortcut->survey;

	*rc = ask_about_samples(shortcut, mode);
	if (!survey->reached && survey->guess) {
		bool had_more = survey->chosen.count;

		guess_drop(shortcut->trial);
		if (had_more)
			*rc = ask_about_samples(shortcut, mode);
	}
	/* What turns down every sample turns down every node. */
	if (!survey->reached)
		return *rc != SLURM_SUCCESS;
	if (survey->examined && !survey->assigned) {
		*rc = survey->rc;
		bit_clear_all(shortcut->call->nodes);
		bits_set_all_of(shortcut->call->nodes, &survey->chosen);
	}
	return survey->examined;
}

static bool may_preempt(const job_test_args_t *call)
{
	return call->preemptable && list_count(call->preemptable);
}

static bool test_now(sample_test_t *shortcut, int *rc)
{
	const job_test_args_t *call = shortcut->call;
	const sample_state_t *survey = &shortcut->survey;

	if (!sort_nodes(shortcut, call->mode))
		return false;
	make_guess(shortcut);
	if (!examine(shortcut, call->mode, rc))
		return false;
	if (survey->chosen.count && !survey->assigned)
		*rc = ask(shortcut, call->mode, call->min_nodes);
	if (survey->chosen.count)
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
	       !site_option(slurm_conf.sched_params, "bf_busy_nodes") &&
	       !(job->license_list &&
		 list_find_first(job->license_list, is_plain_licence, NULL));
}

static bool test_future(sample_test_t *shortcut, int *rc)
{
	const job_test_args_t *call = shortcut->call;
	const will_run_data_t *window = call->window;
	sample_state_t *result = &shortcut->survey;
	job_record_t *job = call->job;
	time_t now = time(NULL);

	result->free_at = read_free_times(now);
	result->earliest = MAX(window ? window->start - 1 : 0, now);
	result->latest = window && window->end ? window->end : INT64_MAX;
	if (!sort_nodes(shortcut, SELECT_MODE_TEST_ONLY) ||
	    !examine(shortcut, SELECT_MODE_TEST_ONLY, rc))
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
				 const pick_context_t *trial)
{
	const char *name = compat_topology_name(call->job->part_ptr);
	const topology_t *any = model_topology(site.model, name);
	job_options_t options = job_options_of(
		call->job, call->min_nodes, call->req_nodes, call->max_nodes);

	if (any ? any->kind == TOPOLOGY_FOREIGN
		: !site.topology_loaded[TOPOLOGY_FLAT])
		return false;
	return trial->request->count ||
	       method_for(&options, site_topology(name), call->nodes)
			       .selector == SELECTOR_TOPOLOGY;
}

bool sample_test(const job_test_args_t *call, pick_context_t *trial, int *rc)
{
	sample_test_t shortcut;
	bool answered = false;

	if (!call->job->part_ptr || !is_stratas_to_choose(call, trial) ||
	    bit_set_count(call->nodes) <
		    (int64_t) call->min_nodes + FEWEST_SPARED ||
	    !node_class_applies(call) ||
	    site_option(slurm_conf.sched_params, "strata_full_search"))
		return false;
	shortcut = (sample_test_t) { call, trial, bit_copy(call->nodes),
				     call->job->details->pn_min_memory };
	trial->survey = &shortcut.survey;
	if (call->mode == SELECT_MODE_WILL_RUN && waits_only_for_nodes(call))
		answered = test_future(&shortcut, rc);
	else if (!call->window || call->window->start <= time(NULL))
		answered = test_now(&shortcut, rc);
	log_flag(SELECT_TYPE, "Strata: %s %pJ from %d samples%s",
		 answered ? "settled" : "did not settle", call->job,
		 shortcut.survey.class_count,
		 shortcut.survey.guess ? ", as guessed" : "");
	trial->survey = NULL;
	trial->refused &= answered;
	xfree(shortcut.survey.guess);
	xfree(shortcut.survey.indexes.at);
	xfree(shortcut.survey.runs);
	xfree(shortcut.survey.chosen.at);
	FREE_NULL_BITMAP(shortcut.candidates);
	return answered;
}
