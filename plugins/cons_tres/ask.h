/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Puts a question to cons_tres by the cheapest search that can answer it.
 * Callers hold site_lock(), and have handed the context over.
 */
#ifndef STRATA_CONS_TRES_ASK_H
#define STRATA_CONS_TRES_ASK_H

#include "compat/stock.h"
#include "cons_tres/handover.h"

/* stock_test(), by another way if there is one. */
int ask_test(const job_test_args_t *call, pick_context_t *context);

/* The same for a will-run call, of this moment alone and with nobody preempted.
 */
int ask_this_moment(const job_test_args_t *call, pick_context_t *context);

/* The picks so far that the sampled search answered, and the full one. */
typedef struct {
	uint64_t sampled;
	uint64_t full;
} pick_counts_t;

pick_counts_t cons_tres_pick_counts(void);

#endif
