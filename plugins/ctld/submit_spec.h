/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a submission or an update asks of the nodes. Nothing here fails. */
#ifndef STRATA_CTLD_SUBMIT_SPEC_H
#define STRATA_CTLD_SUBMIT_SPEC_H

#include "cons_tres/shape.h"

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

#endif
