/* SPDX-License-Identifier: GPL-2.0-or-later */
/* When a job can start, with both the nodes and the layers in view. */
#ifndef STRATA_SELECT_FORECAST_H
#define STRATA_SELECT_FORECAST_H

#include "select/attempt.h"

/* Answers a will-run test: sets the job's start time and call.nodes. */
int forecast(attempt_t *attempt);

#endif
