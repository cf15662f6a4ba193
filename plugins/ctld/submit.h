/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Slurm's job_submit interface. Each function is called with that hook's locks,
 * and takes site_lock() itself.
 */
#ifndef STRATA_CTLD_SUBMIT_H
#define STRATA_CTLD_SUBMIT_H

#include "topology/site.h"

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

#endif
