/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/nodes/nodes.h"

job_options_t job_options_of(const job_record_t *job, uint32_t min_nodes,
			     uint32_t req_nodes, uint32_t max_nodes)
{
	const job_details_t *details = job->details;

	if (details->num_tasks && !details->ntasks_per_node)
		max_nodes = MIN(max_nodes, MAX(details->num_tasks, min_nodes));
	return (job_options_t) {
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

method_t method_for(job_options_t options, const part_record_t *part,
		    const topology_t *given, bitstr_t *candidates)
{
	method_t method;

	options.topology_param = slurm_conf.topology_param;
	options.least_loaded |= part && (part->flags & PART_FLAG_LLN);
	/* Slurm's own xstrcasestr() is too slow to call for every job. */
	options.serial_at_end =
		slurm_conf.sched_params &&
		strcasestr(slurm_conf.sched_params, "pack_serial_at_end");
	method = method_choose(&options, given,
			       given && given->kind == TOPOLOGY_BLOCK &&
				       has_member(given, candidates));
	if (method.topology && method.topology->kind == TOPOLOGY_BLOCK)
		compat_segment_options(options.flags, &method.shape);
	return method;
}
