/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A replay's figures. It prices every job itself, so a run without Strata shows
 * what would have been drawn. Times count from the first submission.
 */
#ifndef STRATA_SIMULATE_TALLY_H
#define STRATA_SIMULATE_TALLY_H

#include "ledger/charge.h"
#include "simulate/draw.h"

typedef struct {
	ints_t nodes; /* the model's ids, or NONE */
	double share; /* its CPUs, in nodes */
	const topology_t *topology; /* or NULL */
	const kinds_t *kinds; /* of all nodes */
	char *comment; /* its SystemComment, or NULL */
	time_t most_seconds; /* the partition's limit, or 0 */
} grant_t;

/* One run of a job. */
typedef struct {
	time_t start;
	time_t end; /* unless it is stopped */
	double share;
	charge_t charge;
	ints_t nodes;
	int watts; /* on each, above idle, once it has ramped up */
	int drawn; /* and now */
} stint_t;

typedef struct tally tally_t;

/* It lives in the arena, and writes to the result. */
tally_t *tally_create(arena_t *arena, const scenario_t *scenario,
		      result_t *result);

/* What the job asks of the layered resources, with their defaults. */
request_t tally_request(const model_t *model, const past_job_t *job);

/* Takes over the grant's nodes. Every stint must be stopped, which frees them.
 */
stint_t tally_start(tally_t *tally, const past_job_t *job, const grant_t *grant,
		    time_t now);
void tally_stop(tally_t *tally, stint_t *stint, time_t now);

/* Has the job draw what it does at that time. Returns when that next changes,
 * or 0. */
time_t tally_ramp(tally_t *tally, stint_t *stint, time_t now);

/* Or NULL. */
draw_t *tally_draw(const tally_t *tally);

/* Notes the use from now on, for the curves. */
void tally_sample(tally_t *tally, time_t now);

void tally_finish(tally_t *tally, time_t now);

#endif
