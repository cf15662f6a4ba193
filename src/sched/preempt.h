/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Taking layered resources from jobs that end for it. Private to sched/. */
#ifndef STRATA_SCHED_PREEMPT_H
#define STRATA_SCHED_PREEMPT_H

#include "sched/pick.h"

/* The set of held claims that preemption could free, in the arena. */
ints_t preempt_all_holders(const pick_t *pick, arena_t *arena);

/*
 * Tries a refused job again with those claims freed. On success, sets victims,
 * which the caller xfrees, to the jobs that must go besides the picker's own;
 * the nodes could do without none of them. A failure leaves the pick's result
 * as it was.
 */
bool preempt_for_room(pick_t *pick, ints_t *victims);

#endif
