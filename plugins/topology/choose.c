/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Chooses among the nodes that cons_tres has found usable for a job. */
#include "topology/hooks.h"

#include "common/shape.h"
#include "src/plugins/topology/common/common_topo.h"
#include "src/plugins/topology/common/gres_sched.h"
#include "topology/cores.h"

/* Slurm's helpers may turn down a node after it has been chosen. */
#define MOST_ROUNDS 16

/* The low byte of a node's scheduling weight ranks its GPUs' locality. */
#define LOCALITY_BITS 8

typedef struct {
	topology_eval_t *eval;
	trial_t *trial;
	method_t method;
	bitstr_t *candidates;
	bitstr_t *dropped; /* or NULL */
	uint16_t *cpus; /* by node index */
	traits_t *traits; /* by candidate */
} choice_t;

static int32_t order_of(const choice_t *choice, const node_record_t *node,
			uint16_t cpus)
{
	switch (choice->method.selector) {
	case SELECTOR_LEAST_LOADED:
		return -(int32_t) (((uint32_t) choice->eval
					    ->avail_res_array[node->index]
					    ->max_cpus
				    << 14) /
				   MAX(node->cpus, 1));
	case SELECTOR_SERIAL_AT_END:
		return -(int32_t) node->index;
	case SELECTOR_BUSY:
		return !node->run_job_cnt;
	case SELECTOR_SPREAD:
		return 0;
	default:
		/* The smallest that will do, which keeps idle nodes whole. */
		return (int32_t) (node->sched_weight & 0xff) << 16 | cpus;
	}
}

/* Returns false if a required node is of no use. */
static bool examine_candidates(choice_t *choice)
{
	bitstr_t *required = choice->eval->job_ptr->details->req_node_bitmap;
	traits_t *traits = choice->traits;
	node_record_t *node;

	for (int i = 0; (node = next_node_bitmap(choice->candidates, &i));
	     i++, traits++) {
		*traits = (traits_t){
			.weight = node->sched_weight >> LOCALITY_BITS,
			.required = required && bit_test(required, i)
		};
		if (!cores_examine(choice->eval, i, traits->gives)) {
			traits->gives[0] = 0;
			if (traits->required)
				return false;
			continue;
		}
		choice->cpus[i] = traits->gives[0];
		traits->order = order_of(choice, node, choice->cpus[i]);
	}
	return true;
}

static offer_t *make_offer(const choice_t *choice)
{
	offer_t *offer = offer_create(site.model, choice->method.topology,
				      choice->trial->request);
	const traits_t *traits = choice->traits;
	const int *ids = site_node_ids();

	for (int i = 0; next_node_bitmap(choice->candidates, &i);
	     i++, traits++) {
		if (traits->gives[0] &&
		    !(choice->dropped && bit_test(choice->dropped, i)))
			offer_add(offer, i, ids[i], traits);
	}
	return offer;
}

