/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "workload/internal.h"

#define MOST_HOSTS (1 << 17) /* of one job */

typedef struct {
	double cpus;
	double gpus;
} node_load_t;

typedef struct {
	node_load_t now;
	node_load_t seconds; /* the integral of that, up to the time since */
	time_t since;
} swept_node_t;

typedef struct {
	arena_t *arena;
	const history_t *history;
	names_t hosts;
	ints_t *lists; /* by the history's texts */
	swept_node_t *nodes; /* by the hosts */
	node_load_t *before; /* by job: its nodes' integrals at its start */
} node_sweep_t;

/* NULL if the job does not say where and when it ran, and on how many CPUs. */
static const ints_t *nodes_of(node_sweep_t *sweep, const past_job_t *job)
{
	int64_t allowance = MOST_HOSTS;
	ints_t *list;

	if (!job->node_list || !job->cpus || job->start == NO_START)
		return NULL;
	list = &sweep->lists[names_find(&sweep->history->texts,
					job->node_list)];
	if (!list->count)
		hosts_expand(job->node_list, &sweep->hosts, list, &allowance);
	return list->count == job->nodes ? list : NULL;
}

/*
 * Adds the job to its nodes, or takes it off. Returns the sum of their
 * integrals.
 */
static node_load_t change(node_sweep_t *sweep, const past_job_t *job, int sign,
			  time_t now)
{
	const ints_t *list = nodes_of(sweep, job);
	node_load_t sum = { 0 };

	for (int i = 0; list && i < list->count; i++) {
		swept_node_t *node = &sweep->nodes[list->at[i]];

		sum.cpus += node->seconds.cpus +=
			node->now.cpus * (double) (now - node->since);
		sum.gpus += node->seconds.gpus +=
			node->now.gpus * (double) (now - node->since);
		node->now.cpus += sign * (double) job->cpus / job->nodes;
		node->now.gpus += sign * (double) job->gpus / job->nodes;
		node->since = now;
	}
	return sum;
}

/* An even item is a job's start, and the odd one after it the end. */
static void pass_event(node_sweep_t *sweep, past_job_t *jobs,
		       const entry_t *event)
{
	past_job_t *job = &jobs[event->item / 2];
	node_load_t *before = &sweep->before[event->item / 2];
	node_load_t sum =
		change(sweep, job, event->item % 2 ? -1 : 1, event->key);
	double node_seconds = (double) job->run * job->nodes;

	if (event->item % 2) {
		job->cpus_around =
			(float) ((sum.cpus - before->cpus) / node_seconds);
		job->gpus_around =
			(float) ((sum.gpus - before->gpus) / node_seconds);
	}
	*before = sum;
}

void neighbours_find(history_t *history)
{
	arena_t *arena = arena_create();
	node_sweep_t sweep = { arena,
			       history,
			       { arena },
			       ARENA_NEW(arena, ints_t, history->texts.count) };
	entry_t *events = ARENA_NEW(arena, entry_t, 2 * history->count);
	int count = 0;

	for (int i = 0; i < history->count; i++) {
		const past_job_t *job = &history->jobs[i];

		if (!nodes_of(&sweep, job))
			continue;
		events[count++] = (entry_t) { job->start, 2 * i };
		events[count++] =
			(entry_t) { job->start + job->run, 2 * i + 1 };
	}
	sort_entries(events, count);
	sweep.nodes = ARENA_NEW(arena, swept_node_t, sweep.hosts.count);
	sweep.before = ARENA_NEW(arena, node_load_t, history->count);
	for (int i = 0; i < count; i++)
		pass_event(&sweep, history->jobs, &events[i]);
	arena_destroy(arena);
}
