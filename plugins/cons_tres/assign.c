/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/assign.h"

#include "compat/bitstr.h"
#include "src/plugins/topology/common/common_topo.h"
#include "cons_tres/cores.h"

/* Only Slurm's own selector lays out a list of tasks given node by node. */
static int assign_arbitrary(topology_eval_t *eval, const ints_t *indexes)
{
	bit_clear_all(eval->node_map);
	bits_set_all_of(eval->node_map, indexes);
	return common_topo_choose_nodes(eval);
}

static cores_result_t assign_cores(const node_avail_t *avail,
				   const ints_t *indexes, int *refused)
{
	uint16_t *cpus = xcalloc(indexes->count, sizeof(*cpus));
	cores_result_t result = CORES_ASSIGNED;

	for (int i = 0; i < indexes->count; i++) {
		const node_tres_t *found =
			node_avail_find(avail, indexes->at[i]);

		if (!found || !(cpus[i] = found->traits.tres_avail[0]))
			result = CORES_TOO_FEW;
	}
	if (result == CORES_ASSIGNED)
		result = cores_assign(avail->eval, indexes, cpus, refused);
	xfree(cpus);
	return result;
}

int assign(node_avail_t *avail, ints_t *indexes)
{
	job_record_t *job = avail->eval->job_ptr;
	shape_t *shape = &avail->method.shape;
	int refused = NONE;

	if (shape->segment)
		compat_record_segments(job, indexes, shape->segment);
	ints_sort(indexes);
	if (job->details->arbitrary_tpn)
		return assign_arbitrary(avail->eval, indexes);
	switch (assign_cores(avail, indexes, &refused)) {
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
		node_avail_find(avail, refused)->traits.tres_avail[0] = 0;
		return EAGAIN;
	}
}
