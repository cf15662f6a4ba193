/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Holds the scheduler's answers against cluster.h. A wrong one fails the test.
 */
#ifndef STRATA_UNIT_JUDGE_H
#define STRATA_UNIT_JUDGE_H

#include "driver.h"
#include "sched/sched.h"

/* ck_assert() writes to a pipe even when it holds, which is too slow here. */
#define REQUIRE(condition)                                                     \
	do {                                                                   \
		if (!(condition))                                              \
			ck_abort_msg("not so: %s", #condition);                \
	} while (0)

uint32_t mask_of(const ints_t *nodes);

/* Call both before anything is done about the answer. */
void judge_run_now(const queue_entry_t *entry, const run_verdict_t *verdict);
void judge_will_run(const queue_entry_t *entry, const will_run_t *answer,
		    time_t start, time_t end);

#endif
