/* SPDX-License-Identifier: GPL-2.0-or-later */
/* When a job can start, with both the nodes and the layers in view. */
#ifndef STRATA_CTLD_WILL_RUN_H
#define STRATA_CTLD_WILL_RUN_H

#include "cons_tres/picker.h"

/* Answers a will-run test: sets the job's start time and call.nodes. */
int forecast(attempt_t *attempt);

#endif
