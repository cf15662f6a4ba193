/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "workload/internal.h"

/* The replay's clock must stay within Slurm's 32 bits. */
#define MOST_YEARS 20

/* The caller frees it; NULL after an error. */
static char *read_text(FILE *file, where_t where, diags_t *diags)
{
	char *text = NULL;
	size_t size = 0;
	ssize_t length = getdelim(&text, &size, '\0', file);

	if (length > 0 && text[length - 1])
		return text;
	if (ferror(file))
		diag_error(diags, where, "cannot read it: %s", strerror(errno));
	else if (length > 0)
		diag_error(
			diags, where,
			"the file holds NUL bytes, as compressed data and UTF-16 do; unpack it, or save it as UTF-8");
	else
		diag_error(
			diags, where,
			"the file is empty; write it with sacct --parsable2");
	free(text);
	return NULL;
}

static bool is_swf(const char *text)
{
	text += strspn(text, BLANKS "\n");
	return *text == ';' || (isdigit((unsigned char) *text) &&
				text[strcspn(text, "|\n")] != '|');
}

static int by_submission(const void *left, const void *right)
{
	const past_job_t *a = left, *b = right;

	return a->submit != b->submit ? ORDER(a->submit, b->submit)
				      : ORDER(a->line, b->line);
}

/* SWF has no dates, so it is taken to count from the start of a Monday. */
static void put_in_order(history_t *history, bool has_dates, const char *name,
			 diags_t *diags)
{
	const past_job_t *first = history->jobs,
			 *last = first + history->count - 1;

	qsort(history->jobs, history->count, sizeof(past_job_t), by_submission);
	history->origin = has_dates ? clock_local(first->submit)
				    : FIRST_MONDAY + first->submit;
	for (int i = history->count - 1; i >= 0; i--)
		history->jobs[i].submit -= first->submit;
	if (last->submit > MOST_YEARS * MOST_RUN)
		diag_error(
			diags, (where_t) { name, last->line },
			"the job came more than %d years after that of line %d; correct one of the two",
			MOST_YEARS, first->line);
}

static void report_no_jobs(const history_t *history, const char *name,
			   diags_t *diags)
{
	skip_reason_t most = 0;

	for (int reason = 0; reason < SKIP_REASONS; reason++) {
		if (history->skipped[reason] > history->skipped[most])
			most = reason;
	}
	diag_error(
		diags, (where_t) { name, history->first_skipped[most] },
		"there is no job to replay%s%s; give jobs that ran and ended",
		history->skipped[most] ? ", only such lines as " : "",
		history->skipped[most] ? history_skip_name(most) : "");
}

history_t *history_read(arena_t *arena, FILE *file, const char *name,
			diags_t *diags)
{
	history_t *history = ARENA_NEW(arena, history_t, 1);
	char *text = read_text(file, (where_t) { name, 0 }, diags);
	lines_t lines = { text, { name, 0 }, history, diags };
	bool has_dates;

	if (!text)
		return NULL;
	history->arena = arena;
	text_normalise(text);
	if ((has_dates = !is_swf(text)))
		sacct_read(&lines);
	else
		swf_read(&lines);
	free(text);
	if (!diags->errors && !history->count)
		report_no_jobs(history, name, diags);
	if (!diags->errors)
		put_in_order(history, has_dates, name, diags);
	return diags->errors ? NULL : history;
}
