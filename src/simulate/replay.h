/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Steps a private slurmctld through a history. */
#ifndef STRATA_SIMULATE_REPLAY_H
#define STRATA_SIMULATE_REPLAY_H
#include "simulate/clock.h"
#include "simulate/result.h"

/*
 * Leaves the result complete, or with a fault. SLURM_CONF names the controller.
 * It starts libslurm, so it runs once, in a process of its own.
 */
void replay(const scenario_t *scenario, replay_clock_t *clock,
	    result_t *result);

#endif
