/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_WORKLOAD_WORKLOAD_H
#define STRATA_WORKLOAD_WORKLOAD_H

#include "config/config.h"

/* history.c: The jobs that a cluster has run, as far as a replay needs them. */

/* A limit that stands for the partition's. */
#define NO_LIMIT 0

typedef struct {
	int line;
	time_t submit; /* seconds after the first job's */
	time_t run; /* at least 1, and within the limit */
	int minutes; /* its limit */
	int nodes;
	int cpus; /* over all its nodes; 0 if it has them whole */
	int64_t megabytes; /* the same; 0 if unknown */
	int gpus; /* the same */
	int segment;
	int watts; /* the mean on each node, idle included; 0 if unknown */
	const char *gpu_type; /* these may be NULL */
	const char *partition;
	const char *licences;
} past_job_t;

typedef enum {
	SKIP_STEP,
	SKIP_NEVER_RAN,
	SKIP_NOT_ENDED,
	SKIP_PIECE,
	SKIP_UNKNOWN,
	SKIP_HEADER,
	SKIP_REASONS,
} skip_reason_t;

typedef struct {
	arena_t *arena; /* has all of it */
	time_t origin; /* the first job's submission, in local time */
	past_job_t *jobs; /* by submission */
	int count;
	int skipped[SKIP_REASONS]; /* lines */
	int first_skipped[SKIP_REASONS];
	int with_energy; /* jobs that have watts */
	int overran; /* jobs whose run was cut to their limit */
	int components; /* of heterogeneous jobs, each taken as a job */
} history_t;

/* For the readers. Adding cuts the run to the limit. */
void history_add(history_t *history, const past_job_t *job);
void history_skip(history_t *history, skip_reason_t reason, int line);

/* Such as "job steps". */
const char *history_skip_name(skip_reason_t reason);

/* read.c: Reads the output of sacct, or the Standard Workload Format. */

/*
 * The name is for messages. Returns a history of at least one job, in the
 * arena, or NULL after adding an error to diags, which must have none yet.
 */
history_t *history_read(arena_t *arena, FILE *file, const char *name,
			diags_t *diags);

/* values.c: Slurm's times and amounts. Each returns false for other text. */

/* Seconds since 1970, or local time; Unknown and None are 0. */
bool value_time(const char *text, int64_t *seconds);

/* A time limit's forms, such as 1-12:00:00, 30:00 and 90, which is minutes. */
bool value_duration(const char *text, int64_t *seconds);

/* The same, or a number with s, m, h or d. */
bool value_period(const char *text, int64_t *seconds);

/* A number, perhaps with a fraction and K, M, G or T, powers of 1024. */
bool value_count(const char *text, int64_t *count);

#endif
