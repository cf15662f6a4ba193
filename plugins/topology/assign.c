/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "topology/assign.h"

#include "common/bits.h"
#include "src/plugins/topology/common/common_topo.h"
#include "topology/cores.h"

/* Only Slurm's own selector lays out a list of tasks given node by node. */
static int assign_arbitrary(topology_eval_t *eval, const ints_t *indexes)
{
	bit_clear_all(eval->node_map);
	bits_set_all_of(eval->node_map, indexes);
	return common_topo_choose_nodes(eval);
}

static cores_result_t assign_cores(const candidates_t *candidates,
				   const ints_t *indexes, int *refused)
{
	uint16_t *cpus = xcalloc(indexes->count, sizeof(*cpus));
	cores_result_t result = CORES_ASSIGNED;

	for (int i = 0; i < indexes->count; i++) {
		const finding_t *finding =
			candidates_find(candidates, indexes->at[i]);

		if (!finding || !(cpus[i] = finding->traits.gives[0]))
			result = CORES_TOO_FEW;
	}
	if (result == CORES_ASSIGNED)
		result = cores_assign(candidates->eval, indexes, cpus, refused);
	xfree(cpus);
	return result;
}

int assign(candidates_t *candidates, ints_t *indexes)
{
	job_record_t *job = candidates->eval->job_ptr;
	shape_t *shape = &candidates->method.shape;
	int refused = NONE;

	if (shape->segment)
		compat_record_segments(job, indexes, shape->segment);
	ints_sort(indexes);
	if (job->details->arbitrary_tpn)
		return assign_arbitrary(candidates->eval, indexes);
	switch (assign_cores(candidates, indexes, &refused)) {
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
		candidates_find(candidates, refused)->traits.gives[0] = 0;
		return EAGAIN;
	}
}
