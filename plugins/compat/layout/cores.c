/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compat/layout/layout.h"

#include "src/plugins/topology/common/eval_nodes.h"
#include "src/plugins/topology/common/gres_sched.h"

/* The job's GRES that have a total, by tres; tres 0 is the CPUs. */
typedef struct {
	gres_state_t *at[PLACE_TRES];
	int count;
} totals_t;

/* What assigning changes in a node's record. */
typedef struct {
	avail_res_t record;
	uint64_t gres[PLACE_TRES];
} saved_t;

static totals_t totals_of(const job_record_t *job)
{
	totals_t totals = { .count = 1 };

	FOR_LIST (gres_state_t, gres, job->gres_list_req) {
		if (((gres_job_state_t *) gres->gres_data)->gres_per_job &&
		    totals.count < PLACE_TRES)
			totals.at[totals.count++] = gres;
	}
	return totals;
}

static sock_gres_t *on_node(const avail_res_t *record, gres_state_t *gres)
{
	FOR_LIST (sock_gres_t, found, record->sock_gres_list) {
		if (found->gres_state_job == gres)
			return found;
	}
	return NULL;
}

void cores_needs(const job_record_t *job, shape_t *shape)
{
	totals_t totals = totals_of(job);

	shape->tres_needed[0] = job->details->min_cpus;
	shape->cpus_per_task = MAX(job->details->cpus_per_task, 1);
	for (int tres = 1; tres < totals.count; tres++)
		shape->tres_needed[tres] =
			((gres_job_state_t *) totals.at[tres]->gres_data)
				->gres_per_job;
}

static uint32_t usable_gres(const avail_res_t *record, gres_state_t *gres,
			    uint16_t cpus)
{
	const gres_job_state_t *asked = gres->gres_data;
	const sock_gres_t *found = on_node(record, gres);
	uint64_t count = found ? found->total_cnt : 0;

	if (asked->cpus_per_gres)
		count = MIN(count, cpus / asked->cpus_per_gres);
	if (asked->gres_per_task)
		count = MIN(count / asked->gres_per_task,
			    record->gres_max_tasks) *
			asked->gres_per_task;
	return (uint32_t) MIN(count, UINT32_MAX);
}

bool cores_examine(topology_eval_t *eval, int index, uint32_t *tres_avail)
{
	const job_details_t *details = eval->job_ptr->details;
	const avail_res_t *record = eval->avail_res_array[index];

	if (!record || !record->avail_cpus ||
	    ((details->whole_node & WHOLE_NODE_REQUIRED) &&
	     details->max_cpus != NO_VAL &&
	     details->max_cpus < record->avail_cpus))
		return false;
	eval_nodes_select_cores(eval, index, (int) eval->min_nodes);
	tres_avail[0] = eval->avail_cpus;
	if (eval->gres_per_job) {
		totals_t totals = totals_of(eval->job_ptr);

		for (int tres = 1; tres < totals.count; tres++)
			tres_avail[tres] = usable_gres(record, totals.at[tres],
						       eval->avail_cpus);
	}
	return tres_avail[0] > 0;
}

int cores_free_cpus(const topology_eval_t *eval, int index)
{
	return eval->avail_res_array[index]->max_cpus;
}

static void save_or_restore(avail_res_t *record, const totals_t *totals,
			    saved_t *saved, bool restore)
{
	if (restore)
		*record = saved->record;
	else
		saved->record = *record;
	for (int tres = 1; tres < totals->count; tres++) {
		sock_gres_t *found = on_node(record, totals->at[tres]);

		if (found && restore)
			found->total_cnt = saved->gres[tres];
		else if (found)
			saved->gres[tres] = found->total_cnt;
	}
}

/* The CPUs of one of so many segments, rounded up to whole tasks. */
static int64_t share_of(int64_t cpus, int64_t per_task, int segments)
{
	return divide_up(divide_up(cpus, per_task), segments) * per_task;
}

