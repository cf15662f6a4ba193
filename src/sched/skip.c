/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/skip.h"

#include "sched/forecast.h"

/* Nodes and layers each put off the start that the other allows. */
#define MOST_ROUNDS 8

void sched_follow_backfill(sched_t *sched, const queue_t *queue,
			   const sched_job_t *next)
{
	reserved_t *reserved = &sched->reserved;

	if (reserved->cycle != next->cycle ||
	    reserved->node_count != queue->node_count) {
		node_space_destroy(reserved->space);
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

void skip_note_answer(sched_t *sched, const sched_job_t *job,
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

static time_t not_before(pick_t *pick, const space_need_t *need, time_t start)
{
	for (int round = 0; start && round < MOST_ROUNDS; round++) {
		time_t nodes = node_space_not_before(
			pick->sched->reserved.space, need, start);

		start = nodes && pick->job->request.count
				? forecast_not_before(pick, nodes)
				: nodes;
		if (start == nodes)
			break;
	}
	return start;
}

time_t skip_beyond(sched_t *sched, const sched_job_t *job, picker_t *picker,
		   time_t end, time_t now)
{
	space_need_t need = { .count = job->min_nodes,
			      .duration = job->duration };
	ints_t required;
	time_t start;
	pick_t pick;

	if (!job->is_plain || !end || !sched->reserved.space ||
	    sched->reserved.cycle != job->cycle ||
	    !(need.free_at = picker->free_times(picker)))
		return 0;
	pick_init(&pick, sched, job, picker, PICK_FUTURE, NODES_LISTED, now);
	picker->list_nodes(picker, NODES_LISTED, &need.nodes, &required);
	start = not_before(&pick, &need, end);
	pick_clear(&pick);
	/* Backfill skips only to a time at which something is reserved. */
	start = MIN(start, now + sched->config.bf_window) - 1;
	return start > end ? start : 0;
}
