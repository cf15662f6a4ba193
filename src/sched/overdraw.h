/* SPDX-License-Identifier: GPL-2.0-or-later */
/* When the meter shows beyond doubt that a layer draws more than its count. */
#ifndef STRATA_SCHED_OVERDRAW_H
#define STRATA_SCHED_OVERDRAW_H

#include "ledger/limit.h"
#include "sched/meter.h"

/*
 * Call it after each round. Fills excess, by layer, with what must be shed
 * by both readings, besides the jobs that are leaving, and returns whether
 * there is any. A limit counts only if it was made to shed.
 */
bool overdraw_find(meter_t *meter, const limit_t *limits, int count, time_t now,
		   int64_t *excess);

#endif
