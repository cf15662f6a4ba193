/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Keeps a node's limits in step with its jobs, and answers the controller. Any
 * thread may call these.
 */
#ifndef STRATA_PREP_KEEPER_H
#define STRATA_PREP_KEEPER_H

#include "compat/node.h"

/* Stopping leaves the limits as they are, since the jobs run on. */
void keeper_start(void);
void keeper_stop(void);

/* These return false only for a device's fault, which drains the node. */
bool keeper_start_job(const job_env_t *job, slurm_cred_t *credential);
bool keeper_end_job(uint32_t job_id);

#endif
