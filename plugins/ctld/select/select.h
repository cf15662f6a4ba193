/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CTLD_SELECT_SELECT_H
#define STRATA_CTLD_SELECT_SELECT_H

#include "compat/layout/layout.h"

/*
 * Slurm's select interface, free of version differences. Each function is
 * called with the locks of the select_p_ function that it serves, takes
 * site_lock() itself, and returns SLURM_SUCCESS or a Slurm error. The records
 * stay Slurm's.
 */

/* startup.c. A configuration that Strata cannot serve is fatal. */
int strata_select_init(void);
void strata_select_fini(void);
int strata_select_node_init(void);
int strata_select_reconfigure(void);

/*
 * job_test.c. On success the choice is in args->nodes; otherwise they are
 * undefined. ESLURM_LICENSES_UNAVAILABLE lets jobs behind this one pass.
 */
int strata_select_job_test(job_test_args_t *args);

/* job_hooks.c. Beginning fails if the job would pass a cap. */
int strata_select_job_begin(job_record_t *job);
int strata_select_job_started(job_record_t *job);
int strata_select_job_expand(job_record_t *from, job_record_t *to);
int strata_select_job_resized(job_record_t *job, node_record_t *node);
int strata_select_job_suspend(job_record_t *job, bool held);
int strata_select_job_resume(job_record_t *job, bool held);
int strata_select_job_fini(job_record_t *job);
int strata_select_count_use(void);

/*
 * repeat.c: Unless a job can start at once, backfill asks about it twice: on
 * nodes of its own, and on shared ones. Where no core is shared the answers are
 * the same. Callers hold site_lock().
 */

/* Identifies the call if it may be one of such a pair; otherwise 0. */
uint64_t repeat_key(const job_test_args_t *args);

/* Whether the last call had that key. If so, it answers this one, with *rc. */
bool repeat_answer(uint64_t key, const job_test_args_t *args, int *rc);

/* Call it after every other call. */
void repeat_note(uint64_t key, const job_test_args_t *args, int rc);

/*
 * poll.c: A thread that looks once a second for what Slurm has no hook for: the
 * end of an epilog, a lengthened job, a change of hardware, a reading, and a
 * limit's start.
 */

/* Starting twice starts one thread. Stopping waits for it: hold no lock. */
void poll_start(void);
void poll_stop(void);

#endif
