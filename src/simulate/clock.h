/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a replay shares with the library that it preloads into slurmctld. */
#ifndef STRATA_SIMULATE_CLOCK_H
#define STRATA_SIMULATE_CLOCK_H
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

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
} stepped_thread_t;

typedef struct {
	_Atomic int64_t now; /* what time() returns */
	stepped_thread_t backfill;
	stepped_thread_t poll; /* Strata's own */
	bool steps_poll; /* otherwise that runs freely */
	uint32_t watts[MOST_REPLAY_NODES]; /* by index, for Slurm's next turn */
} replay_clock_t;

#endif
