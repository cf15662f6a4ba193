/* SPDX-License-Identifier: GPL-2.0-or-later */
/* When a job can start. */
#ifndef STRATA_SCHED_WILL_RUN_H
#define STRATA_SCHED_WILL_RUN_H

#include "sched/tight.h"

typedef struct {
	time_t start; /* on the picker's last nodes; 0 if it found none */
	time_t skip_to; /* if so, where backfill should try next, or 0 */
	bool cut_short; /* the search passed over some earlier times */
	tight_note_t tight;
} will_run_t;

/*
 * Looks from start, or now, up to end, or for ever if that is 0. While backfill
 * has the job, the answer may become its plan.
 */
will_run_t sched_will_run(sched_t *sched, const sched_job_t *job,
			  picker_t *picker, time_t start, time_t end,
			  time_t now);

#endif
