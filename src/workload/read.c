/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "workload/internal.h"

/* The replay's clock must stay within Slurm's 32 bits. */
#define MOST_YEARS 20

#define MOST_TITLES 10

/*
 * The first letter, past any empty lines and byte-order mark. It is left
 * unread.
 */
static int peek(lines_t *lines)
{
	int letter;

	while ((letter = getc(lines->file)) > 0 &&
	       strchr(" \r\n\xef\xbb\xbf", letter))
		lines->where.line += letter == '\n';
	return ungetc(letter, lines->file);
}

/* Returns whether its times are dates. */
static bool read_lines(lines_t *lines)
{
	history_t *history = lines->history;
	char *line;

	while (history->skipped[SKIP_TITLE] <= MOST_TITLES &&
	       (line = lines_next(lines))) {
		if (sacct_read_table(lines, line))
			return true;
		if (swf_read(lines, line))
			return false;
		history_skip(lines, SKIP_TITLE, lines->where.line);
	}
	if (lines->diags->errors)
		return false;
	lines->where.line = history->first_skipped[SKIP_TITLE];
	if (lines->where.line)
		diag_error(
			lines->diags, lines->where,
			"the file has no header such as JobID|Submit|Start; write it with sacct --parsable2, and without --noheader");
	else
		diag_error(
			lines->diags, lines->where,
			"the file is empty; write it with sacct --parsable2");
	return false;
}

static void report_no_jobs(const history_t *history, const char *name,
			   diags_t *diags)
{
	skip_reason_t most = 0;

	for (int reason = 0; reason < SKIP_REASONS; reason++) {
		if (history->skipped[reason] > history->skipped[most])
			most = reason;
	}
	diag_error(diags, (where_t) { name, history->first_skipped[most] },
		   "there is no job to replay%s%s; give jobs that have run",
		   history->skipped[most] ? ", only such lines as " : "",
		   history->skipped[most] ? history_skip_name(most) : "");
}

static time_t latest_of(const past_job_t *job)
{
	return job->start == NO_START ? job->submit : job->start;
}

static void check_span(const history_t *history, const char *name,
		       diags_t *diags)
{
	const past_job_t *first = history->jobs, *last = first;

	FOR_EACH (const past_job_t, job, history->jobs, history->count) {
		first = job->submit < first->submit ? job : first;
		last = latest_of(job) > latest_of(last) ? job : last;
	}
	if (latest_of(last) - first->submit > MOST_YEARS * MOST_RUN)
		diag_error(
			diags, (where_t) { name, last->line },
			"the job came more than %d years after that of line %d; correct one of the two",
			MOST_YEARS, first->line);
}

/* With no Elapsed, they have run until the last thing that the history has. */
static void extend_unfinished(history_t *history)
{
	time_t last = 0;

	FOR_EACH (const past_job_t, job, history->jobs, history->count)
		last = MAX(last,
			   latest_of(job) +
				   (job->start == NO_START || job->is_unfinished
					    ? 0
					    : job->run));
	FOR_EACH (past_job_t, job, history->jobs, history->count) {
		if (job->is_unfinished && job->start != NO_START)
			job->run = MAX(MIN(last - job->start,
					   job->minutes
						   ? 60 * (time_t) job->minutes
						   : MOST_RUN),
				       1);
	}
}

static time_t find_epoch(const history_t *history)
{
	time_t first_end = NO_START, epoch = NO_START;

	FOR_EACH (const past_job_t, job, history->jobs, history->count) {
		epoch = MIN(epoch, job->submit);
		if (job->start != NO_START)
			first_end = MIN(first_end, job->start + job->run);
	}
	if (first_end == NO_START)
		return epoch;
	FOR_EACH (const past_job_t, job, history->jobs, history->count) {
		if (job->submit < first_end)
			epoch = MAX(epoch, job->start < first_end
						   ? job->start
						   : job->submit);
	}
	return epoch;
}

static int by_arrival(const void *left, const void *right)
{
	const past_job_t *a = left, *b = right;

	if (past_job_arrival(a) != past_job_arrival(b))
		return ORDER(past_job_arrival(a), past_job_arrival(b));
	return a->submit != b->submit ? ORDER(a->submit, b->submit)
				      : ORDER(a->line, b->line);
}

/* SWF has no dates, so it is taken to count from the start of a Monday. */
static void put_in_order(history_t *history, bool has_dates)
{
	history->epoch = find_epoch(history);
	history->origin = has_dates ? clock_local(history->epoch)
				    : FIRST_MONDAY + history->epoch;
	FOR_EACH (past_job_t, job, history->jobs, history->count) {
		job->submit -= history->epoch;
		job->start -= job->start == NO_START ? 0 : history->epoch;
		history->earliest = MIN(history->earliest, job->submit);
	}
	qsort(history->jobs, history->count, sizeof(past_job_t), by_arrival);
}

history_t *history_read(arena_t *arena, FILE *file, const char *name,
			diags_t *diags)
{
	history_t *history = ARENA_NEW(arena, history_t, 1);
	lines_t lines = { file, { name, 0 }, history, diags };
	bool has_dates = true;

	history->arena = history->texts.arena = history->unused.arena = arena;
	if (peek(&lines) == '{')
		sacct_read_json(&lines);
	else
		has_dates = read_lines(&lines);
	free(lines.buffer);
	if (!diags->errors && !history->count)
		report_no_jobs(history, name, diags);
	if (!diags->errors)
		check_span(history, name, diags);
	if (diags->errors) {
		history_destroy(history);
		return NULL;
	}
	if (!(history->parts & HAS_ELAPSED))
		extend_unfinished(history);
	put_in_order(history, has_dates);
	if (history->with_energy)
		neighbours_find(history);
	return history;
}
