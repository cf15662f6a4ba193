/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A replay's figures as text, with a column for each run. */
#include "cli/simulate/simulate.h"

typedef struct {
	const runs_t *runs;
	names_t titles;
	const char ***cells; /* by title, then by run */
	int rows;
	int run; /* whose cells are being set */
} table_t;

/* A row is new at its title's first use. */
static void set(table_t *table, const char *title, const char *text)
{
	arena_t *arena = table->runs->arena;
	int row = names_add(&table->titles, title);

	if (row == table->rows)
		*ARENA_PUSH(arena, table->cells, table->rows) =
			ARENA_NEW(arena, const char *, table->runs->count);
	table->cells[row][table->run] = text;
}

#define SET(table, title, ...)                                                 \
	set(table, title, arena_printf((table)->runs->arena, __VA_ARGS__))

static bool any_has_size(const runs_t *runs, int class)
{
	for (int i = 0; i < runs->count; i++) {
		if (runs->at[i].result->by_size[class].jobs)
			return true;
	}
	return false;
}

static void set_waits(table_t *table, const char *title, const waits_t *waits)
{
	if (waits->jobs)
		SET(table, title, "%.0f / %.0f", waits->mean / 60,
		    waits->p95 / 60);
	else
		set(table, title, NULL);
}

static const char *size_title(arena_t *arena, int class)
{
	if (!class)
		return "  1 node";
	if (class + 1 == SIZE_CLASSES)
		return arena_printf(arena, "  %d nodes or more",
				    size_class_least(class));
	return arena_printf(arena, "  %d to %d nodes", size_class_least(class),
			    size_class_least(class + 1) - 1);
}

static void set_resource(table_t *table, const model_t *model, int id,
			 const resource_result_t *result)
{
	arena_t *arena = table->runs->arena;
	const char *name = plain(arena, model->resources[id].name);
	const char *title = arena_printf(arena, "Peak of %s", name);
	const char *unit = model->resources[id].unit;

	if (result->capacity == UNLIMITED)
		SET(table, title, "%s", amount_text(result->peak, unit).text);
	else
		SET(table, title, "%s of %s",
		    amount_text(result->peak, unit).text,
		    amount_text(result->capacity, unit).text);
	if (model->resources[id].count > 1 && result->fullest != NONE)
		SET(table, arena_printf(arena, "  fullest layer of %s", name),
		    "%.0f%%",
		    100 * (double) result->fullest_peak /
			    (double) MAX(
				    model->layers[result->fullest].capacity,
				    1));
}

static void set_draw(table_t *table, const draw_result_t *draw,
		     const char *unit)
{
	SET(table, "Measured peak", "%s", amount_text(draw->peak, unit).text);
	SET(table, "Minutes over a cap", "%" PRId64,
	    divide_up(draw->seconds_over, 60));
	SET(table, "  by at most", "%s",
	    amount_text(draw->most_over, unit).text);
}

static void set_column(table_t *table, const replayed_t *run)
{
	const result_t *result = run->result;
	const model_t *model = run->scenario.model;

	set(table, "", run->scenario.name);
	SET(table, "Jobs", "%d", result->jobs);
	SET(table, "Rejected", "%d", result->rejected);
	SET(table, "Not started", "%d", result->never_started);
	SET(table, "Preemptions", "%d", result->preemptions);
	SET(table, "Utilisation", "%.1f%%", 100 * result->utilisation);
	SET(table, "Node-hours finished", "%.0f", result->node_hours);
	if (run->scenario.until)
		SET(table, "  and done by running jobs", "%.0f",
		    result->node_hours_running);
	if (scenario_slows(&run->scenario) && result->finished)
		SET(table, "Slowdown, mean / worst", "%.2f / %.2f",
		    result->mean_slowdown, result->worst_slowdown);
	set_waits(table, "Minutes of wait, mean / 95th", &result->waits);
	for (int i = 0; i < SIZE_CLASSES; i++) {
		if (any_has_size(table->runs, i))
			set_waits(table, size_title(table->runs->arena, i),
				  &result->by_size[i]);
	}
	set(table, "Leaves or blocks over minimum",
	    result->leaves > 0
		    ? arena_printf(table->runs->arena, "%.3f", result->leaves)
		    : NULL);
	if (result->spanning)
		SET(table, "On several, below the top switch", "%.1f%%",
		    100.0 * result->below_top / result->spanning);
	if (run->scenario.is_tight)
		SET(table, "Longest wait for tightness, minutes", "%" PRId64,
		    divide_up(result->longest_tight_wait, 60));
	SET(table, "Scheduler's CPU seconds", "%.2f", result->scheduler_cpu);
	for (int i = 0; i < model->resource_count; i++)
		set_resource(table, model, i, &result->resources[i]);
	if (run_has_draw(run))
		set_draw(table, &result->draw,
			 model->resources[result->draw.resource].unit);
	if (!run->scenario.limits_shed && !model->meter.shed)
		return;
	SET(table, "Jobs shed", "%d", result->shed);
	SET(table, "Node-hours lost to that", "%.0f", result->node_hours_lost);
}

static const char *cell(const table_t *table, int row, int column)
{
	const char *text =
		column ? table->cells[row][column - 1] : table->titles.at[row];

	return text ? text : "-";
}

static int letters(const char *text)
{
	return (int) mbstowcs(NULL, text, 0);
}

void runs_print_table(const runs_t *runs)
{
	table_t table = { runs, { .arena = runs->arena } };
	int *widths = ARENA_NEW(runs->arena, int, runs->count + 1);

	for (; table.run < runs->count; table.run++)
		set_column(&table, &runs->at[table.run]);
	for (int row = 0; row < table.rows; row++) {
		for (int column = 0; column <= runs->count; column++)
			widths[column] =
				MAX(widths[column],
				    letters(cell(&table, row, column)));
	}
	for (int row = 0; row < table.rows; row++) {
		const char *title = cell(&table, row, 0);

		printf("%s%*s", title, widths[0] - letters(title), "");
		for (int column = 1; column <= runs->count; column++) {
			const char *text = cell(&table, row, column);

			printf("%*s%s", widths[column] + 3 - letters(text), "",
			       text);
		}
		putchar('\n');
	}
}
