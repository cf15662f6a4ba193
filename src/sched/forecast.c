/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/forecast.h"

#include "sched/bars.h"
#include "sched/preempt.h"

/* Times tried one by one before the steps begin to double. */
#define SCREENED_IN_TURN 16
#define TESTED_IN_TURN 8

typedef struct {
	arena_t *arena;
	pick_t *pick;
	const window_t *window;
	time_t *times; /* the first possible start, then each release */
	int count;
	bars_t bars;
	ints_t freed;
	time_t room_start; /* that the pick is set up for, or 0 */
	bool cut_short;
} timeline_t;

static viewpoint_t view_from(const timeline_t *line, time_t start)
{
	const pick_t *pick = line->pick;
	viewpoint_t view =
		sched_viewpoint(pick->sched, pick->job, start, pick->now);

	view.freed = line->freed.count ? &line->freed : NULL;
	return view;
}

static void look_from(timeline_t *line, time_t start)
{
	viewpoint_t view = view_from(line, start);

	if (view.start == line->room_start)
		return;
	line->room_start = view.start;
	pick_set_room(line->pick, &view);
	if (line->window->avoid_plans)
		pick_avoid_plans(line->pick, &view, true);
}

static void list_times(timeline_t *line)
{
	const pick_t *pick = line->pick;
	const window_t *window = line->window;
	viewpoint_t view = view_from(line, window->start);
	time_t last = window->end ? window->end : FOREVER;

	/* A plan that does not bind this start may bind a later one. */
	view.plans_for = 0;
	line->count =
		starts_list(line->arena, pick->sched->ledger, &view,
			    pick->job->now_only ? 0 : last, &pick->job->request,
			    window->avoid_plans, &line->times);
}

static bool is_barred(const timeline_t *line, int at)
{
	return bars_first_clear(&line->bars, line->times[at]) > line->times[at];
}

static bool layers_admit(timeline_t *line, int at)
{
	if (is_barred(line, at))
		return false;
	look_from(line, line->times[at]);
	return pick_screen(line->pick);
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
		     budget_is_spent(&line->pick->picker->budget))) {
			stride *= 2;
			line->cut_short = true;
		}
		at = MIN(at + (is_barred(line, at) ? 1 : stride),
			 line->count - 1);
	}
	while (refused + 1 < at &&
	       !budget_is_spent(&line->pick->picker->budget)) {
		int middle = (refused + at) / 2;

		if (layers_admit(line, middle))
			at = middle;
		else
			refused = middle;
	}
	return at;
}

static bool pick_between(timeline_t *line, time_t start, time_t end)
{
	line->pick->args.start = start;
	line->pick->args.end = end;
	return pick_nodes(line->pick);
}

/* Passes over the times at which the nodes are busy anyway. */
static int skip_busy(timeline_t *line, int at)
{
	bool found;

	pick_set_room(line->pick, NULL);
	pick_avoid_plans(line->pick, NULL, true);
	line->room_start = 0;
	/* The last time passed the screen with less room. */
	line->pick->is_screened = line->pick->args.is_rough = true;
	found = pick_between(line, line->times[at], line->window->end);
	line->pick->args.is_rough = false;
	if (!found)
		return line->count;
	while (at + 1 < line->count &&
	       line->times[at + 1] <= line->pick->result.start)
		at++;
	return at;
}

static bool search_times(timeline_t *line)
{
	pick_t *pick = line->pick;
	int at = 0, stride = 1;

	for (int tested = 1;
	     at < line->count && (at = next_admitted(line, at)) < line->count;
	     tested++) {
		int next = MIN(at + stride, line->count);
		time_t end = next < line->count ? line->times[next] - 1
						: line->window->end;

		look_from(line, line->times[at]);
		if (pick_between(line, line->times[at], end)) {
			time_t start = pick->result.start;

			/* A later start may run into another plan. */
			look_from(line, start);
			if (pick_still_fits(pick))
				return true;
			if (start > line->times[at] && (!end || start <= end) &&
			    tested < TESTED_IN_TURN) {
				line->times[at] = start;
				continue;
			}
		}
		at = tested == 1 && line->count - next > 2 &&
				     !budget_is_spent(&pick->picker->budget)
			     ? skip_busy(line, next)
			     : next;
		if (at < line->count &&
		    budget_is_spent(&pick->picker->budget)) {
			line->cut_short = true;
			at = line->count - 1;
		} else if (tested >= TESTED_IN_TURN) {
			stride *= 2;
			line->cut_short = true;
		}
	}
	return false;
}

bool forecast_start(pick_t *pick, const window_t *window, bool *cut_short)
{
	timeline_t line = { NULL, pick, window };
	bool found;

	if (!pick->job->request.count)
		return pick_between(&line, window->start, window->end);
	line.arena = arena_create();
	line.freed = preempt_all_holders(pick, line.arena);
	list_times(&line);
	if (line.count > 2) {
		viewpoint_t view = view_from(&line, line.times[0]);

		line.bars = bars_find(line.arena, pick, &view);
	}
	found = search_times(&line);
	*cut_short |= line.cut_short;
	arena_destroy(line.arena);
	return found;
}
