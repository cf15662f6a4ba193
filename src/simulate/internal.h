/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_SIMULATE_INTERNAL_H
#define STRATA_SIMULATE_INTERNAL_H

#include "simulate/clock.h"
#include "simulate/controller/controller.h"
#include "throttle/throttle.h"

/*
 * draw.c: What the nodes of a replay really draw, by the jobs' recorded energy,
 * and how that stands against the counts. Nothing here fails.
 */

typedef struct draw draw_t;

/* In the arena; writes to the result. */
draw_t *draw_create(arena_t *arena, const scenario_t *scenario,
		    result_t *result);

/*
 * Adds so much, which may be negative, above idle on each of the nodes. So many
 * of them are in the power model's layers.
 */
void draw_add(draw_t *draw, const ints_t *nodes, int metered, int watts);

/*
 * What a job draws on each of its nodes, above idle. The charge is at its whole
 * rate.
 */
int draw_of_job(const draw_t *draw, const past_job_t *job, const grant_t *grant,
		const charge_t *charge);

/* In all. The node may be NONE. */
uint32_t draw_of_node(const draw_t *draw, int node);
int64_t draw_total(const draw_t *draw);

/* The nodes have drawn as they do now from one time until the other. */
void draw_pass(draw_t *draw, time_t from, time_t until);

/* Sets the curve of the cap, over a run of that length. */
void draw_finish(draw_t *draw, time_t span);

/* gres_filter.c: A gres.conf that suits the controller alone. */

typedef struct {
	const char *nodes;
	const char *gres;
} node_gres_t;

/*
 * Lines for what the site's own do not describe, in the arena. Those have
 * files for the GPUs of the described nodes.
 */
const char *gres_filter_fill(arena_t *arena, const node_gres_t *lines,
			     int count, const names_t *described);

/*
 * tally.c: A replay's figures. It prices every job itself, so a run without
 * Strata shows what would have been drawn. Times count from the history's
 * epoch, and so do the figures.
 */

/* One run of a job. */
typedef struct {
	time_t start;
	time_t end; /* unless it is stopped, or its speed changes */
	double share;
	charge_t charge;
	ints_t nodes;
	int metered; /* of those */
	int watts; /* on each, above idle, once it has ramped up */
	int drawn; /* and now */

	/* Seconds at full speed. */
	time_t work;
	double done; /* by the time since */
	time_t since;
	double speed;

	/* Under enforce. */
	int full; /* its whole rate, on each node */
	int allowed; /* of that, what its share leaves */
	int minimum;
	share_cost_t cost; /* on all its nodes, if it is throttled */
} run_span_t;

typedef struct tally tally_t;

/* It lives in the arena, and writes to the result. */
tally_t *tally_create(arena_t *arena, const scenario_t *scenario,
		      result_t *result);

/* Takes over the grant's nodes. Each span must be stopped, to free them. */
run_span_t tally_start(tally_t *tally, const past_job_t *job,
		       const grant_t *grant, time_t now);
void tally_stop(tally_t *tally, run_span_t *span, time_t now);

/* The work that it has done by then, at full speed. */
double tally_node_hours(const run_span_t *span, time_t now);

/* A throttled job runs and draws at that share from now on. */
void tally_set_share(tally_t *tally, run_span_t *span, int share, time_t now);

/* Sets the job's draw for that time. Returns when it next changes, or 0. */
time_t tally_ramp(tally_t *tally, run_span_t *span, time_t now);

draw_t *tally_draw(const tally_t *tally);

/* Notes the use from now on, for the curves. */
void tally_sample(tally_t *tally, time_t now);

void tally_finish(tally_t *tally, time_t now);

/* folder.c: A replay's private folder, with all its daemons' files. */

typedef struct {
	arena_t *arena;
	char *path; /* NULL until it exists; only its owner may enter */
	replay_clock_t *clock;
} folder_t;

/*
 * Makes the folder, with a key and a configuration for so many jobs. Returns
 * false with errno set. Either way, the caller removes it.
 */
bool folder_create(folder_t *folder, const config_filter_t *allowed,
		   const scenario_t *scenario);
void folder_remove(folder_t *folder);

/* The path of a file in it, in the arena. */
char *folder_file(const folder_t *folder, const char *name);

/* recount.c: The figures of the jobs as they really ran. */

/* Returns the time at which it ended. */
time_t recount(controller_t *controller, const scenario_t *scenario,
	       tally_t *tally, result_t *result);

/* replay.c: Steps a private slurmctld through a history. */

/*
 * Leaves the result complete, or with a fault. SLURM_CONF names the controller.
 * It starts libslurm, so it runs once, in a process of its own.
 */
void replay(const scenario_t *scenario, replay_clock_t *clock,
	    result_t *result);

#endif
