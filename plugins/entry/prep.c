/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The PrEp plugin. It runs as root in slurmd, and reads no file of Strata's. */
#include "slurmd/slurmd.h"
#include "src/common/run_in_daemon.h"

const char plugin_name[] = "Strata's power limits";
const char plugin_type[] = "prep/strata";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

static bool is_running;

int init(void)
{
	if (!running_in_slurmd())
		return SLURM_SUCCESS;
	node_require_hooks();
	node_sync_start();
	is_running = true;
	return SLURM_SUCCESS;
}

void fini(void)
{
	if (is_running)
		node_sync_stop();
	is_running = false;
}

int prep_p_prolog(job_env_t *job, slurm_cred_t *credential)
{
	return !running_in_slurmd() || !credential ||
			       node_sync_start_job(job, credential)
		       ? SLURM_SUCCESS
		       : SLURM_ERROR;
}

int prep_p_epilog(job_env_t *job, slurm_cred_t *credential)
{
	(void) credential;
	return !running_in_slurmd() || node_sync_end_job(node_job_id(job))
		       ? SLURM_SUCCESS
		       : SLURM_ERROR;
}

void prep_p_required(prep_call_type_t type, bool *required)
{
	*required |= running_in_slurmd() &&
		     (type == PREP_PROLOG || type == PREP_EPILOG);
}

/* Slurm requires the rest, which are the controller's. */
void prep_p_register_callbacks(prep_callbacks_t *callbacks)
{
	(void) callbacks;
}

int prep_p_prolog_slurmctld(job_record_t *job, bool *async)
{
	(void) job;
	*async = false;
	return SLURM_SUCCESS;
}

int prep_p_epilog_slurmctld(job_record_t *job, bool *async)
{
	return prep_p_prolog_slurmctld(job, async);
}
