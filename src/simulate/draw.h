/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the nodes of a replay really draw, by the jobs' recorded energy, and how
 * that stands against the counts. Nothing here fails.
 */
#ifndef STRATA_SIMULATE_DRAW_H
#define STRATA_SIMULATE_DRAW_H

#include "simulate/result.h"

typedef struct draw draw_t;

/* It lives in the arena, and writes to the result. NULL if no resource is in
 * watts. */
draw_t *draw_create(arena_t *arena, const scenario_t *scenario,
		    result_t *result);

/* Adds so much, which may be negative, above idle on each of the nodes. */
void draw_add(draw_t *draw, const ints_t *nodes, int watts);

/* What a job draws above idle on each of its nodes, of which it has that share.
 */
int draw_of_job(const draw_t *draw, const past_job_t *job, const ints_t *nodes,
		double share, const charge_t *charge);

/* In all. The node may be NONE. */
uint32_t draw_of_node(const draw_t *draw, int node);

/* The nodes have drawn as they do now from one time until the other. */
void draw_pass(draw_t *draw, time_t from, time_t until);

#endif
