/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "simulate/controller/internal.h"

#include <signal.h>

bool controller_comments(controller_t *controller,
			 void (*each)(void *context, uint32_t id,
				      const char *comment),
			 void *context)
{
	job_info_msg_t *jobs;

	if (slurm_load_jobs(0, &jobs, SHOW_ALL))
		return controller_lost(controller, "show its jobs");
	FOR_EACH (const slurm_job_info_t, job, jobs->job_array,
		  jobs->record_count)
		each(context, COMPAT_JOB_ID(job), job->system_comment);
	slurm_free_job_info_msg(jobs);
	return true;
}

bool controller_end(controller_t *controller, uint32_t id)
{
	return !slurm_kill_job(COMPAT_JOB(id), SIGKILL, 0) ||
	       controller_lost(controller, "end a job");
}

bool controller_states(controller_t *controller,
		       void (*each)(void *context, uint32_t id,
				    run_state_t state),
		       void *context)
{
	job_state_response_msg_t *states = NULL;

	if ((errno = slurm_load_job_state(0, NULL, &states)) || !states)
		return controller_lost(controller, "list its jobs");
	for (uint32_t i = 0; i < states->jobs_count; i++) {
		uint32_t base = states->jobs[i].state & JOB_STATE_BASE;

		each(context, states->jobs[i].job_id,
		     base == JOB_PENDING   ? STATE_PENDING
		     : base == JOB_RUNNING ? STATE_RUNNING
					   : STATE_GONE);
	}
	slurm_free_job_state_response_msg(states);
	return true;
}
