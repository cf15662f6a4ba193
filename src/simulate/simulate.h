/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_SIMULATE_SIMULATE_H
#define STRATA_SIMULATE_SIMULATE_H

#include "ledger/ledger.h"
#include "workload/workload.h"

/* speed.c: How fast a job runs at a share of its rate. */

typedef struct {
	const char *name; /* for the report */
	double speeds[101]; /* by share, as a part of full speed */
} speed_curve_t;

/*
 * Reads sweep, linear, or points such as 40%:70%,60%:85%. NULL is sweep.
 * Returns NULL, or what is wrong as static text. The curve may point to the
 * text.
 */
const char *speed_curve_read(const char *text, speed_curve_t *curve);

/* result.c: What a replay is given, and what comes of it, in seconds. */

/* Jobs of 1 node, 2 to 7, 8 to 31, and so on; the last class has no end. */
#define SIZE_CLASSES 7

/* Of a curve over time. */
#define POINTS 300

typedef struct {
	const char *name;
	const history_t *history;
	const model_t *model; /* with its topologies indexed */
	bool stock;
	bool is_tight; /* it has strata_tight */
	time_t step;
	time_t until; /* or 0 */
	time_t ramp; /* for so long at first, a job draws less */
	const speed_curve_t *curve;
	time_t first_step; /* by the controller's clock, which is in UTC */
	limit_t *limits; /* by that clock too */
	int limit_count;
	bool limits_shed; /* any of them */
} scenario_t;

/* Whether jobs are held to shares, and so run longer. */
static inline bool scenario_slows(const scenario_t *scenario)
{
	return !scenario->stock && scenario->model->enforced != NONE;
}

static inline bool scenario_throttles(const scenario_t *scenario)
{
	return !scenario->stock && scenario->model->throttle.plan_at;
}

/* Whether Strata has a meter, a limit or shares to follow, at every step. */
static inline bool scenario_is_polled(const scenario_t *scenario)
{
	return !scenario->stock &&
	       (scenario->model->meter.resource != NONE ||
		scenario_throttles(scenario) || scenario->limit_count);
}

/* Watts are with base and idle. */
typedef struct {
	int resource; /* or NONE */
	int64_t peak; /* in its outermost layers together */
	int64_t count; /* of those */
	time_t seconds_over; /* in which a layer passed its count or limit */
	int64_t most_over;
	int unrecorded; /* starts of jobs with no energy; they draw the price */
} draw_result_t;

typedef struct {
	int jobs; /* that started */
	double mean;
	double p95;
} waits_t;

typedef struct {
	int64_t peak; /* in its outermost layers together */
	int64_t capacity; /* of those */
	int fullest; /* the layer that came nearest to its capacity, or NONE */
	int64_t fullest_peak;
	double curve[POINTS]; /* the peak within each point */
} resource_result_t;

/* It has no pointer, since it passes from one process to another. */
typedef struct {
	char fault[700];
	bool complete;
	_Atomic int done; /* jobs that have been rejected or have ended */

	int nodes;
	int jobs; /* that were submitted */
	int rejected;
	int finished;
	int never_started;
	int preemptions;
	int shed;
	int first_rejected; /* its line */
	char rejection[200]; /* and why */
	int moved; /* jobs whose partition is unknown */
	int unlicensed; /* jobs with a licence that is unknown */

	time_t span;
	double utilisation;
	double node_hours; /* of the finished jobs, at full speed */
	double node_hours_running; /* the same, done by those that still run */
	double mean_slowdown; /* of the finished jobs: time taken over time at
				 full speed */
	double worst_slowdown;
	double node_hours_lost; /* by shed jobs */
	draw_result_t draw;
	waits_t waits;
	waits_t by_size[SIZE_CLASSES];
	double leaves; /* used over needed; 0 with no topology */
	int spanning; /* jobs on several base blocks or leaves of a tree */
	int below_top; /* those of them under a lower switch than the top */
	time_t longest_tight_wait;
	int cycles;
	double scheduler_cpu;
	double curve[POINTS]; /* the share of the nodes in use */
	resource_result_t resources[]; /* as in the model */
} result_t;

size_t result_size(const model_t *model);

/* Sets the fault, unless there is one. */
void result_fail(result_t *result, const char *format, ...) PRINTF(2, 3);

/* The fewest nodes of a job in that class. */
int size_class_least(int class);

/* config_filter.c: The part of a site's configuration that a replay may use. */

/* It names no program, path, port or address. All of it is in one arena. */
typedef struct {
	const char *slurm_conf; /* nodes, partitions and settings */
	const char *scheduler_parameters; /* each after a comma */
	const char *gres_conf;
	const char *topology_conf;
	const char *topology_yaml; /* these two are NULL if there is none */
	const char *resources_yaml;
	const char *own_resources;
	names_t left_out; /* keys of slurm.conf */
} config_filter_t;

/* Reads slurm.conf and the files in its folder. Faults go to diags. */
config_filter_t *config_filter_read(arena_t *arena, const char *slurm_conf,
				    const char *folder, diags_t *diags);

/* run.c: One replay, from the start of its private daemons to their end. */

/* Called a few times a second, with the jobs that have been dealt with. */
typedef void (*progress_fn)(const scenario_t *scenario, int done);

/*
 * Returns the result, in the arena; its fault is set if the run failed. No
 * process or file is left, even after a signal, which is then raised again.
 */
result_t *simulate_run(arena_t *arena, const scenario_t *scenario,
		       const config_filter_t *allowed, progress_fn progress);

#endif
