/* SPDX-License-Identifier: GPL-2.0-or-later */
/* When a job can start, with nodes and layers both in view. Private. */
#ifndef STRATA_SCHED_FORECAST_H
#define STRATA_SCHED_FORECAST_H

#include "sched/pick.h"

typedef struct {
	time_t start; /* the earliest that is wanted, or 0 */
	time_t end; /* the latest, or 0 */
	bool avoid_plans; /* the picker's candidates include planned nodes */
} window_t;

/*
 * Returns whether it found a start; the pick then has its time, nodes and room.
 * It is the earliest, unless it sets *cut_short: after some tries the search
 * takes ever larger steps, and with no budget left goes to the last time.
 */
bool forecast_start(pick_t *pick, const window_t *window, bool *cut_short);

#endif
