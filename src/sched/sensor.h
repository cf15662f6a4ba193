/* SPDX-License-Identifier: GPL-2.0-or-later */
/* When a node's sensor has a new sample, and how often it has one. */
#ifndef STRATA_SCHED_SENSOR_H
#define STRATA_SCHED_SENSOR_H

#include "util/base.h"

typedef struct {
	time_t poll_time; /* by the node's clock, so only differences count */
	uint32_t watts;
	time_t seen; /* when that sample first came */
	time_t gaps[3]; /* between the last samples, the latest first; or 0 */
} sensor_t;

/* Takes what Slurm has of the node. Returns whether it is a new sample. */
bool sensor_take(sensor_t *sensor, uint32_t watts, time_t poll_time,
		 time_t now);

/* Its own period, or that of Slurm's polls if that is longer. */
time_t sensor_period(const sensor_t *sensor, time_t poll_period);

/* Whether its sample is too old to count. */
bool sensor_is_stale(const sensor_t *sensor, time_t poll_period, time_t now);

#endif
