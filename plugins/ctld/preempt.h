/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Taking layered resources from jobs that may be cancelled or requeued. */
#ifndef STRATA_CTLD_PREEMPT_H
#define STRATA_CTLD_PREEMPT_H

#include "cons_tres/picker.h"

/* The set of all such jobs that hold a charge. */
ints_t preempt_all_holders(const attempt_t *attempt, arena_t *arena);

/*
 * Tries a refused job again with their charges freed. On success call.victims
 * has none that the chosen nodes could do without.
 */
int preempt_for_room(attempt_t *attempt);

#endif
