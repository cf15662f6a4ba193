/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The room in each layer over a span of time, as one job sees it. */
#ifndef STRATA_LEDGER_ROOM_H
#define STRATA_LEDGER_ROOM_H

#include "ledger/ledger.h"

typedef struct {
	time_t now; /* every held claim counts at this time, even if overdue */
	time_t start; /* not before now */
	time_t end;

	uint32_t owner; /* whose own plan does not bind */
	uint64_t rank; /* plans bind if theirs is higher, or equal and older */
	uint32_t team; /* plans of the same team bind at all times */
	uint32_t pool; /* a reservation that the job may use */
	const ints_t *freed; /* held claims to leave out, as a set of owners */
} viewpoint_t;

/* Fills room, by layer, with the least during the span; it may be negative. */
void room_over(const ledger_t *ledger, const viewpoint_t *view, int64_t *room);

/* The room of an empty cluster. */
void room_when_empty(const model_t *model, int64_t *room);

/*
 * The times after view->start at which a claim on the request's resources
 * ends, ascending and distinct. Returns their number; the caller xfrees them.
 */
int room_release_times(const ledger_t *ledger, const viewpoint_t *view,
		       const request_t *request, time_t **times);

#endif
