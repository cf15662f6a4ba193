/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeps the price of a job that was shed from barring it for good. */
#ifndef STRATA_SCHED_SHED_PRICE_H
#define STRATA_SCHED_SHED_PRICE_H

#include "sched/picker.h"
#include "sched/sched.h"

/*
 * The job's request has been raised to that price on each node. Returns the
 * highest price, from 1 up to it, at which the job could start once every other
 * had ended. The picker's budget stays as it was.
 */
int shed_price_that_fits(sched_t *sched, const sched_job_t *job,
			 picker_t *picker, int price, time_t now);

#endif
