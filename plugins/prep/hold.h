/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Lowers a job's limits, and puts them back. Any thread may call these. The
 * first two return false only for a device's fault, which drains the node.
 */
#ifndef STRATA_PREP_HOLD_H
#define STRATA_PREP_HOLD_H

#include "compat/node.h"

bool hold_start(const job_env_t *job, slurm_cred_t *credential);
bool hold_end(uint32_t job_id);

/* Puts back the limits of jobs that are gone. False if the controller did not
 * answer. */
bool hold_sweep(void);

#endif
