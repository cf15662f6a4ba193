/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The job_submit entry points, which are the same in every version. */
#include "ctld/submit/submit.h"

const char plugin_name[] = "Strata job submit plugin";
const char plugin_type[] = "job_submit/strata";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

int init(void)
{
	return strata_submit_init();
}

compat_fini_t fini(void)
{
	return COMPAT_FINI_RESULT;
}

int job_submit(job_desc_msg_t *job, uint32_t uid, char **message)
{
	(void) uid;
	return strata_submit_job(job, message);
}

int job_modify(job_desc_msg_t *update, job_record_t *job, uint32_t uid,
	       char **message)
{
	(void) uid;
	return strata_submit_update(update, job, message);
}
