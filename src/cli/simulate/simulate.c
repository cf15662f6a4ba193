/* SPDX-License-Identifier: GPL-2.0-or-later */
/* strata simulate: replays a history under each configuration in turn. */

#include "cli/simulate/simulate.h"
#include "cli/limit/limit.h"

#define DEFAULT_STEP 60
#define LONGEST_STEP 86400
#define BAR "##############################"

/* Leaves *seconds as it is if there is no text. */
static int read_period(const char *option, const char *text, int64_t least,
		       time_t *seconds)
{
	int64_t value = *seconds;

	if (text && (!value_period(text, &value) || value < least))
		return fail(
			STATUS_USAGE,
			"%s is \"%s\"; give a duration, such as 3d, 12h or 1-12:00:00",
			option, text);
	*seconds = value;
	return STATUS_OK;
}

static int read_periods(const command_t *command, scenario_t *scenario)
{
	if (limit_is_time_of_day(command->until))
		return fail(
			STATUS_USAGE,
			"--until is \"%s\", but here it ends the replay and not a limit; give a duration such as 3d or 12h, or use --for",
			command->until);
	return read_period("--until", command->until, 1, &scenario->until) ||
			       read_period("--ramp", command->ramp, 0,
					   &scenario->ramp)
		       ? STATUS_USAGE
		       : STATUS_OK;
}

static int read_options(const command_t *command, scenario_t *scenario)
{
	speed_curve_t *curve = ARENA_NEW(command->arena, speed_curve_t, 1);
	const char *fault = speed_curve_read(command->speed, curve);
	int64_t step = DEFAULT_STEP;

	if (!command->jobs)
		return fail(STATUS_USAGE,
			    "simulate needs --jobs FILE; see --help");
	if (command->json && command->svg)
		return fail(STATUS_USAGE,
			    "simulate takes --json or --svg, and not both");
	if (command->each_job && !command->json)
		return fail(STATUS_USAGE, "--each-job needs --json");
	if (command->step &&
	    (number_parse(command->step, LONGEST_STEP, &step) || !step))
		return fail(STATUS_USAGE,
			    "--step is \"%s\"; give seconds, from 1 to %d",
			    command->step, LONGEST_STEP);
	if (fault)
		return fail(STATUS_USAGE, "--speed is \"%.80s\"; %s",
			    command->speed, fault);
	scenario->curve = curve;
	scenario->step = step;
	return read_periods(command, scenario);
}

/* Its usage is taken back by each folder's own half-life. */
static void add_state(const command_t *command, replayed_t *run, diags_t *diags)
{
	const history_t *history = run->scenario.history;

	if (!command->state || diags->errors)
		return;
	if (history->parts & HAS_USERS)
		run->scenario.state = saved_state_read(
			command->arena, command->state, history,
			run->allowed->half_life, diags);
	else
		diag_error(
			diags, (where_t) { command->jobs, 0 },
			"--state needs each job's owner; add User, Account and QOS to the --format of sacct");
}

/* A NULL folder is that of slurm.conf. */
static void add_run(const command_t *command, runs_t *runs,
		    const scenario_t *common, const char *folder,
		    diags_t *diags)
{
	const char *path =
		folder ? arena_printf(runs->arena, "%s/slurm.conf", folder)
		       : compat_slurm_conf_path();
	const settings_t *settings = settings_read(runs->arena, path, diags);
	replay_knows_t knows = { common->history->parts & HAS_USERS,
				 command->state };
	replayed_t *run;
	model_t *model = settings_load_model(settings, diags);

	if (!model)
		return;
	for (int i = 0; i < model->topology_count; i++)
		topology_index(&model->topologies[i], model->nodes.count);
	run = ARENA_PUSH(runs->arena, runs->at, runs->count);
	*run = (replayed_t) { *common, config_filter_read(runs->arena, path,
							  settings->folder,
							  knows, diags) };
	run->scenario.name =
		plain(runs->arena, folder ? folder : settings->folder);
	run->scenario.model = model;
	run->scenario.is_tight =
		xstrcasestr(run->allowed->scheduler_parameters, "strata_tight");
	run->scenario.has_whole_nodes = run->allowed->is_linear;
	run->scenario.priority_period = run->allowed->priority_period;
	add_state(command, run, diags);
}

/*
 * A run with no resource in watts takes base and idle from the first that has
 * one.
 */
static void share_power_model(runs_t *runs)
{
	const model_t *first = NULL;

	for (int i = runs->count - 1; i >= 0; i--) {
		if (resource_in_watts(runs->at[i].scenario.model) != NONE)
			first = runs->at[i].scenario.power_model =
				runs->at[i].scenario.model;
	}
	FOR_EACH (replayed_t, run, runs->at, runs->count) {
		if (!run->scenario.power_model)
			run->scenario.power_model = first;
	}
}

static void add_stock_run(runs_t *runs, const char *name)
{
	replayed_t stock = runs->at[0];

	stock.scenario.name = name;
	stock.scenario.stock = true;
	stock.scenario.is_tight = false;
	*ARENA_PUSH(runs->arena, runs->at, runs->count) = stock;
}

/* It asks a controller of the first folder what the nodes have. */
static void add_recorded_run(runs_t *runs)
{
	replayed_t recorded;

	add_stock_run(runs, "recorded");
	recorded = runs->at[runs->count - 1];
	recorded.scenario.is_recorded = true;
	recorded.scenario.ramp = 0;
	memmove(runs->at + 1, runs->at, (runs->count - 1) * sizeof(*runs->at));
	runs->at[0] = recorded;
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
	FOR_EACH (replayed_t, run, runs->at, runs->count) {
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
		runs_print_json(runs, command->each_job);
	} else if (command->svg) {
		runs_print_svg(runs);
		runs_print_notes(runs, stderr);
	} else {
		runs_print_table(runs);
		putchar('\n');
		runs_print_notes(runs, stdout);
	}
}

static int run_and_print(const command_t *command, runs_t *runs)
{
	int status = STATUS_OK;

	for (int i = 0; !status && i < runs->count; i++)
		status = limits_read(command, &runs->at[i].scenario);
	share_power_model(runs);
	if (command->stock)
		add_stock_run(runs, "stock");
	if (runs->at->scenario.history->parts & HAS_STARTS)
		add_recorded_run(runs);
	if (!status && !(status = replay_all(runs)))
		print_runs(command, runs);
	return status;
}

int command_simulate(const command_t *command)
{
	runs_t runs = { command->arena };
	scenario_t common = { 0 };
	int status = read_options(command, &common);
	history_t *history;
	diags_t *diags;

	if (status != STATUS_OK)
		return status;
	diags = diags_create();
	common.history = history = history_open(command, diags);
	for (int i = 0;
	     history && !diags->errors && i < MAX(command->operand_count, 1);
	     i++)
		add_run(command, &runs, &common, command->operands[i], diags);
	if (diags->errors || !runs.count) {
		print_diags(diags, stderr);
		status = STATUS_FAULT;
	} else {
		status = run_and_print(command, &runs);
	}
	for (int i = 0; i < runs.count; i++) {
		if (!runs.at[i].scenario.stock)
			model_destroy((model_t *) runs.at[i].scenario.model);
	}
	history_destroy(history);
	diags_destroy(diags);
	return status;
}
