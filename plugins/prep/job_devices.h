/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which of a node's devices a job has, and what to take off each. One thread at
 * a time. */
#ifndef STRATA_PREP_JOB_DEVICES_H
#define STRATA_PREP_JOB_DEVICES_H

#include "compat/node.h"
#include "prep/holds.h"

/* All comes from the credential, and the cuts only if it shows that the
 * controller sent them. */
held_job_t job_devices(const job_env_t *job, slurm_cred_t *credential);

/* The most that every one of the node's CPUs, or GPUs, could give up. */
int64_t node_cpu_reach(const holds_t *holds);
int64_t node_gpu_reach(const holds_t *holds);

#endif