/* With --switches, a placement on more leaves counts once the wait is over. */
static bool place(const choice_t *choice, offer_t *offer,
		  placement_t *placement)
{
	job_record_t *job = choice->eval->job_ptr;
	const method_t *method = &choice->method;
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
	const shape_t *shape = &choice->method.shape;
	trial_t *trial = choice->trial;

	trial->refused = true;
	if (trial->explain)
		place_explain(offer, shape, trial->room, &trial->refusal);
	if (!shape_is_possible(shape))
		return ESLURM_REQUESTED_TOPO_CONFIG_UNAVAILABLE;
	if (trial->explain && trial->refusal.kind == REFUSED_TOPOLOGY)
		return compat_no_fit_error(choice->eval->job_ptr);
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

/* Returns EAGAIN after changing the choice so that another round may succeed.
 */
static int assign(choice_t *choice, placement_t *placement)
{
	job_record_t *job = choice->eval->job_ptr;
	shape_t *shape = &choice->method.shape;
	int refused = NONE;

	if (shape->segment)
		compat_record_segments(job, &placement->indexes,
				       shape->segment);
	ints_sort(&placement->indexes);
	if (job->details->arbitrary_tpn)
		return assign_arbitrary(choice->eval, &placement->indexes);
	switch (cores_assign(choice->eval, &placement->indexes, choice->cpus,
			     &refused)) {
	case CORES_ASSIGNED:
		return SLURM_SUCCESS;
	case CORES_TOO_FEW:
		shape->min_nodes = placement->indexes.count + 1;
		return shape->min_nodes <= shape->max_nodes ? EAGAIN
							    : SLURM_ERROR;
	default:
		if (job->details->req_node_bitmap &&
		    bit_test(job->details->req_node_bitmap, refused))
			return SLURM_ERROR;
		if (!choice->dropped)
			choice->dropped = bit_alloc(node_record_count);
		bit_set(choice->dropped, refused);
		return EAGAIN;
	}
}

static int run_pass(choice_t choice)
{
	int rc = examine_candidates(&choice) ? EAGAIN : SLURM_ERROR;

	for (int round = 0; rc == EAGAIN && round < MOST_ROUNDS; round++) {
		offer_t *offer = make_offer(&choice);
		placement_t placement;

		choice.trial->refused = false;
		rc = place(&choice, offer, &placement)
			     ? assign(&choice, &placement)
			     : refuse(&choice, offer);
		offer_destroy(offer);
	}
	FREE_NULL_BITMAP(choice.dropped);
	return rc == EAGAIN ? SLURM_ERROR : rc;
}

/* A job with GRES first tries only the cores that are local to them. */
static int run_passes(choice_t *choice)
{
	topology_eval_t *eval = choice->eval;
	bitstr_t **cores = eval->job_ptr->gres_list_req
				   ? copy_core_array(eval->avail_core)
				   : NULL;
	int rc;

	choice->candidates = bit_copy(eval->node_map);
	choice->cpus = xmalloc_nz(node_record_count * sizeof(uint16_t));
	choice->traits = xmalloc_nz((bit_set_count(eval->node_map) + 1) *
				    sizeof(traits_t));
	eval->first_pass = true;
	rc = run_pass(*choice);
	if (rc != SLURM_SUCCESS && cores) {
		core_array_or(eval->avail_core, cores);
		eval->first_pass = false;
		rc = run_pass(*choice);
	}
	free_core_array(&cores);
	xfree(choice->cpus);
	xfree(choice->traits);
	FREE_NULL_BITMAP(choice->candidates);
	return rc;
}

static method_t method_of(topology_eval_t *eval, const char *name)
{
	const job_record_t *job = eval->job_ptr;
	options_t options = options_of_job(job, eval->min_nodes,
					   eval->req_nodes, eval->max_nodes);
	method_t method;

	eval->gres_per_job = gres_sched_init(job->gres_list_req);
	/* Every node takes some of a job's GRES, so a range does not grow. */
	if (eval->gres_per_job)
		options.want_nodes = options.min_nodes;
	options.least_loaded = eval->cr_type & COMPAT_LLN;
	options.busy_first = eval->prefer_alloc_nodes;
	method = method_for(&options, site_topology(name), eval->node_map);
	cores_needs(job, &method.shape);
	return method;
}

static bool is_slurms_to_choose(const choice_t *choice)
{
	selector_t selector = choice->method.selector;

	if (!choice->eval->max_nodes)
		return true;
	return selector != SELECTOR_TOPOLOGY &&
	       !choice->trial->request->count &&
	       !(selector == SELECTOR_SPREAD &&
		 compat_spread_is_unsafe(choice->eval->gres_per_job));
}

int strata_topology_choose(const char *name, topology_eval_t *eval)
{
	static const request_t nothing;
	trial_t unlimited = { .request = &nothing };
	choice_t choice = { .eval = eval };
	int rc;

	site_lock();
	choice.trial = site.trial && site.trial->job == eval->job_ptr
			       ? site.trial
			       : &unlimited;
	choice.method = method_of(eval, name);
	if (is_slurms_to_choose(&choice)) {
		rc = common_topo_choose_nodes(eval);
	} else {
		eval->max_nodes = choice.method.shape.max_nodes;
		rc = run_passes(&choice);
	}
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
