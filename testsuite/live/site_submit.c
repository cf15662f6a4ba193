/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A site's own job_submit plugin: a job's comment becomes its licence string.
 */
#include <stdint.h>

#include <slurm/slurm.h>

extern char *slurm_xstrdup(const char *text);

const char plugin_name[] = "A site's job submit plugin";
const char plugin_type[] = "job_submit/site";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

int job_submit(job_desc_msg_t *job, uint32_t uid, char **message)
{
	if (job->comment)
		job->licenses = slurm_xstrdup(job->comment);
	return SLURM_SUCCESS;
}

int job_modify(job_desc_msg_t *update, void *job, uint32_t uid, char **message)
{
	return job_submit(update, uid, message);
}
