/* SPDX-License-Identifier: GPL-2.0-or-later */
/* When enough whole nodes are free, for pickers that know each node's time. */
#ifndef STRATA_SCHED_EARLIEST_H
#define STRATA_SCHED_EARLIEST_H

#include "place/place.h"
#include "util/sort.h"

/* The candidates that are free by that time; the search destroys them. */
typedef candidates_t *(*free_by_fn)(const void *context, time_t when);

/*
 * Each entry has a time as its key, and the number of nodes that come free then
 * as its item; the entries are overwritten. Returns the first of those times at
 * which the job can be placed, or 0.
 */
time_t earliest_start(entry_t *entries, int count, const shape_t *shape,
		      const int64_t *room, free_by_fn free_by,
		      const void *context);

/* The first time from start on at which so many of the nodes are free; or 0 if
 * it is after end, unless that is 0. */
time_t earliest_by_count(const time_t *free_at, const ints_t *indexes,
			 int nodes, time_t start, time_t end);

#endif
