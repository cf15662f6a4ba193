/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Chooses among the nodes that cons_tres has found usable for a job. */
#include "topology/hooks.h"

#include "src/plugins/topology/common/common_topo.h"
#include "src/plugins/topology/common/gres_sched.h"
#include "topology/candidates.h"
#include "topology/cores.h"
#include "topology/future.h"

/* Slurm's helpers may turn down a node after it has been chosen. */
#define MOST_ROUNDS 16

typedef struct {
	candidates_t nodes;
	trial_t *trial;
} choice_t;

/* With --switches, a placement on more leaves counts once the wait is over. */
static bool place(const choice_t *choice, offer_t *offer,
		  placement_t *placement)
{
	job_record_t *job = choice->nodes.eval->job_ptr;
	const method_t *method = &choice->nodes.method;
	time_t now = time(NULL);
	shape_t narrow = method->shape;

	if (job->req_switch && method->topology &&
	    method->topology->kind == TOPOLOGY_TREE) {
		narrow.max_leaves =
			narrow.style == STYLE_SCATTERED
				? 1
				: (int) MIN(job->req_switch, INT_MAX);
		if (!job->wait4switch_start)
			job->wait4switch_start = now;
		job->best_switch = true;
		if (place_job(offer, &narrow, choice->trial->room, placement))
			return true;
		job->best_switch = now - job->wait4switch_start >=
				   (time_t) job->wait4switch;
	}
	return place_job(offer, &method->shape, choice->trial->room, placement);
}

static int refuse(const choice_t *choice, offer_t *offer)
{
	const shape_t *shape = &choice->nodes.method.shape;
	trial_t *trial = choice->trial;

	trial->refused = true;
	if (trial->explain)
		place_explain(offer, shape, trial->room, &trial->refusal);
	if (!shape_is_possible(shape))
		return ESLURM_REQUESTED_TOPO_CONFIG_UNAVAILABLE;
	if (trial->explain && trial->refusal.kind == REFUSED_TOPOLOGY)
		return compat_no_fit_error(choice->nodes.eval->job_ptr);
	return SLURM_ERROR;
}

/* Only Slurm's own selector lays out a list of tasks given node by node. */
static int assign_arbitrary(topology_eval_t *eval, const ints_t *indexes)
{
	bit_clear_all(eval->node_map);
	for (int i = 0; i < indexes->count; i++)
		bit_set(eval->node_map, indexes->at[i]);
	return common_topo_choose_nodes(eval);
}

static cores_result_t assign_cores(const candidates_t *nodes,
				   const ints_t *indexes, int *refused)
{
	uint16_t *cpus = xcalloc(indexes->count, sizeof(*cpus));
	cores_result_t result = CORES_ASSIGNED;

	for (int i = 0; i < indexes->count; i++) {
		const finding_t *finding =
			candidates_find(nodes, indexes->at[i]);

		if (!finding || !(cpus[i] = finding->traits.gives[0]))
			result = CORES_TOO_FEW;
	}
	if (result == CORES_ASSIGNED)
		result = cores_assign(nodes->eval, indexes, cpus, refused);
	xfree(cpus);
	return result;
}

/* Returns EAGAIN after changing the choice so that another round may succeed.
 */
static int assign(choice_t *choice, ints_t *indexes)
{
	job_record_t *job = choice->nodes.eval->job_ptr;
	shape_t *shape = &choice->nodes.method.shape;
	int refused = NONE;

	if (shape->segment)
		compat_record_segments(job, indexes, shape->segment);
	ints_sort(indexes);
	if (job->details->arbitrary_tpn)
		return assign_arbitrary(choice->nodes.eval, indexes);
	switch (assign_cores(&choice->nodes, indexes, &refused)) {
	case CORES_ASSIGNED:
		return SLURM_SUCCESS;
	case CORES_TOO_FEW:
		shape->min_nodes = indexes->count + 1;
		return shape->min_nodes <= shape->max_nodes ? EAGAIN
							    : SLURM_ERROR;
	default:
		if (job->details->req_node_bitmap &&
		    bit_test(job->details->req_node_bitmap, refused))
			return SLURM_ERROR;
		candidates_find(&choice->nodes, refused)->traits.gives[0] = 0;
		return EAGAIN;
	}
}

static int note_choice(const choice_t *choice, const placement_t *placement)
{
	survey_t *survey = choice->trial->survey;
	size_t size = placement->indexes.count * sizeof(int);

	survey->chosen.at =
		memcpy(xmalloc_nz(size), placement->indexes.at, size);
	survey->chosen.count = placement->indexes.count;
	survey->first_pass = choice->nodes.eval->first_pass;
	return SLURM_SUCCESS;
}

