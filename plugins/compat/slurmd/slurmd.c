/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compat/slurmd/slurmd.h"

#include "src/common/read_config.h"
#include "src/interfaces/gres.h"

/* slurmctld loads the plugin too. */
#pragma weak conf

uint32_t node_job_id(const job_env_t *job)
{
#if SLURM_SINCE(25, 11)
	return job->step_id.job_id;
#else
	return job->jobid;
#endif
}

const char *node_name(void)
{
	return conf->node_name;
}

const char *node_pid_file(void)
{
	return conf->pidfile;
}

const char *node_spool(void)
{
	return conf->spooldir;
}

int node_cpu_count(void)
{
	return conf->cpus;
}

int node_kernel_cpu_count(void)
{
	return conf->block_map_size;
}

int node_index_in(const char *hosts)
{
	hostlist_t *list = hosts ? hostlist_create(hosts) : NULL;
	int index = list ? hostlist_find(list, conf->node_name) : NONE;

	FREE_NULL_HOSTLIST(list);
	return index;
}

bool node_is_told_by_controller(slurm_cred_t *credential)
{
	uint32_t step = slurm_cred_get_args(credential)->step_id.step_id;

	slurm_cred_unlock_args(credential);
	return step == SLURM_EXTERN_CONT || step == SLURM_BATCH_SCRIPT;
}

/* The job's bitmap has the cores of all its nodes in turn. Returns how many
 * this one has. */
static int find_cores(const slurm_cred_arg_t *job, int64_t *first)
{
	int64_t before = node_index_in(job->job_hostlist);

	*first = 0;
	for (int kind = 0; before >= 0 && kind < job->core_array_size; kind++) {
		int cores = job->sockets_per_node[kind] *
			    job->cores_per_socket[kind];

		*first += cores *
			  MIN(before, (int64_t) job->sock_core_rep_count[kind]);
		if ((before -= job->sock_core_rep_count[kind]) < 0)
			return *first + cores <= bit_size(job->job_core_bitmap)
				       ? cores
				       : 0;
	}
	return 0;
}

/* If slurm.conf does not describe the hardware, only a whole node is sure. */
static bitstr_t *map_cores(bitstr_t *held, int64_t first, int cores)
{
	int size = conf->block_map_size;
	bool is_whole = bit_set_count_range(held, (int32_t) first,
					    (int32_t) first + cores) == cores;
	bitstr_t *cpus;

	if (!is_whole && (!conf->block_map || size % cores ||
			  (cores != size &&
			   cores != conf->actual_sockets * conf->actual_cores)))
		return NULL;
	cpus = bit_alloc(size);
	for (int i = 0; i < size; i++) {
		if (is_whole)
			bit_set(cpus, i);
		else if (bit_test(held, first + i / (size / cores)))
			bit_set(cpus, conf->block_map[i] % size);
	}
	return cpus;
}

bitstr_t *node_cpus_held(slurm_cred_t *credential)
{
	const slurm_cred_arg_t *job = slurm_cred_get_args(credential);
	int64_t first = 0;
	int cores = job->job_core_bitmap && conf->block_map_size
			    ? find_cores(job, &first)
			    : 0;
	bitstr_t *cpus =
		cores ? map_cores(job->job_core_bitmap, first, cores) : NULL;

	slurm_cred_unlock_args(credential);
	return cpus;
}

/* A MIG slice has these beside the file of the GPU that it shares. */
static bool has_slice(list_t *devices)
{
	FOR_LIST (const gres_device_t, device, devices) {
		if (device->alloc && xstrstr(device->path, "nvidia-cap"))
			return true;
	}
	return false;
}

static void visit_gpus(gres_state_t *gres, device_file_fn each, void *context)
{
	const gres_job_state_t *state = gres->gres_data;
	list_t *alone = list_create(NULL), *devices;

	list_append(alone, gres);
	devices = gres_g_get_devices(alone, true, 0, NULL, 0, NULL);
	FOR_LIST (const gres_device_t, device,
		  has_slice(devices) ? NULL : devices) {
		if (device->alloc && device->path)
			each(context, device->path, state->type_name);
	}
	FREE_NULL_LIST(devices);
	FREE_NULL_LIST(alone);
}

void node_for_each_gpu(slurm_cred_t *credential, device_file_fn each,
		       void *context)
{
	list_t *of_job = NULL, *of_step = NULL;

	get_cred_gres(credential, conf->node_name, &of_job, &of_step);
	FOR_LIST (gres_state_t, gres, of_job) {
		if (gres->plugin_id == gres_get_gpu_plugin_id())
			visit_gpus(gres, each, context);
	}
	FREE_NULL_LIST(of_job);
	FREE_NULL_LIST(of_step);
}

void node_for_each_gres_file(device_file_fn each, void *context)
{
	list_t *devices = gres_g_get_devices(NULL, true, 0, NULL, 0, NULL);

	FOR_LIST (const gres_device_t, device, devices) {
		if (device->path)
			each(context, device->path, NULL);
	}
	FREE_NULL_LIST(devices);
}

/* The reply may have the other tasks of an array, or other components. */
job_presence_t node_job_presence(uint32_t job_id)
{
	job_presence_t presence = JOB_IS_GONE;
	job_info_msg_t *jobs = NULL;

	if (slurm_load_job(&jobs, COMPAT_JOB(job_id), SHOW_ALL | SHOW_LOCAL) ||
	    !jobs)
		return errno == ESLURM_INVALID_JOB_ID ? JOB_IS_GONE
						      : JOB_IS_UNKNOWN;
	FOR_EACH (const slurm_job_info_t, job, jobs->job_array,
		  jobs->record_count) {
		if (COMPAT_JOB_ID(job) != job_id ||
		    node_index_in(job->nodes) < 0)
			continue;
		if (IS_JOB_COMPLETING(job))
			presence = JOB_IS_LEAVING;
		else if (IS_JOB_RUNNING(job))
			presence = JOB_IS_RUNNING;
		else if (IS_JOB_SUSPENDED(job))
			presence = JOB_IS_SUSPENDED;
	}
	slurm_free_job_info_msg(jobs);
	return presence;
}

void node_require_hooks(void)
{
	slurm_conf.prolog_flags &= ~PROLOG_FLAG_NOHOLD;
	/* With no Epilog, slurmd calls no plugin for a job with no step. */
	if (slurm_conf.epilog)
		return;
	slurm_conf.epilog = xcalloc(2, sizeof(char *));
	slurm_conf.epilog[0] = xstrdup("/bin/true");
	slurm_conf.epilog_cnt = 1;
}
