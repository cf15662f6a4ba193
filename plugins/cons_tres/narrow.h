/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A future start that cons_tres finds itself, but only among the nodes that
 * could be free in time. Callers hold site_lock().
 */
#ifndef STRATA_CONS_TRES_NARROW_H
#define STRATA_CONS_TRES_NARROW_H
#include "compat/stock.h"

/*
 * stock_test() for a will-run call with a window, which opens at start. free_at
 * has a lower bound for each node.
 */
int narrow_test(const job_test_args_t *call, const time_t *free_at,
		time_t start);

#endif
