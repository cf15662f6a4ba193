/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The times at which it is worth trying to start a job. */
#ifndef STRATA_LEDGER_STARTS_H
#define STRATA_LEDGER_STARTS_H
#include "ledger/viewpoint.h"

/*
 * view->start, and each later time up to last at which a claim on the request's
 * resources ends, or with every_plan any plan; ascending and distinct. Returns
 * their number. The times are in the arena.
 */
int starts_list(arena_t *arena, const ledger_t *ledger, const viewpoint_t *view,
		time_t last, const request_t *request, bool every_plan,
		time_t **times);

/* The spans in which a layer is too full, in order. */
typedef struct {
	struct full_span {
		time_t start;
		time_t end;
	} *at;
	int count;
	time_t length; /* of the job */
} full_spans_t;

/*
 * Those from view->start on in which jobs and plans leave the layer less than
 * the amount, in the arena. This costs less than one room_over().
 */
full_spans_t starts_full_spans(arena_t *arena, const ledger_t *ledger,
			       const viewpoint_t *view, debit_t need);

/* The first start from that one on at which the job meets none of them. */
time_t starts_first_clear(const full_spans_t *spans, time_t start);

#endif
