/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Resources with observe: true. Callers hold site_lock(). */
#ifndef STRATA_CTLD_OBSERVE_H
#define STRATA_CTLD_OBSERVE_H

#include "sched/sched.h"
#include "topology/site.h"

/*
 * Logs what would have stopped a job that starts. Its request has its prices.
 */
void observe_start(const sched_t *sched, const job_record_t *job,
		   const sched_job_t *described, const ints_t *nodes,
		   time_t now);

#endif
