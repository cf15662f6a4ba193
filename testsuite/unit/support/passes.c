/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "passes.h"

#include "judge.h"

#define MOST_TASKS_PLANNED 3
#define MOST_TRIES 64

typedef struct {
	c_job_t *job;
	const c_partition_t *partition;
} queued_t;

static int by_priority(const void *left, const void *right)
{
	const queued_t *a = left, *b = right;

	if (a->partition->tier != b->partition->tier)
		return ORDER(b->partition->tier, a->partition->tier);
	if (a->job->priority != b->job->priority)
		return ORDER(b->job->priority, a->job->priority);
	return ORDER(a->partition, b->partition);
}

static int build_queue(cluster_t *cluster, queued_t *queue)
{
	int count = 0;

	for (c_job_t *job = cluster->jobs + 1;
	     job <= cluster->jobs + cluster->job_count; job++) {
		for (int i = 0; i < 2 && job->state == PENDING && !job->is_held;
		     i++) {
			if (job->partitions[i].nodes)
				queue[count++] =
					(queued_t) { job, &job->partitions[i] };
		}
	}
	qsort(queue, count, sizeof(*queue), by_priority);
	return count;
}

void pass_main(driver_t *driver)
{
	static queued_t queue[2 * C_JOBS];
	int count = build_queue(&driver->cluster, queue);
	uint32_t open = C_ALL & ~driver->cluster.down;

	for (queued_t *at = queue; at < queue + count; at++) {
		run_kind_t kind = RUN_NOW;

		if (__builtin_popcount(open & at->partition->nodes) <
		    at->job->size)
			kind = WAIT_FOR_NODES;
		while (kind == RUN_NOW && at->job->state == PENDING)
			kind = driver_try(driver, at->job, at->partition, open);
		if (at->job->state == PENDING && kind != WAIT_FOR_LAYER)
			open &= ~at->partition->nodes;
	}
}

/* The nodes in the table over the job's span; and the first end after start. */
static uint32_t reserved_nodes(const driver_t *driver, const c_job_t *job,
			       time_t start, time_t *later)
{
	time_t span =
		job->no_reserve && driver->cluster.preempts ? 60 : job->limit;
	uint32_t nodes = 0;

	*later = 0;
	for (const c_plan_t *plan = driver->table;
	     plan < driver->table + driver->table_count; plan++) {
		time_t end = plan->start + plan->job->limit;

		if (end > start && plan->start < start + span)
			nodes |= plan->nodes;
		if (end > start && (!*later || end < *later))
			*later = end;
	}
	return nodes;
}

static bool find_slot(driver_t *driver, const queued_t *at, c_plan_t *slot)
{
	time_t start = driver->cluster.now, later, unused;

	for (int i = 0; start && i < MOST_TRIES; i++) {
		*slot = (c_plan_t) { at->job,
				     C_ALL & ~reserved_nodes(driver, at->job,
							     start, &later) };
		slot->start = driver_forecast(driver, at->job, at->partition,
					      &slot->nodes, start, later);
		if (slot->start &&
		    !(slot->nodes &
		      reserved_nodes(driver, at->job, slot->start, &unused)))
			return true;
		start = slot->start ? slot->start : later;
	}
	return false;
}

/* Returns whether the array's next task gets a turn. */
static bool take_turn(driver_t *driver, const queued_t *at, int *planned)
{
	const sched_config_t *config = &driver->sched->config;
	time_t now = driver->cluster.now, unused;
	c_job_t *job = at->job;
	c_plan_t slot;

	driver->turn++;
	if (!find_slot(driver, at, &slot))
		return false;
	if (slot.start == now &&
	    driver_try(driver, job, at->partition,
		       ~reserved_nodes(driver, job, now, &unused)) == RUN_NOW)
		return job->state == PENDING && *planned < job->tasks;
	job->is_eligible = !job->is_limited;
	if (job->is_limited || job->no_reserve ||
	    slot.start > now + config->bf_window ||
	    (uint32_t) job->priority < config->bf_min_prio_reserve ||
	    now - job->submitted < config->bf_min_age_reserve)
		return false;
	job->is_reserved = true;
	driver->table[driver->table_count++] = slot;
	return ++*planned < MIN(job->tasks, MOST_TASKS_PLANNED);
}

/*
 * Each task has its earliest slot in any partition, and nothing else is left.
 */
static void match_table(driver_t *driver, c_job_t *job, const int *firsts,
			const int *counts)
{
	for (int task = 0; task <= MOST_TASKS_PLANNED; task++) {
		const claim_t *claim = driver_plan(driver, job, task);
		time_t start = 0;

		for (int i = 0; i < 2; i++) {
			if (task < counts[i] &&
			    (!start ||
			     driver->table[firsts[i] + task].start < start))
				start = driver->table[firsts[i] + task].start;
		}
		if (job->state != PENDING ||
		    (!job->power && !job->share && !job->link))
			REQUIRE(!claim);
		else if (start)
			REQUIRE(claim && (claim->start == start ||
					  claim->plan.preempting));
		else
			REQUIRE(!claim || !claim->plan.by_backfill);
	}
}

void pass_backfill(driver_t *driver)
{
	static queued_t queue[2 * C_JOBS];
	int firsts[C_JOBS][2], counts[C_JOBS][2] = { 0 }, tasks[C_JOBS];
	cluster_t *cluster = &driver->cluster;
	int count, jobs = cluster->job_count;

	driver_wait(driver, 1);
	count = build_queue(cluster, queue);
	driver->cycle = cluster->now;
	driver->in_cycle = true;
	driver->table_count = 0;
	for (int id = 1; id <= jobs; id++) {
		cluster->jobs[id].is_reserved = false;
		tasks[id] = cluster->jobs[id].tasks;
	}
	for (queued_t *at = queue; at < queue + count; at++) {
		long which = at->partition - at->job->partitions;

		firsts[at->job->id][which] = driver->table_count;
		while (at->job->state == PENDING &&
		       take_turn(driver, at, &counts[at->job->id][which]))
			;
	}
	driver->in_cycle = false;
	for (int id = 1; id <= jobs; id++) {
		/* A task that starts in a second partition uses up a slot. */
		if (tasks[id] == cluster->jobs[id].tasks ||
		    !cluster->jobs[id].partitions[1].nodes)
			match_table(driver, &cluster->jobs[id], firsts[id],
				    counts[id]);
	}
}