/* Gives the nodes up to so many CPUs; returns how many, or NONE. */
static int64_t share_within(topology_eval_t *eval, const ints_t *indexes,
			    const uint16_t *cpus, int64_t cpus_left,
			    int *refused)
{
	uint64_t tasks_left = eval_nodes_set_max_tasks(eval->job_ptr, cpus_left,
						       eval->max_nodes);
	int64_t assigned = 0;

	for (int i = 0; i < indexes->count; i++) {
		eval->avail_cpus = cpus[i];
		if (!eval_nodes_cpus_to_use(eval, indexes->at[i], cpus_left,
					    indexes->count - i, &tasks_left,
					    true) ||
		    !eval->avail_cpus) {
			*refused = indexes->at[i];
			return NONE;
		}
		cpus_left -= eval->avail_cpus;
		assigned += eval->avail_cpus;
	}
	return assigned;
}

/* A required node only if all are. */
static int poorest_of(const job_record_t *job, const ints_t *indexes,
		      const uint16_t *cpus)
{
	bitstr_t *required = job->details->req_node_bitmap;
	int poorest = NONE;

	for (int i = 0; i < indexes->count; i++) {
		if (!(required && bit_test(required, indexes->at[i])) &&
		    (poorest == NONE || cpus[i] < cpus[poorest]))
			poorest = i;
	}
	return indexes->at[MAX(poorest, 0)];
}

static cores_result_t share_out(topology_eval_t *eval, const ints_t *indexes,
				const uint16_t *cpus, int segments,
				int *refused)
{
	job_record_t *job = eval->job_ptr;
	int64_t per_task =
		segments > 1 ? MAX(job->details->cpus_per_task, 1) : 1;
	int64_t most =
		eval_nodes_get_rem_max_cpus(job->details, indexes->count);
	int64_t assigned = 0;
	int size = indexes->count / segments;

	gres_sched_init(job->gres_list_req);
	for (int i = 0; i < segments; i++) {
		ints_t own = { indexes->at + i * size, size };
		int64_t got = share_within(
			eval, &own, cpus + i * size,
			MAX(share_of(most - assigned, per_task, segments - i),
			    most / segments),
			refused);

		if (got == NONE)
			return CORES_NODE_REFUSED;
		if (segments > 1 && got < job->details->min_cpus / per_task /
						    segments * per_task) {
			*refused = poorest_of(job, &own, cpus + i * size);
			return CORES_SEGMENT_TOO_POOR;
		}
		assigned += got;
	}
	if (assigned < job->details->min_cpus ||
	    !gres_sched_test(job->gres_list_req, job->job_id))
		return CORES_TOO_FEW;
	return CORES_ASSIGNED;
}

/* Binding to GRES may have taken cores away since the CPUs were counted. */
static cores_result_t recount_cpus(topology_eval_t *eval, const ints_t *indexes,
				   int *refused)
{
	for (int i = 0; eval->job_ptr->gres_list_req && i < indexes->count;
	     i++) {
		int index = indexes->at[i];
		avail_res_t *record = eval->avail_res_array[index];

		if (!eval->avail_core[index])
			continue;
		record->avail_cpus =
			MIN(record->avail_cpus,
			    bit_set_count(eval->avail_core[index]) *
				    node_record_table_ptr[index]->tpc);
		if (!record->avail_cpus) {
			*refused = index;
			return CORES_NODE_REFUSED;
		}
	}
	return CORES_ASSIGNED;
}

cores_result_t cores_assign(topology_eval_t *eval, const ints_t *indexes,
			    const uint16_t *cpus, int segments, int *refused)
{
	saved_t *saved = xcalloc(indexes->count, sizeof(*saved));
	totals_t totals = totals_of(eval->job_ptr);
	cores_result_t result;

	for (int i = 0; i < indexes->count; i++)
		save_or_restore(eval->avail_res_array[indexes->at[i]], &totals,
				&saved[i], false);
	result = share_out(eval, indexes, cpus, segments, refused);
	if (result == CORES_ASSIGNED) {
		bit_clear_all(eval->node_map);
		bits_set_all_of(eval->node_map, indexes);
		eval_nodes_clip_socket_cores(eval);
		result = recount_cpus(eval, indexes, refused);
	}
	for (int i = 0; result != CORES_ASSIGNED && i < indexes->count; i++)
		save_or_restore(eval->avail_res_array[indexes->at[i]], &totals,
				&saved[i], true);
	xfree(saved);
	return result;
}
