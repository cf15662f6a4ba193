/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether an empty cluster could supply a request. */
#ifndef STRATA_JOB_SUBMIT_FEASIBLE_H
#define STRATA_JOB_SUBMIT_FEASIBLE_H

#include "common/shape.h"

typedef struct {
	options_t options;
	const char *partitions; /* NULL: any */
	const char *required; /* hostlists, or NULL */
	const char *excluded;
	uint32_t component; /* of a heterogeneous job, or NO_VAL */
} wish_t;

wish_t wish_of_submission(const job_desc_msg_t *job);
wish_t wish_of_update(const job_desc_msg_t *update, const job_record_t *job);

/*
 * Returns NULL unless a layer rules the job out, and then the reason, to be
 * xfreed. A heterogeneous job's components come in order, in one thread.
 */
char *feasible(const wish_t *wish, const request_t *request);

#endif
