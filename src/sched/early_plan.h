/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Plans that the main scheduler makes, so that a job near the head of the queue
 * is protected before backfill reaches it. Private to sched/.
 */
#ifndef STRATA_SCHED_EARLY_PLAN_H
#define STRATA_SCHED_EARLY_PLAN_H

#include "sched/picker.h"
#include "sched/sched.h"

/* Makes, renews or drops the plan of a job that has just been refused. */
void early_plan_update(sched_t *sched, const sched_job_t *job, picker_t *picker,
		       bool holds_nodes, time_t now);

#endif
