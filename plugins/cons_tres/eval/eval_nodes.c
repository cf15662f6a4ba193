/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/eval/eval.h"

#include "src/plugins/topology/common/common_topo.h"
#include "src/plugins/topology/common/gres_sched.h"

handover_t *handover;

static int run_rounds(node_avail_t *nodes)
{
	int rc = EAGAIN;

	for (int round = 0; rc == EAGAIN && round < MOST_ASSIGNMENTS &&
			    (round < 2 || nodes->context->budget->steps > 0);
	     round++)
		rc = choose_nodes(nodes);
	return rc == EAGAIN ? SLURM_ERROR : rc;
}

/* Returns whether the search has its result already, from a right guess. */
static bool judge_guess(const node_avail_t *nodes, bool usable)
{
	sample_state_t *samples = nodes->samples;

	if (usable && samples->guess &&
	    guess_was_right(samples->guess, nodes)) {
		if (samples->free_at)
			class_cache_mark_verified(nodes);
		return true;
	}
	guess_drop(nodes->context);
	class_cache_store(nodes);
	return false;
}

static int run_pass(node_avail_t nodes, bool first)
{
	bool usable;

	nodes.eval->first_pass = first;
	usable = node_avail_examine(&nodes, NULL);
	if (first && nodes.samples && !nodes.samples->staying &&
	    judge_guess(&nodes, usable))
		return nodes.samples->rc;
	return usable ? run_rounds(&nodes) : SLURM_ERROR;
}

/* A job with GRES first tries only the cores that are local to them. */
static int run_passes(const node_avail_t *nodes)
{
	topology_eval_t *eval = nodes->eval;
	bitstr_t **cores = eval->job_ptr->gres_list_req
				   ? copy_core_array(eval->avail_core)
				   : NULL;
	int rc = run_pass(*nodes, true);

	if (rc != SLURM_SUCCESS && cores) {
		guess_drop(nodes->context);
		core_array_or(eval->avail_core, cores);
		rc = run_pass(*nodes, false);
	}
	free_core_array(&cores);
	return rc;
}

/* Assigns the nodes that were chosen from samples, which may be among them. */
static int confirm(const node_avail_t *nodes, bool samples_are_examined)
{
	sample_state_t *samples = nodes->samples;
	node_avail_t known = *nodes, chosen = *nodes;

	known.count = samples_are_examined ? samples->class_count : 0;
	chosen.samples = NULL;
	chosen.tres += samples->class_count;
	chosen.eval->first_pass = samples->first_pass;
	samples->assigned = true;
	if (!node_avail_examine(&chosen, &known) ||
	    assign(&chosen, &samples->chosen) != SLURM_SUCCESS)
		return SLURM_ERROR;
	return SLURM_SUCCESS;
}

static int run_samples(const node_avail_t *nodes)
{
	sample_state_t *samples = nodes->samples;

	if (samples->examined)
		return samples->chosen.count ? confirm(nodes, false)
					     : SLURM_ERROR;
	samples->rc = run_passes(nodes);
	samples->examined = true;
	if (samples->guess && samples->chosen.count && !samples->free_at &&
	    !nodes->context->is_rough)
		return confirm(nodes, true);
	/* The samples are no allocation, so cons_tres must go no further. */
	return SLURM_ERROR;
}

static method_t method_of(topology_eval_t *eval, const handover_t *context,
			  const char *name)
{
	const sample_state_t *samples = context->samples;
	const job_record_t *job = eval->job_ptr;
	bitstr_t *usable = samples && !samples->examined
				   ? node_avail_usable(samples, eval->node_map)
				   : NULL;
	job_options_t options;
	method_t method;

	if (samples)
		eval->min_nodes = MAX(eval->min_nodes, samples->min_nodes);
	options = job_options_of(job, eval->min_nodes, eval->req_nodes,
				 eval->max_nodes);
	eval->gres_per_job = gres_sched_init(job->gres_list_req);
	/* Every node takes some of a job's GRES, so a range does not grow. */
	if (eval->gres_per_job)
		options.want_nodes = options.min_nodes;
	options.least_loaded = eval->cr_type & COMPAT_SELECT(LLN);
	options.has_switches |= context->tight || context->measure;
	options.busy_first = eval->prefer_alloc_nodes;
	method = method_for(options, job->part_ptr, site_topology(name),
			    usable ? usable : eval->node_map);
	method.shape.tight = context->tight;
	method.shape.any_nodes = context->any_nodes || context->confirming;
	method.shape.needs_no_proof =
		context->planning || (samples && samples->free_at);
	cores_needs(job, &method.shape);
	FREE_NULL_BITMAP(usable);
	return method;
}

static bool is_slurms_to_choose(const node_avail_t *nodes)
{
	const topology_eval_t *eval = nodes->eval;
	eval_method_t eval_method = nodes->method.eval_method;

	if (!eval->max_nodes)
		return true;
	return eval_method != EVAL_TOPOLOGY &&
	       !nodes->context->request->count &&
	       !(eval_method == EVAL_SPREAD &&
		 compat_spread_is_unsafe(eval->gres_per_job));
}

static int choose(node_avail_t *nodes)
{
	topology_eval_t *eval = nodes->eval;
	const sample_state_t *samples = nodes->samples;
	int rc;

	eval->max_nodes = nodes->method.shape.max_nodes;
	nodes->examined = bit_copy(eval->node_map);
	nodes->context->budget->examined -=
		(int64_t) bit_set_count(eval->node_map) *
		(eval->job_ptr->gres_list_req ? GRES_COST : 1);
	nodes->tres = xmalloc_nz((bit_set_count(eval->node_map) +
				  (samples ? samples->class_count : 1)) *
				 sizeof(node_tres_t));
	rc = samples ? run_samples(nodes) : run_passes(nodes);
	xfree(nodes->tres);
	FREE_NULL_BITMAP(nodes->examined);
	return rc;
}

static node_avail_t node_avail_of(const char *name, topology_eval_t *eval,
				  handover_t *context)
{
	return (node_avail_t) {
		.eval = eval,
		.context = context,
		.samples = context->samples,
		.method = method_of(eval, context, name),
	};
}

int strata_topology_choose(const char *name, topology_eval_t *eval)
{
	static const request_t nothing;
	budget_t budget = budget_for(node_record_count);
	handover_t unlimited = { .request = &nothing, .budget = &budget };
	node_avail_t nodes;
	int rc;

	site_lock();
	nodes = node_avail_of(name, eval,
			      handover && handover->job == eval->job_ptr
				      ? handover
				      : &unlimited);
	if (nodes.samples)
		nodes.samples->reached = true;
	if (!is_slurms_to_choose(&nodes))
		rc = choose(&nodes);
	else
		rc = nodes.samples ? SLURM_ERROR
				   : common_topo_choose_nodes(eval);
	site_unlock();
	return rc;
}

void eval_nodes_guess(const char *name, topology_eval_t *eval,
		      handover_t *context)
{
	node_avail_t nodes = node_avail_of(name, eval, context);
	sample_state_t *samples = context->samples;

	nodes.tres = xmalloc_nz(samples->class_count * sizeof(node_tres_t));
	if (class_cache_recall(&nodes)) {
		samples->guess = guess_create(&nodes);
		samples->is_borne_out =
			samples->free_at && class_cache_is_verified(&nodes);
		samples->rc = run_rounds(&nodes);
	}
	xfree(nodes.tres);
}

bool strata_topology_has_demands(void)
{
	bool has;

	site_lock();
	has = handover && handover->request->count;
	site_unlock();
	return has;
}