static int run_round(choice_t *choice)
{
	survey_t *survey = choice->trial->survey;
	placement_t placement;
	offer_t *offer;
	int rc;

	if (survey && survey->free_at &&
	    !(survey->start = future_start(&choice->nodes)))
		return SLURM_ERROR;
	offer = candidates_offer(&choice->nodes, survey ? survey->start : 0);
	choice->trial->refused = false;
	if (!place(choice, offer, &placement))
		rc = refuse(choice, offer);
	else if (survey)
		rc = note_choice(choice, &placement);
	else
		rc = assign(choice, &placement.indexes);
	offer_destroy(offer);
	return rc;
}

static int run_pass(choice_t choice, bool first)
{
	int rc;

	choice.nodes.eval->first_pass = first;
	rc = candidates_examine(&choice.nodes) ? EAGAIN : SLURM_ERROR;
	for (int round = 0; rc == EAGAIN && round < MOST_ROUNDS; round++)
		rc = run_round(&choice);
	return rc == EAGAIN ? SLURM_ERROR : rc;
}

/* A job with GRES first tries only the cores that are local to them. */
static int run_passes(const choice_t *choice)
{
	topology_eval_t *eval = choice->nodes.eval;
	bitstr_t **cores = eval->job_ptr->gres_list_req
				   ? copy_core_array(eval->avail_core)
				   : NULL;
	int rc = run_pass(*choice, true);

	if (rc != SLURM_SUCCESS && cores) {
		core_array_or(eval->avail_core, cores);
		rc = run_pass(*choice, false);
	}
	free_core_array(&cores);
	return rc;
}

/* The candidates are those that a survey chose. */
static int confirm(choice_t *choice, survey_t *survey)
{
	choice->nodes.survey = NULL;
	choice->nodes.eval->first_pass = survey->first_pass;
	if (!candidates_examine(&choice->nodes) ||
	    assign(choice, &survey->chosen) != SLURM_SUCCESS)
		return SLURM_ERROR;
	return SLURM_SUCCESS;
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

static bool is_slurms_to_choose(const choice_t *choice)
{
	const topology_eval_t *eval = choice->nodes.eval;
	selector_t selector = choice->nodes.method.selector;

	if (!eval->max_nodes)
		return true;
	return selector != SELECTOR_TOPOLOGY &&
	       !choice->trial->request->count &&
	       !(selector == SELECTOR_SPREAD &&
		 compat_spread_is_unsafe(eval->gres_per_job));
}

static int choose(choice_t *choice)
{
	topology_eval_t *eval = choice->nodes.eval;
	survey_t *survey = choice->trial->survey;
	int rc;

	eval->max_nodes = choice->nodes.method.shape.max_nodes;
	choice->nodes.examined = bit_copy(eval->node_map);
	choice->nodes.findings =
		xmalloc_nz((bit_set_count(eval->node_map) +
			    (survey ? survey->class_count : 1)) *
			   sizeof(finding_t));
	if (!survey) {
		rc = run_passes(choice);
	} else if (survey->examined) {
		rc = survey->chosen.count ? confirm(choice, survey)
					  : SLURM_ERROR;
	} else {
		/* The samples are no allocation, so cons_tres must go no
		 * further. */
		survey->rc = run_passes(choice);
		survey->examined = true;
		rc = SLURM_ERROR;
	}
	xfree(choice->nodes.findings);
	FREE_NULL_BITMAP(choice->nodes.examined);
	return rc;
}

int strata_topology_choose(const char *name, topology_eval_t *eval)
{
	static const request_t nothing;
	trial_t unlimited = { .request = &nothing };
	choice_t choice;
	int rc;

	site_lock();
	choice.trial = site.trial && site.trial->job == eval->job_ptr
			       ? site.trial
			       : &unlimited;
	choice.nodes = (candidates_t){
		.eval = eval,
		.trial = choice.trial,
		.survey = choice.trial->survey,
		.method = method_of(eval, choice.trial->survey, name),
	};
	if (!is_slurms_to_choose(&choice))
		rc = choose(&choice);
	else
		rc = choice.trial->survey ? SLURM_ERROR
					  : common_topo_choose_nodes(eval);
	site_unlock();
	return rc;
}

bool strata_topology_has_demands(void)
{
	bool has;

	site_lock();
	has = site.trial && site.trial->request->count;
	site_unlock();
	return has;
}
