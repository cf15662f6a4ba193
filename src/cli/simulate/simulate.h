/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CLI_SIMULATE_SIMULATE_H
#define STRATA_CLI_SIMULATE_SIMULATE_H

#include "cli/common/common.h"
#include "simulate/simulate.h"

/*
 * The runs of strata simulate, and the three ways to print them; and strata
 * fit.
 */

typedef struct {
	scenario_t scenario;
	const config_filter_t *allowed;
	const result_t *result;
} replayed_t;

/* Whether it knows what the nodes drew. */
static inline bool run_has_draw(const replayed_t *run)
{
	return run->scenario.history->with_energy ||
	       (run->result->draw.resource != NONE &&
		scenario_throttles(&run->scenario));
}

/* Whether its figures for single layers and leaves mean anything. */
static inline bool run_has_places(const replayed_t *run)
{
	return !run->result->unplaced;
}

/*
 * All have the same history. The recorded run, if there is one, is the first.
 */
typedef struct {
	arena_t *arena;
	replayed_t *at;
	int count;
} runs_t;

/*
 * input.c: The history that the options name. NULL after an error; the caller
 * destroys it.
 */
history_t *history_open(const command_t *command, diags_t *diags);

/* fit_report.c: What strata fit has found, as YAML to paste or as JSON. */

/* How rates stand against the jobs. */
typedef struct {
	int jobs;
	int above; /* that drew more */
	double drawn; /* joules */
	double priced;
} verdict_on_rates_t;

/* Nodes with the same CPUs and GPUs. */
typedef struct {
	const char *title;
	int cpus;
	int gpus;
	const char *gpu_type; /* or NULL */
	ints_t nodes;
	const char *node_list;
	power_sample_t *samples;
	int count;
	rate_fit_t fit;
	verdict_on_rates_t fitted;
	verdict_on_rates_t given;
	double ratio_p95; /* of a job's watts to the fitted ones */
} node_fit_t;

typedef struct {
	node_fit_t *kinds;
	int count;
	int unrecorded; /* jobs with no energy */
	int unplaced; /* not on known nodes of one kind */
	int guessed; /* on part of a node, and taken to be alone there */
} fit_report_t;

void fit_print(const command_t *command, const fit_report_t *report);

/* groups.c: Waits by partition or by account. */

typedef struct {
	names_t names;
	waits_t **waits; /* by run, and then by those */
} wait_groups_t;

/* There are no names if the history has none. Jobs with none are under "-". */
wait_groups_t runs_group_waits(const runs_t *runs, bool by_account);

/* fidelity.c: How near the first replay comes to what was recorded. */

/*
 * Whether there is a recorded run, and their waits or utilisations are far
 * apart.
 */
bool runs_are_far_apart(const runs_t *runs);

/* What that replay lacked, each as the end of a sentence. In the arena. */
names_t runs_list_causes(const runs_t *runs);

/*
 * Sets a scenario's limits and its clock from the options, and returns a
 * status. It has its history, model and step. This process is on UTC
 * afterwards.
 */
int limits_read(const command_t *command, scenario_t *scenario);

/*
 * What the figures leave out, or were changed by, a sentence each. In the
 * arena.
 */
names_t runs_list_notes(const runs_t *runs);
void runs_print_notes(const runs_t *runs, FILE *stream);

void runs_print_table(const runs_t *runs);
void runs_print_json(const runs_t *runs, bool with_jobs);
void runs_print_svg(const runs_t *runs);

#endif
