/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_COMPAT_SLURMD_SLURMD_H
#define STRATA_COMPAT_SLURMD_SLURMD_H

#include "compat/compat.h"

#include "src/interfaces/prep.h"

/* slurmd.c: slurmd's interfaces, the same for every version. */

uint32_t node_job_id(const job_env_t *job);
const char *node_name(void);
const char *node_spool(void);
const char *node_pid_file(void);

/* As slurm.conf counts them, and as the kernel does. */
int node_cpu_count(void);
int node_kernel_cpu_count(void);

/* This node's place in a hostlist, or a negative number. */
int node_index_in(const char *hosts);

/* Whether the credential is one that no user's srun can have. */
bool node_is_told_by_controller(slurm_cred_t *credential);

/* By the kernel's numbers; the caller frees it. NULL if they cannot be told. */
bitstr_t *node_cpus_held(slurm_cred_t *credential);

/* The type may be NULL. */
typedef void (*device_file_fn)(void *context, const char *path,
			       const char *type);

/* Each file of the job's whole GPUs, or of all GRES. One thread at a time. */
void node_for_each_gpu(slurm_cred_t *credential, device_file_fn each,
		       void *context);
void node_for_each_gres_file(device_file_fn each, void *context);

typedef enum {
	JOB_IS_RUNNING,
	JOB_IS_SUSPENDED,
	JOB_IS_LEAVING,
	JOB_IS_GONE,
	JOB_IS_UNKNOWN,
} job_presence_t;

/* Asks the controller. */
job_presence_t node_job_presence(uint32_t job_id);

/* Has slurmd run every epilog and report every prolog. Call it at start-up. */
void node_require_hooks(void);

#endif
