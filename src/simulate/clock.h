/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a replay shares with the library that it preloads into slurmctld. */
#ifndef STRATA_SIMULATE_CLOCK_H
#define STRATA_SIMULATE_CLOCK_H
#include <semaphore.h>
#include <stdatomic.h>
#include <stdint.h>

/* Names the file that both map. */
#define CLOCK_VARIABLE "STRATA_CLOCK"

/* Only that library gives the host this name, so slurmctld needs it to run. */
#define REPLAY_HOST "strata-replay"

/* A midnight in 2001, and 24 years from it: far from the real time. */
#define CLOCK_START 999993600
#define LAST_STEP ((time_t) 24 * 365 * 86400)

typedef struct {
	_Atomic int64_t now; /* what time() returns */
	sem_t resting; /* backfill posts it before its first cycle and after
			  each */
	sem_t go; /* and waits for this */
	int64_t cpu_nanoseconds; /* of its thread, when it last came to rest */
} replay_clock_t;

#endif
