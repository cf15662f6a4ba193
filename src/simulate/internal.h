/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_SIMULATE_INTERNAL_H
#define STRATA_SIMULATE_INTERNAL_H

#include "simulate/clock.h"
#include "simulate/simulate.h"
#include "throttle/throttle.h"

/*
 * draw.c: What the nodes of a replay really draw, by the jobs' recorded energy,
 * and how that stands against the counts. Nothing here fails.
 */

typedef struct draw draw_t;

/* In the arena; writes to the result. NULL if no resource is in watts. */
draw_t *draw_create(arena_t *arena, const scenario_t *scenario,
		    result_t *result);

/* Adds so much, which may be negative, above idle on each of the nodes. */
void draw_add(draw_t *draw, const ints_t *nodes, int watts);

/* What a job with that share of its nodes draws on each, above idle. */
int draw_of_job(const draw_t *draw, const past_job_t *job, const ints_t *nodes,
		double share, const charge_t *charge);

/* In all. The node may be NONE. */
uint32_t draw_of_node(const draw_t *draw, int node);

/* The nodes have drawn as they do now from one time until the other. */
void draw_pass(draw_t *draw, time_t from, time_t until);

/*
 * tally.c: A replay's figures. It prices every job itself, so a run without
 * Strata shows what would have been drawn. Times count from the first
 * submission.
 */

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
	time_t end; /* unless it is stopped, or its speed changes */
	double share;
	charge_t charge;
	ints_t nodes;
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

/* What the job asks of the layered resources, with their defaults. */
request_t tally_request(const model_t *model, const past_job_t *job);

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

/* Or NULL. */
draw_t *tally_draw(const tally_t *tally);

/* Notes the use from now on, for the curves. */
void tally_sample(tally_t *tally, time_t now);

void tally_finish(tally_t *tally, time_t now);

/* controller.c: A replay's calls to slurmctld. A failure sets the fault. */

typedef struct controller controller_t;

/* Reads its nodes, partitions and licences. NULL on failure. */
controller_t *controller_open(arena_t *arena, const scenario_t *scenario,
			      result_t *result);

/* Sets the job's id, or 0 if it is rejected, which the result then counts. */
bool controller_submit(controller_t *controller, const past_job_t *job,
		       uint32_t *id);

/* What a job was given; the caller xfrees the nodes and the comment. */
bool controller_grant(controller_t *controller, uint32_t id, grant_t *grant);

/* Calls each for every job, with its SystemComment or NULL. */
bool controller_comments(controller_t *controller,
			 void (*each)(void *context, uint32_t id,
				      const char *comment),
			 void *context);

/* Each needs a number of its own. */
bool controller_limit(controller_t *controller, const limit_t *limit,
		      int number);

/* Fills in what each node draws, by Slurm's index. */
void controller_list_watts(const controller_t *controller, const draw_t *draw,
			   uint32_t *watts, uint32_t most);

bool controller_end(controller_t *controller, uint32_t id);

typedef enum {
	STATE_GONE,
	STATE_PENDING,
	STATE_RUNNING
} run_state_t;

/* Calls each for every job that the controller still has. */
bool controller_states(controller_t *controller,
		       void (*each)(void *context, uint32_t id,
				    run_state_t state),
		       void *context);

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

/* replay.c: Steps a private slurmctld through a history. */

/*
 * Leaves the result complete, or with a fault. SLURM_CONF names the controller.
 * It starts libslurm, so it runs once, in a process of its own.
 */
void replay(const scenario_t *scenario, replay_clock_t *clock,
	    result_t *result);

#endif
