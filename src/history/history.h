/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The jobs that a cluster has run, as far as a replay needs them. */
#ifndef STRATA_HISTORY_HISTORY_H
#define STRATA_HISTORY_HISTORY_H
#include "config/diag.h"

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

#endif
