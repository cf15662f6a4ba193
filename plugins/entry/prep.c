/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The PrEp plugin. It runs as root in slurmd, and reads none of Strata's files.
 */
#include <pthread.h>

#include "prep/hold.h"
#include "src/common/run_in_daemon.h"

#define SWEEP_TRIES 720
#define SWEEP_SECONDS 5

const char plugin_name[] = "Strata's power limits";
const char plugin_type[] = "prep/strata";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wake = PTHREAD_COND_INITIALIZER;
static pthread_t sweeper;
static bool is_running;

/* slurmd must start while the controller is away. */
static void *sweep(void *unused)
{
	bool goes_on = true;

	for (int i = 0; goes_on && i < SWEEP_TRIES && !hold_sweep(); i++) {
		slurm_mutex_lock(&mutex);
		if (is_running)
			pthread_cond_timedwait(
				&wake, &mutex,
				&(struct timespec) { time(NULL) +
						     SWEEP_SECONDS });
		goes_on = is_running;
		slurm_mutex_unlock(&mutex);
	}
	return unused;
}

int init(void)
{
	if (!running_in_slurmd())
		return SLURM_SUCCESS;
	node_require_epilogs();
	is_running = true;
	if ((errno = pthread_create(&sweeper, NULL, sweep, NULL)))
		fatal("Strata: cannot start a thread: %m");
	return SLURM_SUCCESS;
}

void fini(void)
{
	bool was_running;

	slurm_mutex_lock(&mutex);
	was_running = is_running;
	is_running = false;
	slurm_cond_signal(&wake);
	slurm_mutex_unlock(&mutex);
	if (was_running)
		pthread_join(sweeper, NULL);
}

int prep_p_prolog(job_env_t *job, slurm_cred_t *credential)
{
	return !running_in_slurmd() || !credential ||
			       hold_start(job, credential)
		       ? SLURM_SUCCESS
		       : SLURM_ERROR;
}

int prep_p_epilog(job_env_t *job, slurm_cred_t *credential)
{
	(void) credential;
	return !running_in_slurmd() || hold_end(node_job_id(job))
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
