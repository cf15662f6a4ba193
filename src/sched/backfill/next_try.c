/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/backfill/backfill.h"

/* Nodes and layers each put off the start that the other allows. */
#define MOST_ROUNDS 8

void sched_follow_backfill(sched_t *sched, const queue_t *queue,
			   const sched_job_t *next)
{
	reserved_t *reserved = &sched->reserved;

	if (reserved->cycle != next->cycle ||
	    reserved->node_count != queue->node_count) {
		node_space_destroy(reserved->space);
		xfree(reserved->usable);
		reserved->space = node_space_create(queue->node_count);
		reserved->node_count = queue->node_count;
		reserved->cycle = next->cycle;
	} else if (reserved->nodes.count && reserved->turn != next->turn) {
		job_status_t status =
			queue->job_status(queue->context, reserved->job_id);

		if (status.pending && status.reserved &&
		    status.start == reserved->start)
			node_space_add(reserved->space, &reserved->nodes,
				       reserved->start, reserved->end);
	}
	xfree(reserved->nodes.at);
	reserved->nodes.count = 0;
}

void next_try_note_answer(sched_t *sched, const sched_job_t *job,
			  const ints_t *nodes, time_t start)
{
	reserved_t *reserved = &sched->reserved;

	/* Of a job's reservations, only the first leaves a sign. */
	if (!job->is_plain || job->is_reserved)
		return;
	xfree(reserved->nodes.at);
	reserved->nodes = ints_duplicate(nodes);
	reserved->job_id = job->id;
	reserved->turn = job->turn;
	reserved->start = start;
	reserved->end = start + job->duration;
}

static time_t not_before(job_test_t *test, const space_need_t *need,
			 time_t start)
{
	const node_space_t *space = test->sched->reserved.space;
	viewpoint_t view =
		sched_viewpoint(test->sched, test->job, start, test->now);
	arena_t *arena = arena_create();
	full_layers_t full_layers = full_layers_find(arena, test, &view);

	for (int round = 0; start && start < FOREVER && round < MOST_ROUNDS;
	     round++) {
		start = node_space_not_before(
			space, need,
			full_layers_first_clear(&full_layers, start));
		if (full_layers_first_clear(&full_layers, start) == start)
			break;
	}
	arena_destroy(arena);
	return start;
}

/* Backfill gives up its cycle if a partition changes. */
static const uint64_t *
usable_nodes(reserved_t *reserved, const sched_job_t *job, selector_t *selector)
{
	ints_t nodes, required;

	if (!reserved->usable || reserved->usable_in != job->queue) {
		selector->list_nodes(selector, NODES_LISTED, &nodes, &required);
		xfree(reserved->usable);
		reserved->usable = node_space_words(reserved->space, &nodes);
		reserved->usable_in = job->queue;
	}
	return reserved->usable;
}

time_t next_try_beyond(sched_t *sched, const sched_job_t *job,
		       selector_t *selector, time_t end, time_t now)
{
	space_need_t need = { .count = job->min_nodes,
			      .duration = job->duration };
	const preemptee_t *preemptees;
	time_t start;
	job_test_t test;

	if (!job->is_plain || sched->config.bf_topopt_enable || !end ||
	    !sched->reserved.space || sched->reserved.cycle != job->cycle ||
	    !(need.free_at = selector->free_times(selector)) ||
	    selector->list_preemptees(selector, &preemptees))
		return 0;
	need.usable = usable_nodes(&sched->reserved, job, selector);
	job_test_init(&test, sched, job, selector, MODE_WILL_RUN, NODES_LISTED,
		      now);
	start = not_before(&test, &need, end);
	job_test_clear(&test);
	/* Backfill skips only to a time at which something is reserved. */
	start = MIN(start, now + sched->config.bf_window) - 1;
	return start > end ? start : 0;
}
