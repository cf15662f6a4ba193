/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_SLURMD_SLURMD_H
#define STRATA_SLURMD_SLURMD_H

#include "compat/slurmd/slurmd.h"

/*
 * node_sync.c: Keeps a node's limits in step with its jobs, and answers the
 * controller. Any thread may call these.
 */

/* Stopping leaves the limits as they are, since the jobs run on. */
void node_sync_start(void);
void node_sync_stop(void);

/* These return false only for a device's fault, which drains the node. */
bool node_sync_start_job(const job_env_t *job, slurm_cred_t *credential);
bool node_sync_end_job(uint32_t job_id);

#endif
