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

/*
 * saved_state.c: Copies of a controller's files on accounts, QOS and past
 * usage.
 */

#define STATE_FILES 5

extern const char *const state_file_names[STATE_FILES];

typedef struct {
	const char *cluster;
	const char
		*tres; /* that it accounts for; only slurmdbd could add one */
	snapshot_t files[STATE_FILES];
	time_t decayed_at; /* when priorities were last worked out, or 0 */
} saved_state_t;

/*
 * Reads them from the folder, and takes the history's own jobs off the usage. A
 * half-life of 0 is no decay. It is in the arena; NULL after an error.
 */
saved_state_t *saved_state_read(arena_t *arena, const char *folder,
				const history_t *history, time_t half_life,
				diags_t *diags);

/* result.c: What a replay is given, and what comes of it, in seconds. */

/* Jobs of 1 node, 2 to 7, 8 to 31, and so on; the last class has no end. */
#define SIZE_CLASSES 7

/* Of a curve over time. */
#define POINTS 300

typedef struct {
	const char *name;
	const history_t *history;
	const model_t *model; /* with its topologies indexed */

	/* That, or another run's; NULL if none has watts. */
	const model_t *power_model;
	const saved_state_t *state; /* or NULL */
	time_t priority_period; /* 0 unless priorities change with time */
	bool has_whole_nodes; /* as under select/linear */
	bool stock;

	/* Each job starts when it really did; it is stock too. */
	bool is_recorded;
	bool is_tight; /* it has strata_tight */
	time_t step;
	time_t until; /* or 0 */
	time_t ramp; /* for so long at first, a job draws less */
	const speed_curve_t *curve;

	/* The epoch, by the controller's clock, which is in UTC. */
	time_t first_step;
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

/* The resource that is in watts, or NONE. The model may be NULL. */
int resource_in_watts(const model_t *model);

/*
 * Watts are with base and idle, in the power model's outermost layers together.
 */
typedef struct {
	int resource; /* or NONE, if the run's own model has no watts */
	int64_t peak;
	int64_t count; /* of those layers */
	double joules;
	time_t seconds_over; /* in which a layer passed its count or limit */
	int64_t most_over;
	int unrecorded; /* starts of jobs with no energy */
	int guessed; /* of jobs on part of a node, with unknown neighbours */
	double recorded_joules; /* of the jobs that have energy */
	double priced_joules; /* of the same, at their idle and whole price */
	double curve[POINTS]; /* the peak within each point */

	/* The count, as limits lower it; 0 if there is none. */
	double cap[POINTS];
	bool is_limited[POINTS]; /* in any layer */
} draw_result_t;

/* What a job is submitted without, if Slurm refuses it as it was recorded. */
typedef enum {
	DROP_RESERVATION,
	DROP_CONSTRAINTS,
	DROP_QOS,
	DROP_ACCOUNT,
	DROP_GRES,
	DROP_MEMORY,
	DROP_CPUS,
	DROPS,
} drop_t;

/* Such as "constraints". */
const char *drop_name(drop_t drop);

typedef struct {
	int jobs;
	int first; /* its line */
} job_count_t;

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
	job_count_t dropped[DROPS];
	job_count_t beyond_limits; /* of their partitions, and let through */
	int unplaced; /* recorded jobs whose own nodes are not known */
	int outages_lost; /* that name no known node, or that Slurm refused */
	int moved; /* jobs whose partition is unknown */
	int unlicensed; /* jobs with a licence that is unknown */

	time_t span;
	double utilisation;
	double node_hours; /* of the finished jobs, at full speed */
	double node_hours_running; /* the same, done by those that still run */

	/* Of the finished jobs: time taken over time at full speed. */
	double mean_slowdown;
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

size_t result_size(const scenario_t *scenario);

/*
 * By the history's jobs, to the first start; NONE for one that had none. They
 * follow the resources.
 */
time_t *result_waits(const result_t *result, const scenario_t *scenario);

/*
 * Fills in a summary for each group. groups is by job, and NULL puts all in
 * one.
 */
void result_group_waits(const result_t *result, const scenario_t *scenario,
			const int *groups, int count, waits_t *summaries);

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
	bool is_linear;
	time_t priority_period; /* 0 unless priority/multifactor is replayed */
	time_t half_life; /* of usage */
} config_filter_t;

/* What a replay knows, and so which settings it can follow. */
typedef struct {
	bool users;
	bool accounting;
} replay_knows_t;

/* Reads slurm.conf and the files in its folder. Faults go to diags. */
config_filter_t *config_filter_read(arena_t *arena, const char *slurm_conf,
				    const char *folder, replay_knows_t knows,
				    diags_t *diags);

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
