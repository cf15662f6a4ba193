/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/eval/eval.h"

#include "src/plugins/topology/common/common_topo.h"

/* Only Slurm's own selector lays out a list of tasks given node by node. */
static int assign_arbitrary(topology_eval_t *eval, const ints_t *indexes)
{
	bit_clear_all(eval->node_map);
	bits_set_all_of(eval->node_map, indexes);
	return common_topo_choose_nodes(eval);
}

static cores_result_t assign_cores(const node_avail_t *avail,
				   const ints_t *indexes, int segments,
				   int *refused)
{
	uint16_t *cpus = xcalloc(indexes->count, sizeof(*cpus));
	cores_result_t result = CORES_ASSIGNED;

	for (int i = 0; i < indexes->count; i++) {
		/* Most often, only the chosen nodes were examined. */
		const node_tres_t *found =
			i < avail->count &&
					avail->tres[i].index == indexes->at[i]
				? &avail->tres[i]
				: node_avail_find(avail, indexes->at[i]);

		if (!found || !(cpus[i] = found->traits.tres_avail[0]))
			result = CORES_TOO_FEW;
	}
	if (result == CORES_ASSIGNED)
		result = cores_assign(avail->eval, indexes, cpus, segments,
				      refused);
	xfree(cpus);
	return result;
}

/* Once single nodes have been dropped in vain, all that are below par go. */
static void drop_poor_nodes(node_avail_t *avail, int node_count)
{
	bitstr_t *required = avail->eval->job_ptr->details->req_node_bitmap;

	for (int i = 0; i < avail->count; i++) {
		uint32_t *cpus = &avail->tres[i].traits.tres_avail[0];

		if ((uint64_t) *cpus * node_count <
			    avail->method.shape.tres_needed[0] &&
		    !(required && bit_test(required, avail->tres[i].index)))
			*cpus = 0;
	}
}

static int drop_node(node_avail_t *avail, int index)
{
	bitstr_t *required = avail->eval->job_ptr->details->req_node_bitmap;

	if (required && bit_test(required, index))
		return SLURM_ERROR;
	node_avail_find(avail, index)->traits.tres_avail[0] = 0;
	return EAGAIN;
}

int assign(node_avail_t *avail, ints_t *indexes)
{
	job_record_t *job = avail->eval->job_ptr;
	shape_t *shape = &avail->method.shape;
	int size = shape->segment && indexes->count % shape->segment == 0
			   ? shape->segment
			   : indexes->count;
	int refused = NONE;

	if (shape->segment)
		compat_record_segments(job, indexes, shape->segment);
	for (int first = 0; first < indexes->count; first += size)
		ints_sort(&(ints_t) { indexes->at + first, size });
	if (job->details->arbitrary_tpn)
		return assign_arbitrary(avail->eval, indexes);
	switch (assign_cores(avail, indexes, indexes->count / size, &refused)) {
	case CORES_ASSIGNED:
		return SLURM_SUCCESS;
	case CORES_TOO_FEW:
		shape->min_nodes = indexes->count + 1;
		return shape->min_nodes <= shape->max_nodes ? EAGAIN
							    : SLURM_ERROR;
	case CORES_SEGMENT_TOO_POOR:
		if (++avail->poor_segments == MOST_POOR_SEGMENTS)
			drop_poor_nodes(avail, indexes->count);
		return drop_node(avail, refused);
	default:
		return drop_node(avail, refused);
	}
}
