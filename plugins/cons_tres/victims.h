/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Nodes by preemption, for a job of whole nodes. cons_tres tries the job again
 * after each victim, which takes seconds where there are thousands. Callers
 * hold site_lock(), and have handed the context over.
 */
#ifndef STRATA_CONS_TRES_VICTIMS_H
#define STRATA_CONS_TRES_VICTIMS_H
#include "compat/stock.h"
#include "cons_tres/handover.h"

/* Whether the call has so many jobs to preempt, and is one that this can serve.
 */
bool victims_are_many(const job_test_args_t *call);

/*
 * For a job that does not fit without preemption. Returns true with the answer
 * in *rc, as cons_tres would leave it; or false if cons_tres must search.
 */
bool victims_test(const job_test_args_t *call, pick_context_t *context,
		  int *rc);

#endif
