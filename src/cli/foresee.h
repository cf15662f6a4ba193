/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether a layer would hold a job that the scheduler has not put to it. */
#ifndef STRATA_CLI_FORESEE_H
#define STRATA_CLI_FORESEE_H

#include "cli/view.h"
#include "ledger/record.h"

/*
 * Sets the wait only on proof: with every node idle, at the job's least price,
 * and with no topology. The caller xfrees its text.
 */
void foresee_wait(const view_t *view, const job_t *job, wait_t *wait);

#endif
