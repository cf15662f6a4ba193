/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The times at which it is worth trying to start a job. */
#ifndef STRATA_LEDGER_STARTS_H
#define STRATA_LEDGER_STARTS_H

#include "ledger/viewpoint.h"

/*
 * view->start, and each later time at which a claim on the request's resources
 * ends, or with every_plan any plan; ascending and distinct. Returns their
 * number; the caller xfrees them.
 */
int starts_list(const ledger_t *ledger, const viewpoint_t *view,
		const request_t *request, bool every_plan, time_t **times);

/*
 * Sets barred for those of the times from which jobs and plans leave one layer
 * less than the amount, at some moment of a span as long as the view's. This
 * costs less than room_over() does for a single time.
 */
void starts_bar(const ledger_t *ledger, const viewpoint_t *view, debit_t need,
		const time_t *times, int count, bool *barred);

#endif
