/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A future start that cons_tres must find itself, as that of a job that shares
 * nodes. It sees only the nodes that could be free in time. Callers hold
 * site_lock(), and have handed the context over.
 */
#ifndef STRATA_CONS_TRES_NARROW_H
#define STRATA_CONS_TRES_NARROW_H
#include "compat/stock.h"
#include "cons_tres/handover.h"

/* stock_test() for a will-run call with a window, and a context with foresight.
 */
int narrow_test(const job_test_args_t *call, pick_context_t *context);

/* The foresight if all that the job may preempt had ended; in the arena. */
foresight_t narrow_foresee_preempting(const job_test_args_t *call,
				      arena_t *arena);

/* narrow_test() with that foresight, which also lists the victims. */
int narrow_test_preempting(const job_test_args_t *call,
			   pick_context_t *context);

#endif
