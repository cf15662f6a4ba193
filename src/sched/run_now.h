/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether a job can start now, and if not, what it waits for. */
#ifndef STRATA_SCHED_RUN_NOW_H
#define STRATA_SCHED_RUN_NOW_H

#include "sched/tight.h"

typedef enum {
	RUN_NOW, /* on the picker's last nodes, once any victims are gone */
	WAIT_FOR_NODES, /* or else it can never run */
	WAIT_FOR_LAYER, /* jobs behind it may pass, if they delay no plan */
	WAIT_FOR_PLAN, /* the nodes that it could have are planned */
	WAIT_FOR_TIGHT, /* it could start, on nodes that are too far apart */
} run_kind_t;

typedef struct {
	run_kind_t kind;
	ints_t victims; /* besides the picker's; the caller xfrees the array */
	bool refused; /* if so, refusal says why it waits */
	refusal_t refusal;
	uint32_t planned_for; /* the job ahead, whose plan has its nodes or its
				 layer */
	tight_note_t tight;
} run_verdict_t;

/* Charges nothing. A job that waits, or preempts, may get a plan. */
void sched_run_now(sched_t *sched, const sched_job_t *job, picker_t *picker,
		   time_t now, run_verdict_t *verdict);

#endif
