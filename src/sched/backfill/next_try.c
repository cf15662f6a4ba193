/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/backfill/backfill.h"

static time_t not_before(job_test_t *test, const space_need_t *need,
			 time_t start)
{
	const node_space_t *space = test->sched->backfill.space;
	viewpoint_t view =
		sched_viewpoint(test->sched, test->job, start, test->now);
	arena_t *arena = arena_create();
	full_layers_t full_layers = full_layers_find(arena, test, &view);

	for (int round = 0;
	     start && start < FOREVER && round < MOST_POSTPONEMENTS; round++) {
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
usable_nodes(backfill_t *backfill, const sched_job_t *job, selector_t *selector)
{
	ints_t nodes, required;

	if (!backfill->usable || backfill->usable_in != job->queue) {
		selector->list_nodes(selector, NODES_LISTED, &nodes, &required);
		xfree(backfill->usable);
		backfill->usable = node_space_words(backfill->space, &nodes);
		backfill->usable_in = job->queue;
	}
	return backfill->usable;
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
	    !sched->backfill.space ||
	    sched->backfill.space_cycle != job->cycle ||
	    !(need.free_at = selector->free_times(selector)) ||
	    selector->list_preemptees(selector, &preemptees))
		return 0;
	need.usable = usable_nodes(&sched->backfill, job, selector);
	job_test_init(&test, sched, job, selector, MODE_WILL_RUN, NODES_LISTED,
		      now);
	start = not_before(&test, &need, end);
	job_test_clear(&test);
	/* Backfill skips only to a time at which something is reserved. */
	start = MIN(start, now + sched->config.bf_window) - 1;
	return start > end ? start : 0;
}
