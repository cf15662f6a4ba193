/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether an empty cluster could supply a request. */
#ifndef STRATA_CTLD_SUBMIT_SPEC_H
#define STRATA_CTLD_SUBMIT_SPEC_H

#include "cons_tres/shape.h"

typedef struct {
	job_options_t options;
	const char *partitions; /* NULL: any */
	const char *required; /* hostlists, or NULL */
	const char *excluded;
	uint32_t component; /* of a heterogeneous job, or NO_VAL */
} submit_spec_t;

submit_spec_t submit_spec_of_submission(const job_desc_msg_t *job);
submit_spec_t submit_spec_of_update(const job_desc_msg_t *update,
				    const job_record_t *job);

/*
 * Returns NULL unless a layer rules the job out, and then the reason, to be
 * xfreed. A heterogeneous job's components come in order, in one thread.
 */
char *submit_spec_check(const submit_spec_t *spec, const request_t *request);

#endif
