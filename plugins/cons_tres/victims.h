/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Nodes by preemption. cons_tres examines every node again after each victim,
 * which takes seconds on a large cluster. Callers hold site_lock(), and have
 * handed the context over.
 */
#ifndef STRATA_CONS_TRES_VICTIMS_H
#define STRATA_CONS_TRES_VICTIMS_H
#include "compat/stock.h"
#include "cons_tres/handover.h"

/* Whether the call has so many jobs to preempt, and is one that this can serve.
 */
bool victims_are_many(const job_test_args_t *call);

/* stock_test() for a start now, of a job that does not fit without preemption.
 */
int victims_test(const job_test_args_t *call, pick_context_t *context);

#endif
