/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Slurm's job_submit interface. */
#ifndef STRATA_CTLD_SUBMIT_H
#define STRATA_CTLD_SUBMIT_H

#include "topology/site.h"

int strata_submit_init(void);
int strata_submit_job(job_desc_msg_t *job, char **message);
int strata_submit_update(job_desc_msg_t *update, job_record_t *job,
			 char **message);

#endif
