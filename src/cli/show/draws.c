/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/show/show.h"

#include <math.h>

#define OVERDRAFTS_SHOWN 3

typedef struct {
	const job_t *job;
	int64_t charged;
	double ratio; /* negative with no reading */
} draw_row_t;

static int highest_first(const void *left, const void *right)
{
	const draw_row_t *a = left, *b = right;

	return a->ratio != b->ratio ? ORDER(b->ratio, a->ratio)
				    : ORDER(a->job->id, b->job->id);
}

static int list_rows(const view_t *view, draw_row_t *rows)
{
	int count = 0;

	FOR_EACH (const job_t, job, view->jobs, view->job_count) {
		int64_t charged = charge_total(view->model, &job->charge,
					       view->model->meter.resource);
		double ratio =
			(double) job->meter.draw / (double) MAX(charged, 1);

		if (job->is_metered && !job->is_completing)
			rows[count++] =
				(draw_row_t) { job, charged,
					       !charged && ratio > 0 ? HUGE_VAL
								     : ratio };
	}
	qsort(rows, count, sizeof(*rows), highest_first);
	return count;
}

static void print_text(const view_t *view, const draw_row_t *rows, int count)
{
	const char *unit =
		view->model->resources[view->model->meter.resource].unit;

	printf("%10s %12s %12s %6s %12s  %s\n", "JOB", "CHARGED", "MEASURED",
	       "RATIO", "COUNTED", "USER, NAME");
	FOR_EACH (const draw_row_t, row, rows, count)
		printf("%10u %12s %12s %6s %12s  %s, %s\n", row->job->id,
		       amount_text(row->charged, unit).text,
		       row->ratio < 0
			       ? "-"
			       : amount_text(row->job->meter.draw, unit).text,
		       row->ratio < 0 || !row->charged
			       ? "-"
			       : arena_printf(view->arena, "%.2f", row->ratio),
		       amount_text(row->job->meter.claim, unit).text,
		       row->job->user, row->job->name);
}

static void print_json(const draw_row_t *rows, int count)
{
	json_object *report = report_create(), *list = put_list(report, "jobs");

	FOR_EACH (const draw_row_t, row, rows, count) {
		json_object *object = append_object(list);

		put_number(object, "job", row->job->id);
		put_text(object, "name", row->job->name);
		put_text(object, "user", row->job->user);
		put_number(object, "charged", row->charged);
		put_number(object, "measured",
			   row->ratio < 0 ? UNLIMITED : row->job->meter.draw);
		put_real(object, "ratio", row->ratio,
			 row->ratio >= 0 && row->charged);
		put_number(object, "counted", row->job->meter.claim);
		put_number(object, "node_peak", row->job->meter.peak);
	}
	report_print(report);
}

int draws_print(const command_t *command, const view_t *view)
{
	draw_row_t *rows = ARENA_NEW(view->arena, draw_row_t, view->job_count);
	int count;

	if (view->model->meter.resource == NONE)
		return fail(
			STATUS_FAULT,
			"--jobs compares readings with charges, and no resource has \"meter: true\"");
	count = list_rows(view, rows);
	if (command->json)
		print_json(rows, count);
	else
		print_text(view, rows, count);
	return STATUS_OK;
}

/* Lists those that draw more than their charges, the highest first. */
static int list_overdrafts(const view_t *view, draw_row_t **rows)
{
	int count = list_rows(view, *rows = ARENA_NEW(view->arena, draw_row_t,
						      view->job_count));

	while (count && (*rows)[count - 1].ratio <= 1)
		count--;
	return count;
}

int draws_count_overdrafts(const view_t *view)
{
	draw_row_t *rows;

	return list_overdrafts(view, &rows);
}

void draws_print_overdrafts(const view_t *view)
{
	const char *unit =
		view->model->resources[view->model->meter.resource].unit;
	draw_row_t *rows;
	int over = list_overdrafts(view, &rows);

	for (int i = 0; i < MIN(over, OVERDRAFTS_SHOWN); i++)
		printf("  Job %u draws %s, and is charged %s.\n",
		       rows[i].job->id,
		       amount_text(rows[i].job->meter.draw, unit).text,
		       amount_text(rows[i].charged, unit).text);
	if (over > OVERDRAFTS_SHOWN)
		printf("  %d more draw above their charges; see --jobs.\n",
		       over - OVERDRAFTS_SHOWN);
}
