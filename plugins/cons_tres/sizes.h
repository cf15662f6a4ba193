/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A job with a list of sizes, as from -N4-64:4. cons_tres would examine every
 * node again for each. Callers hold site_lock(), and have handed the context
 * over.
 */
#ifndef STRATA_CONS_TRES_SIZES_H
#define STRATA_CONS_TRES_SIZES_H

#include "compat/stock.h"
#include "cons_tres/handover.h"

/* ask_test() for the largest size that can start first. The job must not have
 * the list. */
int sizes_test(const job_test_args_t *call, pick_context_t *context,
	       bitstr_t *sizes);

#endif
