/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/job/job.h"
#include "cons_tres/nodes/nodes.h"

#include "src/common/job_state_reason.h"
#include "src/slurmctld/acct_policy.h"

/* Backfill's forecasts have a flag, and its starts have none. */
static bool is_by_backfill(const job_record_t *job)
{
	if (!(job->bit_flags & BACKFILL_TEST))
		return thread_is_backfill();
	thread_note_backfill();
	return true;
}

/* As in Slurm's queue: a reservation counts most, then the partition's tier. */
static uint64_t priority_of(const job_record_t *job)
{
	uint64_t tier = (job->resv_ptr ? 1 << 16 : 0) |
			(job->part_ptr ? job->part_ptr->priority_tier : 0);

	return tier << 32 | job->priority;
}

/* Slurm queues a job once for each of these. */
static uint64_t queue_of(const job_record_t *job)
{
	const job_details_t *details = job->details;
	uint64_t queue = hash_add(hash_add(1, (uintptr_t) job->part_ptr),
				  (uintptr_t) job->qos_ptr);

	queue = hash_add(queue, (uintptr_t) job->resv_ptr);
	return hash_add(queue,
			details && details->prefer &&
				details->features_use == details->prefer);
}

static bool has_no_reserve_qos(const job_record_t *job)
{
	return job->qos_ptr && (job->qos_ptr->flags & QOS_FLAG_NO_RESERVE);
}

void sched_job_describe(const job_record_t *job, sched_job_t *described)
{
	bool is_backfill = is_by_backfill(job);

	/* The request is large, and mostly unused. */
	memset(described, 0, offsetof(sched_job_t, request));
	described->id = job->job_id;
	described->het_job_id = job->het_job_id;
	described->resv_id = job->resv_ptr ? job->resv_ptr->resv_id : 0;
	described->priority = priority_of(job);
	described->submit_time = job->details ? job->details->submit_time : 0;
	described->queue = queue_of(job);
	described->duration = time_limit_seconds(job, is_backfill);
	described->no_reserve = has_no_reserve_qos(job);
	described->yields = described->no_reserve && slurm_conf.preempt_mode;
	if (is_backfill) {
		described->cycle = backfill_cycle();
		described->turn = backfill_turn();
	}
	job_request(job, &described->request);
}

static int count_components(const job_record_t *job)
{
	const job_record_t *leader = find_job_record(job->het_job_id);
	request_t request;
	int count = 0;

	FOR_LIST (job_record_t, component,
		  leader ? leader->het_job_list : NULL) {
		job_restore_request(component);
		job_request(component, &request);
		count += request.count > 0;
	}
	return count;
}

void sched_job_describe_test(const job_test_args_t *args,
			     sched_job_t *described)
{
	job_record_t *job = args->job;
	bool is_backfill = is_by_backfill(job);

	sched_job_describe(job, described);
	described->min_nodes = (int) MIN(args->min_nodes, INT_MAX / 2);
	described->max_nodes = (int) MIN(args->max_nodes, INT_MAX / 2);
	described->is_new =
		thread_is_submitting(job->details->submit_time, time(NULL));
	described->now_only = job->bit_flags & TEST_NOW_ONLY;
	described->eligible_since = job->details->begin_time;
	described->is_plain = args->window && !described->no_reserve &&
			      backfill_takes_plainly(job);
	described->is_reserved = backfill_has_reserved(job);
	if (!described->request.count)
		return;
	if (job->het_job_id)
		described->components = count_components(job);
	if (described->yields)
		described->duration = time_limit_of_yielding(job, is_backfill);
	if (args->mode == SELECT_MODE_RUN_NOW && !is_backfill)
		described->min_prio_reserve =
			acct_policy_get_prio_thresh(job, false);
	/* A try in a magnetic reservation is followed by one outside it. */
	if (job->bit_flags & JOB_MAGNETIC)
		described->no_reserve |= !xstrcasestr(slurm_conf.sched_params,
						      "bf_allow_magnetic_slot");
}

static bool is_eligible(const job_record_t *job)
{
	return job->state_reason == WAIT_NO_REASON ||
	       job->state_reason == WAIT_PRIORITY ||
	       job->state_reason == WAIT_RESOURCES ||
	       job->state_reason == WAIT_LICENSES;
}

static bool is_blocked(const job_record_t *job)
{
	return job->state_reason == WAIT_DEPENDENCY ||
	       job->state_reason == WAIT_PART_DOWN ||
	       job->state_reason == WAIT_PART_INACTIVE ||
	       job_state_reason_check(job->state_reason, JSR_QOS_ASSOC);
}

static job_status_t status_of(void *unused, uint32_t id)
{
	const job_record_t *job = find_job_record(id);

	(void) unused;
	if (!job)
		return (job_status_t) { 0 };
	return (job_status_t) { .pending = IS_JOB_PENDING(job) && job->priority,
				.eligible = is_eligible(job),
				.blocked = is_blocked(job),
				.queue = queue_of(job),
				.reserved = backfill_has_reserved(job),
				.priority = job->priority,
				.start = job->start_time };
}

static bool node_is_up(void *unused, int index)
{
	(void) unused;
	return partition_node_is_up(index);
}

queue_t sched_job_queue(void)
{
	return (queue_t) { status_of,
			   node_is_up,
			   NULL,
			   backfill_cycle(),
			   backfill_is_in_cycle(),
			   node_record_count };
}
