/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The runs of strata simulate, and the three ways to print them. */
#ifndef STRATA_CLI_RUNS_H
#define STRATA_CLI_RUNS_H
#include "cli/output.h"
#include "simulate/allowed.h"
#include "simulate/result.h"

typedef struct {
	scenario_t scenario;
	const allowed_t *allowed;
	const result_t *result;
} replayed_t;

/* Whether it knows what the nodes drew. */
static inline bool run_has_draw(const replayed_t *run)
{
	return run->result->draw.resource != NONE &&
	       run->scenario.history->with_energy;
}

/* All have the same history. */
typedef struct {
	arena_t *arena;
	replayed_t *at;
	int count;
} runs_t;

/* Writes what the figures leave out, or were changed by, a sentence a line. */
void runs_print_notes(const runs_t *runs, FILE *stream);

void runs_print_table(const runs_t *runs);
void runs_print_json(const runs_t *runs);
void runs_print_svg(const runs_t *runs);

#endif
