/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * In each test cons_tres copies its record of the busy cores of every node, and
 * looks at every running job. For a test of a few nodes it gets a record of
 * those alone, with no jobs.
 */
#ifndef STRATA_SELECT_CUT_H
#define STRATA_SELECT_CUT_H

#include "select/hooks.h"

/* stock_test(), for a call that preempts nobody and asks only about now. */
int cut_test(const call_t *call);

#endif
