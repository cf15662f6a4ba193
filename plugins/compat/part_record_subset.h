/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * In each test cons_tres copies its record of the busy cores of every node, and
 * looks at every running job. For a test of a few nodes it gets a record of
 * those alone, with no jobs.
 */
#ifndef STRATA_COMPAT_PART_RECORD_SUBSET_H
#define STRATA_COMPAT_PART_RECORD_SUBSET_H

#include "compat/stock.h"

/* stock_test(), for a call that preempts nobody and asks only about now. */
int part_record_subset_test(const job_test_args_t *call);

#endif
