/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The ways in which squeue writes a job: 12, 12_3, 12_[3-9%2] and 12+1. */
#ifndef STRATA_CLI_JOB_ID_H
#define STRATA_CLI_JOB_ID_H

#include "util/base.h"

typedef struct {
	uint32_t job;
	int64_t task; /* the first that is named, or NONE */
	int64_t component; /* or NONE */
} job_name_t;

bool job_name_read(const char *text, job_name_t *name);

/* Asks the controller for the number of that record. 0 if the user sees none.
 */
uint32_t job_name_find(const job_name_t *name);

#endif
