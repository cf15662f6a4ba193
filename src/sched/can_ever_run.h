/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether a job could run if every node were idle. */
#ifndef STRATA_SCHED_CAN_EVER_RUN_H
#define STRATA_SCHED_CAN_EVER_RUN_H

#include "sched/picker.h"
#include "sched/sched.h"

/*
 * After a no, Slurm rejects a new job, and holds a queued one for good. So caps
 * count only against a new job, and only with a proof. Changes nothing.
 */
bool sched_can_ever_run(sched_t *sched, const sched_job_t *job,
			picker_t *picker, time_t now);

#endif
