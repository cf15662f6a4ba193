/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Unless a job can start at once, backfill asks about it twice: on nodes of its
 * own, and on shared ones. Where no core is shared the answers are the same.
 * Callers hold site_lock().
 */
#ifndef STRATA_CTLD_REPEAT_H
#define STRATA_CTLD_REPEAT_H
#include "compat/stock.h"

/* Identifies the call if it may be one of such a pair; otherwise 0. */
uint64_t repeat_key(const job_test_args_t *args);

/* Whether the last call had that key. If so, it answers this one, with *rc. */
bool repeat_answer(uint64_t key, const job_test_args_t *args, int *rc);

/* Call it after every other call. */
void repeat_note(uint64_t key, const job_test_args_t *args, int rc);

#endif
