/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Chooses among the nodes that cons_tres has found usable for a job. */
#include "topology/hooks.h"

#include "src/plugins/topology/common/common_topo.h"
#include "src/plugins/topology/common/gres_sched.h"
#include "topology/assign.h"
#include "topology/cores.h"
#include "topology/guess.h"
#include "topology/round.h"

/* Slurm's helpers may turn down a node after it has been chosen. */
#define MOST_ROUNDS 16

static int run_rounds(candidates_t *nodes)
{
	int rc = EAGAIN;

	for (int round = 0; rc == EAGAIN && round < MOST_ROUNDS; round++)
		rc = round_run(nodes);
	return rc == EAGAIN ? SLURM_ERROR : rc;
}

/* Returns whether the survey has its result already, from a right guess. */
static bool judge_guess(const candidates_t *nodes, bool usable)
{
	survey_t *survey = nodes->survey;

	if (usable && survey->guess && guess_was_right(survey->guess, nodes))
		return true;
	guess_drop(nodes->trial);
	guess_learn(nodes);
	return false;
}

static int run_pass(candidates_t nodes, bool first)
{
	bool usable;

	nodes.eval->first_pass = first;
	usable = candidates_examine(&nodes, NULL);
	if (first && nodes.survey && judge_guess(&nodes, usable))
		return nodes.survey->rc;
	return usable ? run_rounds(&nodes) : SLURM_ERROR;
}

/* A job with GRES first tries only the cores that are local to them. */
static int run_passes(const candidates_t *nodes)
{
	topology_eval_t *eval = nodes->eval;
	bitstr_t **cores = eval->job_ptr->gres_list_req
				   ? copy_core_array(eval->avail_core)
				   : NULL;
	int rc = run_pass(*nodes, true);

	if (rc != SLURM_SUCCESS && cores) {
		guess_drop(nodes->trial);
		core_array_or(eval->avail_core, cores);
		rc = run_pass(*nodes, false);
	}
	free_core_array(&cores);
	return rc;
}

/* Assigns the nodes that the survey chose. Its samples may be among them. */
static int confirm(const candidates_t *nodes, bool samples_are_examined)
{
	survey_t *survey = nodes->survey;
	candidates_t samples = *nodes, chosen = *nodes;

	samples.count = samples_are_examined ? survey->class_count : 0;
	chosen.survey = NULL;
	chosen.findings += survey->class_count;
	chosen.eval->first_pass = survey->first_pass;
	survey->assigned = true;
	if (!candidates_examine(&chosen, &samples) ||
	    assign(&chosen, &survey->chosen) != SLURM_SUCCESS)
		return SLURM_ERROR;
	return SLURM_SUCCESS;
}

static int run_survey(const candidates_t *nodes)
{
	survey_t *survey = nodes->survey;

	if (survey->examined)
		return survey->chosen.count ? confirm(nodes, false)
					    : SLURM_ERROR;
	survey->rc = run_passes(nodes);
	survey->examined = true;
	if (survey->guess && survey->chosen.count)
		return confirm(nodes, true);
	/* The samples are no allocation, so cons_tres must go no further. */
	return SLURM_ERROR;
}

static method_t method_of(topology_eval_t *eval, const survey_t *survey,
			  const char *name)
{
	const job_record_t *job = eval->job_ptr;
	bitstr_t *usable = survey && !survey->examined
				   ? candidates_usable(survey, eval->node_map)
				   : NULL;
	options_t options;
	method_t method;

	if (survey)
		eval->min_nodes = MAX(eval->min_nodes, survey->min_nodes);
	options = options_of_job(job, eval->min_nodes, eval->req_nodes,
				 eval->max_nodes);
	eval->gres_per_job = gres_sched_init(job->gres_list_req);
	/* Every node takes some of a job's GRES, so a range does not grow. */
	if (eval->gres_per_job)
		options.want_nodes = options.min_nodes;
	options.least_loaded = eval->cr_type & COMPAT_LLN;
	options.busy_first = eval->prefer_alloc_nodes;
	method = method_for(&options, site_topology(name),
			    usable ? usable : eval->node_map);
	cores_needs(job, &method.shape);
	FREE_NULL_BITMAP(usable);
	return method;
}

static bool is_slurms_to_choose(const candidates_t *nodes)
{
	const topology_eval_t *eval = nodes->eval;
	selector_t selector = nodes->method.selector;

	if (!eval->max_nodes)
		return true;
	return selector != SELECTOR_TOPOLOGY && !nodes->trial->request->count &&
	       !(selector == SELECTOR_SPREAD &&
		 compat_spread_is_unsafe(eval->gres_per_job));
}

static int choose(candidates_t *nodes)
{
	topology_eval_t *eval = nodes->eval;
	const survey_t *survey = nodes->survey;
	int rc;

	eval->max_nodes = nodes->method.shape.max_nodes;
	nodes->examined = bit_copy(eval->node_map);
	nodes->findings = xmalloc_nz((bit_set_count(eval->node_map) +
				      (survey ? survey->class_count : 1)) *
				     sizeof(finding_t));
	rc = survey ? run_survey(nodes) : run_passes(nodes);
	xfree(nodes->findings);
	FREE_NULL_BITMAP(nodes->examined);
	return rc;
}

static candidates_t candidates_of(const char *name, topology_eval_t *eval,
				  trial_t *trial)
{
	return (candidates_t) {
		.eval = eval,
		.trial = trial,
		.survey = trial->survey,
		.method = method_of(eval, trial->survey, name),
	};
}

int strata_topology_choose(const char *name, topology_eval_t *eval)
{
	static const request_t nothing;
	trial_t unlimited = { .request = &nothing };
	candidates_t nodes;
	int rc;

	site_lock();
	nodes = candidates_of(name, eval,
			      site.trial && site.trial->job == eval->job_ptr
				      ? site.trial
				      : &unlimited);
	if (nodes.survey)
		nodes.survey->reached = true;
	if (!is_slurms_to_choose(&nodes))
		rc = choose(&nodes);
	else
		rc = nodes.survey ? SLURM_ERROR
				  : common_topo_choose_nodes(eval);
	site_unlock();
	return rc;
}

void topology_guess(const char *name, topology_eval_t *eval, trial_t *trial)
{
	candidates_t nodes = candidates_of(name, eval, trial);
	survey_t *survey = trial->survey;

	nodes.findings = xmalloc_nz(survey->class_count * sizeof(finding_t));
	if (guess_findings(&nodes)) {
		survey->guess = guess_create(&nodes);
		survey->rc = run_rounds(&nodes);
	}
	xfree(nodes.findings);
}

bool strata_topology_has_demands(void)
{
	bool has;

	site_lock();
	has = site.trial && site.trial->request->count;
	site_unlock();
	return has;
}
