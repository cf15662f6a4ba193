/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/select/select.h"

typedef struct {
	arena_t *arena;
	job_test_t *test;
	const window_t *window;
	time_t *times; /* the first possible start, then each release */
	int count;
	full_layers_t full_layers;
	ints_t freed;
	time_t room_start; /* that the selection is set up for, or 0 */
	bool cut_short;
} timeline_t;

static viewpoint_t view_from(const timeline_t *line, time_t start)
{
	const job_test_t *test = line->test;
	viewpoint_t view =
		sched_viewpoint(test->sched, test->job, start, test->now);

	view.freed = line->freed.count ? &line->freed : NULL;
	return view;
}

static void look_from(timeline_t *line, time_t start)
{
	viewpoint_t view = view_from(line, start);

	if (view.start == line->room_start)
		return;
	line->room_start = view.start;
	job_test_set_room(line->test, &view);
	if (line->window->avoid_plans)
		job_test_avoid_plans(line->test, &view, true);
}

static void list_times(timeline_t *line)
{
	const job_test_t *test = line->test;
	const window_t *window = line->window;
	viewpoint_t view = view_from(line, window->start);
	time_t last = window->end ? window->end : FOREVER;

	/* A plan that does not bind this start may bind a later one. */
	view.plans_for = 0;
	line->count =
		starts_list(line->arena, test->sched->ledger, &view,
			    test->job->now_only ? 0 : last, &test->job->request,
			    window->avoid_plans, &line->times);
}

static bool is_barred(const timeline_t *line, int at)
{
	return full_layers_first_clear(&line->full_layers, line->times[at]) >
	       line->times[at];
}

static bool layers_admit(timeline_t *line, int at)
{
	if (is_barred(line, at))
		return false;
	look_from(line, line->times[at]);
	return job_test_screen(line->test);
}

/* The first time from this one on that passes the screen, or count. */
static int next_admitted(timeline_t *line, int from)
{
	int refused = from - 1, at = from;

	for (int tried = 0, stride = 1; !layers_admit(line, at);) {
		if (at == line->count - 1)
			return line->count;
		refused = at;
		if (!is_barred(line, at) &&
		    (++tried >= SCREENED_IN_TURN ||
		     budget_is_spent(&line->test->selector->budget))) {
			stride *= 2;
			line->cut_short = true;
		}
		at = MIN(at + (is_barred(line, at) ? 1 : stride),
			 line->count - 1);
	}
	BISECT(refused, at, middle,
	       !budget_is_spent(&line->test->selector->budget),
	       layers_admit(line, middle));
	return at;
}

static bool pick_between(timeline_t *line, time_t start, time_t end)
{
	line->test->args.start = start;
	line->test->args.end = end;
	return job_test_select(line->test);
}

/* Passes over the times at which the nodes are busy anyway. */
static int skip_busy(timeline_t *line, int at)
{
	bool found;

	job_test_set_room(line->test, NULL);
	job_test_avoid_plans(line->test, NULL, true);
	line->room_start = 0;
	/* The last time passed the screen with less room. */
	line->test->is_screened = line->test->args.is_rough = true;
	found = pick_between(line, line->times[at], line->window->end);
	line->test->args.is_rough = false;
	if (!found)
		return line->count;
	while (at + 1 < line->count &&
	       line->times[at + 1] <= line->test->result.start)
		at++;
	return at;
}

static bool search_times(timeline_t *line)
{
	job_test_t *test = line->test;
	int at = 0, stride = 1;

	for (int tested = 1;
	     at < line->count && (at = next_admitted(line, at)) < line->count;
	     tested++) {
		int next = MIN(at + stride, line->count);
		time_t end = next < line->count ? line->times[next] - 1
						: line->window->end;

		look_from(line, line->times[at]);
		if (pick_between(line, line->times[at], end)) {
			time_t start = test->result.start;

			/* A later start may run into another plan. */
			look_from(line, start);
			if (job_test_still_fits(test))
				return true;
			if (start > line->times[at] && (!end || start <= end) &&
			    tested < TESTED_IN_TURN) {
				line->times[at] = start;
				continue;
			}
		}
		at = tested == 1 && line->count - next > 2 &&
				     !budget_is_spent(&test->selector->budget)
			     ? skip_busy(line, next)
			     : next;
		if (at < line->count &&
		    budget_is_spent(&test->selector->budget)) {
			line->cut_short = true;
			at = line->count - 1;
		} else if (tested >= TESTED_IN_TURN) {
			stride *= 2;
			line->cut_short = true;
		}
	}
	return false;
}

time_t future_start_bound(const job_test_t *test, const window_t *window)
{
	const time_t *free_at = test->selector->free_times(test->selector);
	time_t start = window->start,
	       end = test->job->now_only ? start : window->end;
	ints_t nodes, required;

	if (!free_at)
		return start;
	test->selector->list_nodes(test->selector, test->args.scope, &nodes,
				   &required);
	if (required.count)
		start = earliest_by_count(free_at, &required, required.count,
					  start, end);
	return start ? earliest_by_count(free_at, &nodes, test->job->min_nodes,
					 start, end)
		     : 0;
}

bool future_start_find(job_test_t *test, const window_t *window,
		       bool *cut_short)
{
	timeline_t line = { NULL, test, window };
	bool found;

	if (!test->job->request.count)
		return pick_between(&line, window->start, window->end);
	line.arena = arena_create();
	line.freed = preempt_all_holders(test, line.arena);
	list_times(&line);
	if (line.count > 2) {
		viewpoint_t view = view_from(&line, line.times[0]);

		line.full_layers = full_layers_find(line.arena, test, &view);
	}
	found = search_times(&line);
	*cut_short |= line.cut_short;
	arena_destroy(line.arena);
	return found;
}
