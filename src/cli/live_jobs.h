/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The jobs of a live view, and what each holds. */
#ifndef STRATA_CLI_LIVE_JOBS_H
#define STRATA_CLI_LIVE_JOBS_H

#include "cli/view.h"
#include "compat/client.h"

void live_add_jobs(view_t *view, const job_info_msg_t *jobs);

#endif
