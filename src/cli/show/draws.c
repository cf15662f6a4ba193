/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/show/show.h"

#include <math.h>

#define OVERDRAFTS_SHOWN 3

typedef struct {
	const job_t *job;
	int64_t charged; /* these two at its share */
	int64_t counted;
	double ratio; /* negative with no reading */
} draw_row_t;

static int highest_first(const void *left, const void *right)
{
	const draw_row_t *a = left, *b = right;

	return a->ratio != b->ratio ? ORDER(b->ratio, a->ratio)
				    : ORDER(a->job->id, b->job->id);
}

/* Or NONE. */
static int resource_of(const model_t *model)
{
	return model->meter.resource == NONE && model->throttle.plan_at
		       ? model->enforced
		       : model->meter.resource;
}

static draw_row_t row_of(const view_t *view, const job_t *job)
{
	int resource = resource_of(view->model);
	int64_t added = shares_added(view, job, resource);
	draw_row_t row = {
		job, charge_total(view->model, &job->charge, resource) + added,
		charge_total(view->model, &job->held, resource), -1
	};

	if (!job->is_metered)
		return row;
	row.counted = job->meter.claim + added;
	row.ratio = !row.charged && job->meter.draw > 0
			    ? HUGE_VAL
			    : (double) job->meter.draw /
				      (double) MAX(row.charged, 1);
	return row;
}

static int list_rows(const view_t *view, draw_row_t *rows)
{
	int count = 0;

	FOR_EACH (const job_t, job, view->jobs, view->job_count) {
		if ((job->is_metered || job->throttle.share) &&
		    job->has_nodes && !job->is_completing)
			rows[count++] = row_of(view, job);
	}
	qsort(rows, count, sizeof(*rows), highest_first);
	return count;
}

/* The columns that only throttle has. */
static const char *share_cells(const view_t *view, const job_t *job)
{
	if (!view->model->throttle.plan_at)
		return "";
	if (!job)
		return "  SHARE   CREDIT";
	return job->throttle.share
		       ? arena_printf(view->arena, " %5d%% %6" PRId64 " s",
				      job->throttle.share,
				      (int64_t) throttle_note_credit(
					      &job->throttle, view->now))
		       : "      -        -";
}

static void print_text(const view_t *view, const draw_row_t *rows, int count)
{
	const char *unit =
		view->model->resources[resource_of(view->model)].unit;

	printf("%10s %12s %12s %6s %12s%s  %s\n", "JOB", "CHARGED", "MEASURED",
	       "RATIO", "COUNTED", share_cells(view, NULL), "USER, NAME");
	FOR_EACH (const draw_row_t, row, rows, count)
		printf("%10u %12s %12s %6s %12s%s  %s, %s\n", row->job->id,
		       amount_text(row->charged, unit).text,
		       row->ratio < 0
			       ? "-"
			       : amount_text(row->job->meter.draw, unit).text,
		       row->ratio < 0 || !row->charged
			       ? "-"
			       : arena_printf(view->arena, "%.2f", row->ratio),
		       amount_text(row->counted, unit).text,
		       share_cells(view, row->job), row->job->user,
		       row->job->name);
}

static void print_json(const view_t *view, const draw_row_t *rows, int count)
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
		put_number(object, "counted", row->counted);
		put_number(object, "node_peak",
			   row->job->is_metered ? row->job->meter.peak
						: UNLIMITED);
		put_share(object, view, row->job);
	}
	report_print(report);
}

int draws_print(const command_t *command, const view_t *view)
{
	draw_row_t *rows = ARENA_NEW(view->arena, draw_row_t, view->job_count);
	int count;

	if (resource_of(view->model) == NONE)
		return fail(
			STATUS_FAULT,
			"--jobs lists readings and shares, and no resource has \"meter: true\" or throttle");
	count = list_rows(view, rows);
	if (command->json)
		print_json(view, rows, count);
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

bool draws_have_shares(const view_t *view, const resource_t *resource)
{
	return view->live && !view->jobs_hidden &&
	       view->model->throttle.plan_at &&
	       resource == &view->model->resources[view->model->enforced];
}

void draws_print_slowed(const view_t *view)
{
	share_sums_t sums = shares_sum(view);

	if (sums.slowed)
		printf("  Slowed: %d of %d jobs, the slowest to %d%%, with %" PRId64
		       " s credited in all; see --jobs.\n",
		       sums.slowed, sums.jobs, sums.lowest,
		       (int64_t) sums.credit);
}

void draws_put_slowed(json_object *object, const view_t *view)
{
	share_sums_t sums = shares_sum(view);

	put_number(object, "jobs", sums.jobs);
	put_number(object, "slowed", sums.slowed);
	put_number(object, "lowest_share", sums.lowest);
	put_number(object, "credit", sums.credit);
}
