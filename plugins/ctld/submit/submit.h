/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CTLD_SUBMIT_SUBMIT_H
#define STRATA_CTLD_SUBMIT_SUBMIT_H

#include "cons_tres/nodes/nodes.h"

/*
 * submit.c: Slurm's job_submit interface. Each function is called with that
 * hook's locks, and takes site_lock() itself.
 */

/* Fatal unless Strata's select plugin has loaded. */
int strata_submit_init(void);

/*
 * Both put counts in place of the request's variables. They return
 * SLURM_SUCCESS or ESLURM_INVALID_LICENSES, and append what the user should
 * know to *message, which Slurm frees.
 */
int strata_submit_job(job_desc_msg_t *job, char **message);
int strata_submit_update(job_desc_msg_t *update, job_record_t *job,
			 char **message);

/* submit_spec.c: What a submission or update asks of nodes. Nothing fails. */

/* The first GRES that the job counts, such as gpu or gpu:a100. */
typedef struct {
	char name[64]; /* empty if there is none */
	uint64_t per_job;
	uint64_t per_node;
} gres_spec_t;

/* The texts are those of the message and the job, and last as long. */
typedef struct {
	job_options_t options;
	gres_spec_t gres;
	bool exclusive;
	const char *partitions; /* NULL: any */
	const char *required; /* hostlists, or NULL */
	const char *excluded;
	uint32_t component; /* of a heterogeneous job, or NO_VAL */
} submit_spec_t;

/* Both need the partition read lock. */
submit_spec_t submit_spec_of_submission(const job_desc_msg_t *job);
submit_spec_t submit_spec_of_update(const job_desc_msg_t *update,
				    const job_record_t *job);

/* The job is given at least this on each node. Needs the node read lock. */
void submit_spec_quote(const submit_spec_t *spec, quote_t *quote);

/*
 * submit_check.c: Whether an empty cluster could run a job. Callers hold
 * site_lock(), and the node and partition read locks.
 */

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
