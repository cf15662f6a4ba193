/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A replay's figures as text, with a column for each run. */
#include "cli/simulate/simulate.h"

/* Of partitions, and of accounts. The JSON has them all. */
#define MOST_GROUPS 8

typedef struct {
	const runs_t *runs;
	names_t titles;
	const char ***cells; /* by title, then by run */
	int rows;
	ints_t order; /* of the rows, from the top */
	int next; /* place in that */
	int run; /* whose cells are being set */
	wait_groups_t partitions;
	wait_groups_t accounts;
} table_t;

/*
 * A new row goes after the last one set, so that the rows of a later run find
 * their places.
 */
static void set(table_t *table, const char *title, const char *text)
{
	arena_t *arena = table->runs->arena;
	int row = names_add(&table->titles, title), place = 0;

	if (row == table->rows) {
		*ARENA_PUSH(arena, table->cells, table->rows) =
			ARENA_NEW(arena, const char *, table->runs->count);
		ints_push(arena, &table->order, row);
		memmove(table->order.at + table->next + 1,
			table->order.at + table->next,
			(row - table->next) * sizeof(int));
		table->order.at[table->next] = row;
	}
	while (table->order.at[place] != row)
		place++;
	table->next = place + 1;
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

/* Those whose jobs waited longest in all, in any run. */
static void set_groups(table_t *table, const char *kind,
		       const wait_groups_t *groups)
{
	arena_t *arena = table->runs->arena;
	entry_t *order = ARENA_NEW(arena, entry_t, groups->names.count);

	for (int i = 0; i < groups->names.count; i++) {
		order[i].item = i;
		for (int run = 0; run < table->runs->count; run++)
			order[i].key =
				MIN(order[i].key,
				    (int64_t) (-groups->waits[run][i].mean *
					       groups->waits[run][i].jobs));
	}
	sort_entries(order, groups->names.count);
	for (int i = 0; groups->names.count > 1 &&
			i < MIN(groups->names.count, MOST_GROUPS);
	     i++)
		set_waits(table,
			  arena_printf(arena, "  %s %s", kind,
				       plain(arena,
					     groups->names.at[order[i].item])),
			  &groups->waits[table->run][order[i].item]);
}

static void set_resource(table_t *table, const replayed_t *run, int id)
{
	const model_t *model = run->scenario.model;
	const resource_result_t *result = &run->result->resources[id];
	arena_t *arena = table->runs->arena;
	const char *name = plain(arena, model->resources[id].name);
	const char *title =
		arena_printf(arena, "Peak of %s, jobs' prices only", name);
	const char *unit = model->resources[id].unit;

	if (result->capacity == UNLIMITED)
		SET(table, title, "%s", amount_text(result->peak, unit).text);
	else
		SET(table, title, "%s of %s",
		    amount_text(result->peak, unit).text,
		    amount_text(result->capacity, unit).text);
	if (model->resources[id].count > 1 && result->fullest != NONE &&
	    run_has_places(run))
		SET(table, arena_printf(arena, "  fullest layer of %s", name),
		    "%.0f%%",
		    100 * (double) result->fullest_peak /
			    (double) MAX(
				    model->layers[result->fullest].capacity,
				    1));
}

static void set_draw(table_t *table, const replayed_t *run)
{
	const draw_result_t *draw = &run->result->draw;

	SET(table, "Measured energy", "%.1f kWh", draw->joules / 3.6e6);
	SET(table, "Measured peak, with base and idle", "%s",
	    amount_text(draw->peak, "W").text);
	if (draw->resource == NONE || !run_has_places(run))
		return;
	SET(table, "Minutes over a cap", "%" PRId64,
	    divide_up(draw->seconds_over, 60));
	SET(table, "  by at most", "%s",
	    amount_text(draw->most_over, "W").text);
}

static void set_work(table_t *table, const replayed_t *run)
{
	const result_t *result = run->result;

	SET(table, "Jobs", "%d", result->jobs);
	if (!run->scenario.is_recorded)
		SET(table, "Rejected", "%d", result->rejected);
	SET(table, "Not started", "%d", result->never_started);
	if (!run->scenario.is_recorded)
		SET(table, "Preemptions", "%d", result->preemptions);
	SET(table, "Utilisation", "%.1f%%", 100 * result->utilisation);
	SET(table, "Node-hours finished", "%.0f", result->node_hours);
	if (run->scenario.until)
		SET(table, "  and done by running jobs", "%.0f",
		    result->node_hours_running);
	if (scenario_slows(&run->scenario) && result->finished)
		SET(table, "Slowdown, mean / worst", "%.2f / %.2f",
		    result->mean_slowdown, result->worst_slowdown);
}

static void set_all_waits(table_t *table, const result_t *result)
{
	set_waits(table, "Minutes of wait, mean / 95th", &result->waits);
	for (int i = 0; i < SIZE_CLASSES; i++) {
		if (any_has_size(table->runs, i))
			set_waits(table, size_title(table->runs->arena, i),
				  &result->by_size[i]);
	}
	set_groups(table, "partition", &table->partitions);
	set_groups(table, "account", &table->accounts);
}

static void set_placement(table_t *table, const replayed_t *run)
{
	const result_t *result = run->result;

	if (result->leaves > 0 && run_has_places(run))
		SET(table, "Leaves or blocks over minimum", "%.3f",
		    result->leaves);
	if (result->spanning && run_has_places(run))
		SET(table, "On several, below the top switch", "%.1f%%",
		    100.0 * result->below_top / result->spanning);
	if (run->scenario.is_tight)
		SET(table, "Longest wait for tightness, minutes", "%" PRId64,
		    divide_up(result->longest_tight_wait, 60));
	if (!run->scenario.is_recorded)
		SET(table, "Scheduler's CPU seconds", "%.2f",
		    result->scheduler_cpu);
}

static void set_column(table_t *table, const replayed_t *run)
{
	const model_t *model = run->scenario.model;

	set(table, "", run->scenario.name);
	set_work(table, run);
	set_all_waits(table, run->result);
	set_placement(table, run);
	for (int i = 0; i < model->resource_count; i++)
		set_resource(table, run, i);
	if (run_has_draw(run))
		set_draw(table, run);
	if (run->scenario.is_recorded ||
	    (!run->scenario.limits_shed && !model->meter.shed))
		return;
	SET(table, "Jobs shed", "%d", run->result->shed);
	SET(table, "Node-hours lost to that", "%.0f",
	    run->result->node_hours_lost);
}

static const char *cell(const table_t *table, int place, int column)
{
	int row = table->order.at[place];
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
	table_t table = { runs,
			  { .arena = runs->arena },
			  .partitions = runs_group_waits(runs, false),
			  .accounts = runs_group_waits(runs, true) };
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
