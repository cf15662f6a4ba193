/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/nodes/nodes.h"

job_options_t job_options_of(const job_record_t *job, uint32_t min_nodes,
			     uint32_t req_nodes, uint32_t max_nodes)
{
	const job_details_t *details = job->details;

	if (details->num_tasks && !details->ntasks_per_node)
		max_nodes = MIN(max_nodes, MAX(details->num_tasks, min_nodes));
	return (job_options_t) {
		.part = job->part_ptr,
		.flags = job->bit_flags,
		.min_nodes = min_nodes,
		.want_nodes = req_nodes,
		.max_nodes = max_nodes,
		.min_cpus = details->min_cpus,
		.segment = details->segment_size,
		.contiguous = details->contiguous,
		.has_switches = job->req_switch,
		.least_loaded =
			slurm_conf.select_type_param & COMPAT_SELECT(LLN),
	};
}

static bool has_member(const topology_t *topology, bitstr_t *candidates)
{
	const int *ids = site_node_ids();

	for (int i = 0; next_node_bitmap(candidates, &i); i++) {
		if (membership_class(&topology->members, ids[i]))
			return true;
	}
	return false;
}

/* In the order of Slurm's own precedence. */
static eval_method_t choose_eval_method(const job_options_t *options,
					const topology_t *topology)
{
	if (topology && topology->kind == TOPOLOGY_BLOCK)
		return EVAL_TOPOLOGY;
	if (options->flags & SPREAD_JOB)
		return EVAL_SPREAD;
	if (options->busy_first && !options->contiguous)
		return EVAL_BUSY;
	if (options->least_loaded ||
	    (options->part && (options->part->flags & PART_FLAG_LLN)))
		return EVAL_LEAST_LOADED;
	if (options->min_cpus == 1 && options->want_nodes == 1 &&
	    compat_has_option(slurm_conf.sched_params, "pack_serial_at_end"))
		return EVAL_SERIAL_AT_END;
	if (!topology_switches(topology) || options->contiguous ||
	    (!options->has_switches &&
	     compat_has_option(slurm_conf.topology_param, "TopoOptional")))
		return EVAL_PLAIN;
	return EVAL_TOPOLOGY;
}

method_t method_for(const job_options_t *options, const topology_t *given,
		    bitstr_t *candidates)
{
	/* A job with no candidate in a block has only the fabric. */
	const topology_t *topology =
		given && given->kind == TOPOLOGY_BLOCK &&
				!has_member(given, candidates)
			? given->fabric
			: given;
	method_t method = {
		.eval_method = choose_eval_method(options, topology),
		.shape.min_nodes = (int) MIN(options->min_nodes, INT_MAX / 2),
		.shape.max_nodes = (int) MIN(options->max_nodes, INT_MAX / 2),
		.shape.tres_needed[0] = options->min_cpus,
	};
	shape_t *shape = &method.shape;

	shape->want_nodes =
		MAX(shape->min_nodes, (int) MIN(options->want_nodes,
						(uint32_t) shape->max_nodes));
	if (method.eval_method == EVAL_PLAIN && options->contiguous)
		shape->style = STYLE_CONSECUTIVE;
	if (method.eval_method != EVAL_TOPOLOGY || !topology)
		return method;
	method.topology = topology;
	if (topology->kind == TOPOLOGY_BLOCK) {
		shape->segment = options->segment;
		compat_segment_options(options->flags, shape);
	} else if (compat_has_option(slurm_conf.topology_param, "Dragonfly")) {
		shape->style = STYLE_SCATTERED;
	}
	return method;
}

bool method_equal(const method_t *a, const method_t *b)
{
	const shape_t *one = &a->shape, *other = &b->shape;

	return a->eval_method == b->eval_method && a->topology == b->topology &&
	       one->min_nodes == other->min_nodes &&
	       one->want_nodes == other->want_nodes &&
	       one->max_nodes == other->max_nodes &&
	       !memcmp(one->tres_needed, other->tres_needed,
		       sizeof(one->tres_needed)) &&
	       one->style == other->style && one->segment == other->segment &&
	       one->max_leaves == other->max_leaves &&
	       one->spread_segments == other->spread_segments &&
	       one->consolidate_segments == other->consolidate_segments;
}
