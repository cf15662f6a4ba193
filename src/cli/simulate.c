/* SPDX-License-Identifier: GPL-2.0-or-later */
/* strata simulate: replays a history under each configuration in turn. */
#include <unistd.h>

#include "cli/command.h"
#include "cli/runs.h"
#include "cli/settings.h"
#include "history/read.h"
#include "history/values.h"
#include "model/topology.h"
#include "simulate/run.h"
#include "util/number.h"

#define DEFAULT_STEP 60
#define LONGEST_STEP 86400
#define BAR "##############################"

static int read_options(const command_t *command, scenario_t *scenario)
{
	int64_t step = DEFAULT_STEP, until = 0;

	if (!command->jobs)
		return fail(STATUS_USAGE,
			    "simulate needs --jobs FILE; see --help");
	if (command->json && command->svg)
		return fail(STATUS_USAGE,
			    "simulate takes --json or --svg, and not both");
	if (command->step &&
	    (number_parse(command->step, LONGEST_STEP, &step) || !step))
		return fail(STATUS_USAGE,
			    "--step is \"%s\"; give seconds, from 1 to %d",
			    command->step, LONGEST_STEP);
	if (command->until && (!value_period(command->until, &until) || !until))
		return fail(
			STATUS_USAGE,
			"--until is \"%s\"; give a duration, such as 3d, 12h or 1-12:00:00",
			command->until);
	scenario->step = step;
	scenario->until = until;
	return STATUS_OK;
}

static history_t *read_history(const command_t *command, diags_t *diags)
{
	bool is_input = !strcmp(command->jobs, "-");
	FILE *file = is_input ? stdin : fopen(command->jobs, "r");
	history_t *history;

	if (!file) {
		diag_error(diags, (where_t) { command->jobs, 0 },
			   "cannot read it: %m");
		return NULL;
	}
	history = history_read(command->arena, file,
			       is_input ? "standard input" : command->jobs,
			       diags);
	if (!is_input)
		fclose(file);
	return history;
}

/* A NULL folder is that of slurm.conf. */
static void add_run(runs_t *runs, const scenario_t *common, const char *folder,
		    diags_t *diags)
{
	const char *path =
		folder ? arena_printf(runs->arena, "%s/slurm.conf", folder)
		       : settings_default_path();
	const settings_t *settings = settings_read(runs->arena, path, diags);
	model_t *model =
		diags->errors ? NULL : settings_load_model(settings, diags);
	replayed_t *run;

	if (!model)
		return;
	for (int i = 0; i < model->topology_count; i++)
		topology_index(&model->topologies[i], model->nodes.count);
	run = ARENA_PUSH(runs->arena, runs->at, runs->count);
	*run = (replayed_t) { *common, allowed_read(runs->arena, path,
						    settings->folder, diags) };
	run->scenario.name =
		plain(runs->arena, folder ? folder : settings->folder);
	run->scenario.model = model;
}

static void add_stock_run(runs_t *runs)
{
	replayed_t stock = runs->at[0];

	stock.scenario.name = "stock";
	stock.scenario.stock = true;
	*ARENA_PUSH(runs->arena, runs->at, runs->count) = stock;
}

static void show_progress(const scenario_t *scenario, int done)
{
	int width = (int) strlen(BAR), all = scenario->history->count;

	if (isatty(STDERR_FILENO))
		fprintf(stderr, "\r%.20s [%-*.*s] %d of %d jobs\033[K",
			scenario->name, width,
			(int) ((int64_t) width * done / all), BAR, done, all);
}

static int replay_all(runs_t *runs)
{
	for (replayed_t *run = runs->at; run < runs->at + runs->count; run++) {
		run->result = simulate_run(runs->arena, &run->scenario,
					   run->allowed, show_progress);
		if (isatty(STDERR_FILENO))
			fputs("\r\033[K", stderr);
		if (!run->result->complete)
			return fail(STATUS_FAULT, "%s: %s", run->scenario.name,
				    run->result->fault);
	}
	return STATUS_OK;
}

static void print_runs(const command_t *command, const runs_t *runs)
{
	if (command->json) {
		runs_print_json(runs);
	} else if (command->svg) {
		runs_print_svg(runs);
		runs_print_notes(runs, stderr);
	} else {
		runs_print_table(runs);
		putchar('\n');
		runs_print_notes(runs, stdout);
	}
}

int command_simulate(const command_t *command)
{
	runs_t runs = { command->arena };
	scenario_t common = { 0 };
	int status = read_options(command, &common);
	diags_t *diags;

	if (status != STATUS_OK)
		return status;
	diags = diags_create();
	common.history = read_history(command, diags);
	for (int i = 0; !diags->errors && i < MAX(command->operand_count, 1);
	     i++)
		add_run(&runs, &common, command->operands[i], diags);
	if (diags->errors || !runs.count) {
		print_diags(diags, stderr);
		status = STATUS_FAULT;
	} else {
		if (command->stock)
			add_stock_run(&runs);
		if ((status = replay_all(&runs)) == STATUS_OK)
			print_runs(command, &runs);
	}
	for (int i = 0; i < runs.count; i++) {
		if (!runs.at[i].scenario.stock)
			model_destroy((model_t *) runs.at[i].scenario.model);
	}
	diags_destroy(diags);
	return status;
}
