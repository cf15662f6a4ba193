/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * When each node could have what a job needs of it, by the running jobs'
 * limits. Callers hold site_lock() and Slurm's job and node read locks.
 */
#ifndef STRATA_CONS_TRES_FREE_TIMES_H
#define STRATA_CONS_TRES_FREE_TIMES_H
#include "compat/stock.h"

/* The time of a node that is too small even when it is idle. */
#define NEVER_FREE INT64_MAX

/* What the running jobs have of each node, the last to end first. */
typedef struct {
	const struct holding *at;
	int count;
} holdings_t;

typedef struct {
	const time_t *free_at; /* by node index; 0 is now. NULL: not known */
	bool is_exact; /* the job can have a node just then */
	holdings_t holdings; /* unless it is exact */
} foresight_t;

/* Jobs that leave before their ends. */
typedef struct {
	arena_t *arena;
	struct departure *at;
	int count;
	bool others_stay; /* for ever, and not just until their ends */
} departures_t;

/* Adds the job with all its components; a time of 0 is now. */
void departures_add(departures_t *early, job_record_t *job, time_t when);

/*
 * With whole, each time is when the node's last job ends. Otherwise CPUs,
 * memory and GPUs are only counted, so it is a lower bound, and only where no
 * core is shared. It lasts until the next call of this or of
 * free_times_after().
 */
foresight_t free_times_for(const job_test_args_t *call, bool whole);

/* Such lower bounds if those jobs leave early, in their arena. */
foresight_t free_times_after(const job_test_args_t *call, departures_t *early);

/*
 * The times after start, and up to end unless that is 0, at which holdings end.
 * Returns their number; the caller xfrees them.
 */
int free_times_ends(const holdings_t *holdings, time_t start, time_t end,
		    time_t **ends);

/* By node index, the most CPUs that the job could use then. The caller xfrees
 * it. */
uint32_t *free_times_cpus(const holdings_t *holdings, const job_record_t *job,
			  time_t when);

typedef enum {
	NONE_LEAVE,
	ALL_LEAVE,
	SOME_LEAVE, /* or it is not known */
} leaving_t;

/* By node index, a leaving_t: which of its jobs are gone by then. If the
 * foresight is exact, only for the nodes that are free by then. The caller
 * xfrees it. */
uint8_t *free_times_leaving(const foresight_t *foresight, time_t when);

/* A job has started, ended or changed, or the nodes have. */
void free_times_forget(void);

#endif
