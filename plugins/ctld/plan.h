/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The plans that keep a waiting job's start free. */
#ifndef STRATA_CTLD_PLAN_H
#define STRATA_CTLD_PLAN_H

#include "cons_tres/picker.h"

/* Plans call.nodes for the job from that time, or drops its plan if it is 0. */
void plan_set(attempt_t *attempt, time_t start);

/*
 * Plans a job that has just been refused, if it is near the head of the queue,
 * so that it is protected before backfill reaches it.
 */
void plan_early(const job_test_args_t *call);

/* Whether the job could run on its partition's nodes if all were idle. */
bool fits_empty_cluster(const job_test_args_t *call);

#endif
