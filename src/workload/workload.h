/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_WORKLOAD_WORKLOAD_H
#define STRATA_WORKLOAD_WORKLOAD_H

#include "config/config.h"

/* history.c: The jobs that a cluster has run, as far as a replay needs them. */

/* A limit that stands for the partition's. */
#define NO_LIMIT 0

#define NO_START INT64_MAX

typedef enum {
	EXCLUSIVE_NO,
	EXCLUSIVE_NODE,
	EXCLUSIVE_USER,
	EXCLUSIVE_TOPO,
} exclusive_t;

/* Times count from the history's epoch. What is not recorded is 0 or NULL. */
typedef struct {
	time_t submit; /* or when it became eligible */
	time_t start; /* as recorded, or NO_START */
	time_t run; /* at least 1, and within the limit */
	int64_t megabytes; /* over all its nodes */
	int line;
	int minutes; /* its limit */
	int nodes;
	int cpus; /* over all its nodes; 0 if it has them whole */
	int gpus; /* the same */
	int segment;
	int watts; /* the mean on each node, with idle and any other jobs */
	int billing;
	uint32_t priority;
	uint32_t association;

	/*
	 * The means in use on each of its nodes while it ran, its own included.
	 */
	float cpus_around;
	float gpus_around;

	exclusive_t exclusive;
	bool is_unfinished; /* its run is as far as the history goes */
	bool was_requeued; /* so that its next run is a job of its own */
	const char *id;
	const char *gpu_type; /* if all its GPUs have the same */
	const char *gres; /* such as gpu:h100=4,nic=1, over all its nodes */
	const char *partition;
	const char *licences;
	const char *user;
	const char *account;
	const char *qos;
	const char *constraints;
	const char *reservation;
	const char *node_list;
} past_job_t;

/*
 * One that was running at the epoch comes at its start, and one that was
 * waiting at the epoch.
 */
static inline time_t past_job_arrival(const past_job_t *job)
{
	return job->start <= 0 ? job->start : MAX(job->submit, 0);
}

/* Nodes that were reserved, or down. */
typedef struct {
	time_t start;
	time_t end;
	const char *node_list;
	const char *reservation; /* NULL if they were down */
} outage_t;

typedef enum {
	SKIP_STEP,
	SKIP_NEVER_RAN,
	SKIP_PIECE,
	SKIP_UNKNOWN,
	SKIP_HEADER,
	SKIP_TITLE,
	SKIP_CONTINUATION,
	SKIP_REASONS,
} skip_reason_t;

/* What a history may have, for some job at least. */
typedef enum {
	HAS_STARTS = 1 << 0,
	HAS_ELIGIBLE = 1 << 1,
	HAS_ELAPSED = 1 << 2,
	HAS_CPUS = 1 << 3,
	HAS_PARTITIONS = 1 << 4,
	HAS_USERS = 1 << 5,
	HAS_ASSOCIATIONS = 1 << 6,
	HAS_PRIORITIES = 1 << 7,
	HAS_NODE_LISTS = 1 << 8,
	HAS_MEMORY = 1 << 9,
	HAS_RESERVATIONS = 1 << 10, /* these two from sacctmgr's lists */
	HAS_EVENTS = 1 << 11,
} history_part_t;

/*
 * A history lacks the jobs that ended before it was cut out, so it is whole
 * only from its first end on. The epoch is the last submission or start before
 * that. With no starts it is the first submission.
 */
typedef struct {
	arena_t *arena; /* has all but the jobs */
	time_t epoch; /* in seconds since 1970 */
	time_t origin; /* the same moment in local time */
	time_t earliest; /* submission, which is at most 0 */
	past_job_t *jobs; /* by arrival */
	int count;
	outage_t *outages;
	int outage_count;
	unsigned parts;
	names_t texts; /* of the jobs, each once */
	names_t unused; /* fields and TRES */
	int skipped[SKIP_REASONS]; /* lines */
	int first_skipped[SKIP_REASONS];
	int with_energy; /* jobs that have watts */
	int overran; /* jobs whose run was cut to their limit */
	int components; /* of heterogeneous jobs, each taken as a job */
	int unfinished;
} history_t;

/* Accepts NULL. */
void history_destroy(history_t *history);

/* Such as "job steps". */
const char *history_skip_name(skip_reason_t reason);

/* outages.c: The reservations and the node events that sacctmgr lists. */

/* The part is HAS_RESERVATIONS or HAS_EVENTS. Faults go to diags. */
void history_read_outages(history_t *history, history_part_t part, FILE *file,
			  const char *name, diags_t *diags);

/* read.c: Reads sacct's table or JSON, or the Standard Workload Format. */

/*
 * The name is for messages. Returns a history of at least one job, or NULL
 * after adding an error to diags, which must have none yet. The arena must
 * outlive it.
 */
history_t *history_read(arena_t *arena, FILE *file, const char *name,
			diags_t *diags);

/* regression.c: Rates from recorded power, by weighted least squares. */

typedef enum {
	TERM_FIXED,
	TERM_CPU,
	TERM_GPU,
	RATE_TERMS,
} rate_term_t;

/* One job's nodes. */
typedef struct {
	double use[RATE_TERMS]; /* 1, and the CPUs and GPUs in use on each */
	double watts;
	double weight;
} power_sample_t;

typedef struct {
	double rates[RATE_TERMS]; /* 0 for one that the samples cannot show */
	double errors[RATE_TERMS]; /* standard errors */
} rate_fit_t;

/*
 * There is at least one sample. A term stays only if every term is then above
 * twice its standard error, and the others take up its watts.
 */
rate_fit_t regression_fit(const power_sample_t *samples, int count);

/* values.c: Slurm's times and amounts. Each returns false for other text. */

/*
 * Seconds since 1970, or a date, in local time if it has no zone. Unknown and
 * None are 0.
 */
bool value_time(const char *text, int64_t *seconds);

/* A time limit's forms, such as 1-12:00:00, 30:00 and 90, which is minutes. */
bool value_duration(const char *text, int64_t *seconds);

/* The same, or a number with s, m, h or d. */
bool value_period(const char *text, int64_t *seconds);

/*
 * A whole number, or a number with K, M, G or T, which are powers of the base.
 */
bool value_count(const char *text, int base, int64_t *count);

#endif
