/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/nodes/nodes.h"

static const node_record_t *node_at(int index)
{
	return index < node_record_count ? node_record_table_ptr[index] : NULL;
}

/*
 * During a pass, avail_node_bitmap also lacks a blocked partition's nodes.
 * After a restart, both bitmaps lack a node that has yet to register.
 */
bool partition_node_is_up(int index)
{
	const node_record_t *node = node_at(index);

	if (!node || IS_NODE_DRAIN(node) || IS_NODE_FAIL(node) ||
	    !(bit_test(up_node_bitmap, index) || IS_NODE_UNKNOWN(node)))
		return false;
	return !IS_NODE_NO_RESPOND(node) || IS_NODE_POWERING_UP(node) ||
	       IS_NODE_POWERED_DOWN(node);
}

static void keep_up(bitstr_t *nodes)
{
	bitstr_t *unavailable = bit_copy(nodes);
	ints_t doubtful;

	bit_and_not(unavailable, avail_node_bitmap);
	doubtful = bits_list(unavailable);
	for (int i = 0; i < doubtful.count; i++) {
		if (!partition_node_is_up(doubtful.at[i]))
			bit_clear(nodes, doubtful.at[i]);
	}
	xfree(doubtful.at);
	FREE_NULL_BITMAP(unavailable);
}

static void keep_unreserved(job_record_t *job, bitstr_t *nodes)
{
	resv_exc_t parts = { 0 };
	bitstr_t *usable = NULL;
	time_t when = time(NULL);
	bool overlap;

	if (job_test_resv(job, &when, false, &usable, &parts, &overlap,
			  false) == SLURM_SUCCESS &&
	    usable)
		bit_and(nodes, usable);
	FREE_NULL_BITMAP(usable);
	reservation_delete_resv_exc_parts(&parts);
}

bitstr_t *partition_nodes(job_record_t *job, bool only_up)
{
	bitstr_t *nodes = bit_copy(job->part_ptr->node_bitmap);
	const slurmctld_resv_t *own = job->resv_ptr;

	if (job->details->exc_node_bitmap)
		bit_and_not(nodes, job->details->exc_node_bitmap);
	if (own && own->node_bitmap &&
	    !(own->flags & (RESERVE_FLAG_ANY_NODES | RESERVE_FLAG_FLEX)))
		bit_and(nodes, own->node_bitmap);
	if (only_up) {
		keep_up(nodes);
		keep_unreserved(job, nodes);
	}
	/* Last, since it reads the record of every node that is left. */
	if (job_req_node_filter(job, nodes, true) != SLURM_SUCCESS)
		bit_clear_all(nodes);
	return nodes;
}
