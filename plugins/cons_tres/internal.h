/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CONS_TRES_INTERNAL_H
#define STRATA_CONS_TRES_INTERNAL_H

#include "cons_tres/nodes/nodes.h"

/*
 * size_list.c: A job with a list of sizes, as from -N4-64:4. cons_tres would
 * examine every node again for each. Callers hold site_lock(), and have handed
 * the context over.
 */

/* query_test() for the largest size that can start first. The job must not have
 * the list. */
int size_list_test(const job_test_args_t *call, handover_t *context,
		   bitstr_t *sizes);

#endif
