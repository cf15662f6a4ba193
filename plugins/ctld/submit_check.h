/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Whether an empty cluster could run a job. Callers hold site_lock(), and the
 * node and partition read locks.
 */
#ifndef STRATA_CTLD_SUBMIT_CHECK_H
#define STRATA_CTLD_SUBMIT_CHECK_H

#include "ctld/submit_spec.h"

typedef struct {
	char *fault; /* a layer provably rules the job out */
	char *warning; /* the topology does, which Slurm will find for itself */
} submit_verdict_t;

/*
 * At most one text is set; the caller xfrees it. A heterogeneous job's
 * components come in order, in one thread.
 */
submit_verdict_t submit_check(const submit_spec_t *spec,
			      const request_t *request);

#endif
