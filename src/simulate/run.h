/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One replay, from the start of its private daemons to their end. */
#ifndef STRATA_SIMULATE_RUN_H
#define STRATA_SIMULATE_RUN_H
#include "simulate/allowed.h"
#include "simulate/result.h"

/* Called a few times a second, with the jobs that have been dealt with. */
typedef void (*progress_fn)(const scenario_t *scenario, int done);

/*
 * Returns the result, in the arena; its fault is set if the run failed. No
 * process or file is left, even after a signal, which is then raised again.
 */
result_t *simulate_run(arena_t *arena, const scenario_t *scenario,
		       const allowed_t *allowed, progress_fn progress);

#endif
