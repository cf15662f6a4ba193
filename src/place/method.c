/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/place.h"

#include <slurm/slurm.h>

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
	if (options->least_loaded)
		return EVAL_LEAST_LOADED;
	if (options->min_cpus == 1 && options->want_nodes == 1 &&
	    options->serial_at_end)
		return EVAL_SERIAL_AT_END;
	if (!topology_switches(topology) || options->contiguous ||
	    (!options->has_switches &&
	     xstrcasestr(options->topology_param, "TopoOptional")))
		return EVAL_PLAIN;
	return EVAL_TOPOLOGY;
}

method_t method_choose(const job_options_t *options, const topology_t *given,
		       bool in_blocks)
{
	/* A job with no candidate in a block has only the fabric. */
	const topology_t *topology =
		given && given->kind == TOPOLOGY_BLOCK && !in_blocks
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
	if (topology->kind == TOPOLOGY_BLOCK)
		shape->segment = options->segment;
	else if (xstrcasestr(options->topology_param, "Dragonfly"))
		shape->style = STYLE_SCATTERED;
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
