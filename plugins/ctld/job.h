/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The request and the comment in one of Slurm's job records. Callers hold
 * site_lock(), and the job write lock for what changes the record.
 */
#ifndef STRATA_CTLD_JOB_H
#define STRATA_CTLD_JOB_H

#include "ledger/record.h"
#include "topology/site.h"

/* Holds a component's request in its SPANK environment; see doc/formats.md. */
#define PARKED_VARIABLE "STRATA_PARKED_1"

/* Removes a variable from a SPANK environment. The caller xfrees its value. */
char *spank_env_take(char **env, uint32_t *count, const char *name);

/* The value in the job's own, or NULL; and setting it, or with NULL removing
 * it. */
const char *job_variable(const job_record_t *job, const char *name);
void job_set_variable(job_record_t *job, const char *name, const char *value);

/* Takes over an entry, NAME=VALUE. */
void spank_env_add(char ***env, uint32_t *count, char *entry);

/*
 * Puts into the job's licence string what Slurm would not keep there: a request
 * that was parked at submission, and counts of 0.
 */
void job_restore_request(job_record_t *job);

/*
 * A start without Strata erases from that string the names that Slurm does not
 * know. This puts them back, from the string as it was submitted.
 */
void job_restore_erased(job_record_t *job);

/* Adds those counts of 0, without which the job would pay a default. */
void job_add_zeros(const job_record_t *job, request_t *request);

/* What the job names. Whatever cannot be read is left out. */
void job_named_request(const job_record_t *job, request_t *request);

/* What would bind it if it started, with defaults. */
void job_request(const job_record_t *job, request_t *request);

/* Running, suspended or completing. */
bool job_holds_charge(const job_record_t *job);

/* Replaces Strata's part of SystemComment, and xfrees record. */
void job_set_record(job_record_t *job, char *record);

/* Changes the price at which a job that was shed comes back; NONE clears it. */
void job_set_shed_price(job_record_t *job, int price);

/* Says why a job waits, or with NULL withdraws that. */
void job_set_waiting(job_record_t *job, const wait_t *wait);

#endif
