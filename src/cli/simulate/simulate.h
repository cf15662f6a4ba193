/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CLI_SIMULATE_SIMULATE_H
#define STRATA_CLI_SIMULATE_SIMULATE_H

#include "cli/common/common.h"
#include "simulate/simulate.h"

/* The runs of strata simulate, and the three ways to print them. */

typedef struct {
	scenario_t scenario;
	const config_filter_t *allowed;
	const result_t *result;
} replayed_t;

/* Whether it knows what the nodes drew. */
static inline bool run_has_draw(const replayed_t *run)
{
	return run->result->draw.resource != NONE &&
	       (run->scenario.history->with_energy ||
		scenario_throttles(&run->scenario));
}

/* All have the same history. */
typedef struct {
	arena_t *arena;
	replayed_t *at;
	int count;
} runs_t;

/*
 * Sets a scenario's limits and its clock from the options, and returns a
 * status. It has its history, model and step. This process is on UTC
 * afterwards.
 */
int limits_read(const command_t *command, scenario_t *scenario);

/* Writes what the figures leave out, or were changed by, a sentence a line. */
void runs_print_notes(const runs_t *runs, FILE *stream);

void runs_print_table(const runs_t *runs);
void runs_print_json(const runs_t *runs);
void runs_print_svg(const runs_t *runs);

#endif
