/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The times that a layer around all of a job's candidates rules out, such as a
 * site's cap, whatever nodes the job gets. Private to sched/.
 */
#ifndef STRATA_SCHED_BARS_H
#define STRATA_SCHED_BARS_H
#include "ledger/starts.h"
#include "sched/pick.h"

typedef struct {
	full_spans_t *at; /* for each such layer */
	int count;
} bars_t;

/* From view->start on. They are in the arena. */
bars_t bars_find(arena_t *arena, pick_t *pick, const viewpoint_t *view);

/* No start from that one on, and before the result, is possible. */
time_t bars_first_clear(const bars_t *bars, time_t start);

#endif
