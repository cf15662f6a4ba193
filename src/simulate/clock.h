/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a replay shares with the library that it preloads into slurmctld. */
#ifndef STRATA_SIMULATE_CLOCK_H
#define STRATA_SIMULATE_CLOCK_H
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Names the file that both map. */
#define CLOCK_VARIABLE "STRATA_CLOCK"

/* Only that library gives the host this name, so slurmctld needs it to run. */
#define REPLAY_HOST "strata-replay"

/* A midnight in 2001, and 24 years from it: far from the real time. */
#define CLOCK_START 999993600
#define LAST_STEP ((time_t) 24 * 365 * 86400)

/* As many as Slurm can have. */
#define MOST_REPLAY_NODES (1 << 17)

/* A thread of the controller's that takes one turn at a time. */
typedef struct {
	sem_t resting; /* it posts this before its first turn and after each */
	sem_t go; /* and waits for this */
	int64_t cpu_nanoseconds; /* when it last came to rest */
	bool has_changed_jobs; /* in that step, so that backfill would run */
} stepped_thread_t;

typedef struct {
	_Atomic int64_t now; /* what time() returns */
	stepped_thread_t backfill;
	stepped_thread_t poll; /* Strata's own */
	stepped_thread_t decay; /* of priority/multifactor */
	bool steps_poll; /* otherwise that runs freely */
	bool steps_decay; /* otherwise there is none */
	uint32_t watts[MOST_REPLAY_NODES]; /* by index, for Slurm's next turn */
} replay_clock_t;

/*
 * Users get ids by their names, with FNV-1a, so that this host need not know
 * them.
 */
static inline uint32_t replay_uid(const char *name)
{
	uint32_t hash = 2166136261U;

	if (!strcmp(name, "root"))
		return 0;
	while (*name)
		hash = (hash ^ (unsigned char) *name++) * 16777619U;
	return 1U << 30 | hash >> 2;
}

#endif
