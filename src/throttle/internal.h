/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_THROTTLE_INTERNAL_H
#define STRATA_THROTTLE_INTERNAL_H

#include "throttle/throttle.h"

/* claims.c */

/* NULL if the job is not on that node. */
throttled_node_t *throttle_node(const throttled_job_t *job, int id);

/* Takes the job's claims out of the layers' sums. */
void throttle_uncount(throttle_t *throttle, throttled_job_t *job);

/* jobs.c */

/* Brings the job's credit up to now, and counts at that pace from then on. */
void throttle_set_pace(throttle_t *throttle, throttled_job_t *job, int pace,
		       time_t now);

#endif
