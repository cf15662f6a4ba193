/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CLI_WHY_WHY_H
#define STRATA_CLI_WHY_WHY_H

#include "cli/view/view.h"

/* untried_job.c: Whether a layer would hold a job that has not been tried. */

/*
 * Sets the wait only on proof: with every node idle, at the job's least price,
 * and with no topology. The caller xfrees its text.
 */
void untried_job_wait(const view_t *view, const ledger_t *ledger,
		      const job_t *job, wait_t *wait);

#endif
