/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What cons_tres will give a job on a node, and what it has given. Callers hold
 * site_lock(), and Slurm's job and node read locks.
 */
#ifndef STRATA_CONS_TRES_JOB_QUOTE_H
#define STRATA_CONS_TRES_JOB_QUOTE_H

#include "topology/site.h"

/* Valid until the next call of this or of job_quote(). */
const kinds_t *job_quote_kinds(void);

void job_quote(const job_record_t *job, quote_t *quote);

/* A job whose job_resrcs has its nodes. */
typedef struct {
	const job_record_t *job;
	const quote_t *quote;
	const int *indexes; /* Slurm's, ascending */
	bool has_started; /* so its GRES are allocated, and not just selected */
} job_layout_t;

/* Whether the job's job_resrcs is for just these nodes. */
bool job_layout_is_for(const job_record_t *job, bitstr_t *nodes);

/* The layout must outlive it. Its nodes are not set. */
allocation_t job_layout_allocation(const job_layout_t *layout);

#endif
