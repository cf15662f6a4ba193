/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Strata's view of one of Slurm's job records. */
#ifndef STRATA_CTLD_JOB_H
#define STRATA_CTLD_JOB_H

#include "topology/site.h"

/* Holds a component's request in its SPANK environment; see doc/formats.md. */
#define PARKED_VARIABLE "STRATA_PARKED_1"

/* Removes a variable from a SPANK environment. The caller xfrees its value. */
char *spank_env_take(char **env, uint32_t *count, const char *name);

/* The job's licence string, with a request that was parked at submission. */
const char *job_licences(job_record_t *job);

/* What a job that is about to start would be charged for. */
void job_request(job_record_t *job, request_t *request);

/* Running, suspended or completing. */
bool job_holds_charge(const job_record_t *job);

/* Replaces Strata's part of SystemComment, and xfrees record. */
void job_set_record(job_record_t *job, char *record);

/* Says why a job waits, or with NULL withdraws that. */
void job_set_waiting(job_record_t *job, const char *reason);

#endif
