/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/will_run.h"

#include "ledger/starts.h"
#include "ctld/preempt.h"

/* Times tried one by one before the steps begin to double. */
#define SCREENED_IN_TURN 16
#define TESTED_IN_TURN 8

typedef struct {
	attempt_t *attempt;
	will_run_data_t asked;
	time_t *times; /* the first possible start, then each release */
	bool *barred; /* by time: some layer that the job needs is too full */
	int count;
	ints_t freed;
	time_t room_start; /* that the attempt's room is set for, or 0 */
} timeline_t;

static viewpoint_t view_from(const timeline_t *line, time_t start)
{
	viewpoint_t view = books_viewpoint(line->attempt->call.job, start);

	view.freed = line->freed.count ? &line->freed : NULL;
	return view;
}

static void set_room(timeline_t *line, time_t start)
{
	viewpoint_t view = view_from(line, start);

	if (view.start != line->room_start)
		room_over(books_ledger(), &view, line->attempt->room);
	line->room_start = view.start;
}

static void list_times(timeline_t *line)
{
	const job_record_t *job = line->attempt->call.job;
	viewpoint_t view = books_viewpoint(job, line->asked.start);

	line->count = starts_list(books_ledger(), &view,
				  &line->attempt->request, &line->times);
	if (job->bit_flags & TEST_NOW_ONLY)
		line->count = 1;
	while (line->asked.end && line->count > 1 &&
	       line->times[line->count - 1] > line->asked.end)
		line->count--;
	line->barred = xcalloc(line->count, sizeof(bool));
}

/* Any placement pays a layer that has every candidate, such as a site's cap. */
static void bar_times(timeline_t *line, const demand_t *demand)
{
	const attempt_t *attempt = line->attempt;
	const resource_t *resource = &site.model->resources[demand->resource];
	viewpoint_t view = view_from(line, line->times[0]);
	debit_t need = { resource->first + resource->count - 1,
			 demand->amount };

	if (resource->mode == MODE_1 || !resource->count ||
	    site_count_bits(&site.model->layers[need.layer].nodes,
			    attempt->candidates) <
		    bit_set_count(attempt->candidates))
		return;
	if (resource->mode == MODE_3)
		need.amount *= MAX(attempt->call.min_nodes, 1);
	starts_bar(books_ledger(), &view, need, line->times, line->count,
		   line->barred);
}

static bool layers_admit(timeline_t *line, int at)
{
	if (line->barred[at])
		return false;
	set_room(line, line->times[at]);
	return attempt_screen(line->attempt);
}

/* The first time from this one on that passes the screen, or count. */
static int next_admitted(timeline_t *line, int from)
{
	int refused = from - 1, at = from;

	for (int tried = 0, stride = 1; !layers_admit(line, at);) {
		if (at == line->count - 1)
			return line->count;
		refused = at;
		if (!line->barred[at] && ++tried >= SCREENED_IN_TURN)
			stride *= 2;
		at = MIN(at + (line->barred[at] ? 1 : stride), line->count - 1);
	}
	while (refused + 1 < at) {
		int middle = (refused + at) / 2;

		*(layers_admit(line, middle) ? &at : &refused) = middle;
	}
	return at;
}

/* Asks cons_tres for nodes from start to end, within the room as it is set. */
static int find_nodes(timeline_t *line, time_t start, time_t end)
{
	attempt_t *attempt = line->attempt;
	job_record_t *job = attempt->call.job;
	/* cons_tres frees only the jobs that end before the window. */
	will_run_data_t window = { start > MAX(line->asked.start, time(NULL))
					   ? start + 1
					   : line->asked.start,
				   end };
	int rc;

	attempt->call.window = &window;
	rc = attempt_run(attempt);
	attempt->call.window = NULL;
	if (rc == SLURM_SUCCESS)
		job->start_time = MAX(job->start_time, start);
	return rc;
}

/* Passes over the times at which the nodes are busy anyway. */
static int skip_busy(timeline_t *line, int at)
{
	time_t earliest;

	room_when_empty(site.model, line->attempt->room);
	line->room_start = 0;
	if (find_nodes(line, line->times[at], line->asked.end) != SLURM_SUCCESS)
		return line->count;
	attempt_discard(line->attempt);
	earliest = line->attempt->call.job->start_time;
	while (at + 1 < line->count && line->times[at + 1] <= earliest)
		at++;
	return at;
}

static int search_times(timeline_t *line)
{
	attempt_t *attempt = line->attempt;
	int at = 0, stride = 1;

	for (int tested = 1;
	     at < line->count && (at = next_admitted(line, at)) < line->count;
	     tested++) {
		int next = MIN(at + stride, line->count);
		time_t end = next < line->count ? line->times[next] - 1
						: line->asked.end;

		set_room(line, line->times[at]);
		if (find_nodes(line, line->times[at], end) == SLURM_SUCCESS) {
			time_t start = attempt->call.job->start_time;

			/* A later start may run into another plan. */
			set_room(line, start);
			if (attempt_fits(attempt))
				return SLURM_SUCCESS;
			attempt_discard(attempt);
			if (start > line->times[at] && (!end || start <= end) &&
			    tested < TESTED_IN_TURN) {
				line->times[at] = start;
				continue;
			}
		}
		at = tested == 1 && line->count - next > 2
			     ? skip_busy(line, next)
			     : next;
		stride *= tested >= TESTED_IN_TURN ? 2 : 1;
	}
	return SLURM_ERROR;
}

int forecast(attempt_t *attempt)
{
	job_record_t *job = attempt->call.job;
	timeline_t line = { .attempt = attempt };
	arena_t *arena = arena_create();
	time_t before = job->start_time;
	int rc;

	if (attempt->call.window)
		line.asked = *attempt->call.window;
	line.freed = preempt_all_holders(attempt, arena);
	list_times(&line);
	for (int i = 0; line.count > 2 && i < attempt->request.count; i++)
		bar_times(&line, &attempt->request.at[i]);
	rc = search_times(&line);
	if (rc != SLURM_SUCCESS)
		job->start_time = before;
	xfree(line.times);
	xfree(line.barred);
	arena_destroy(arena);
	return rc;
}
