/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Slurm's select interface, free of version differences. Each function is
 * called with the locks of the select_p_ function that it serves, takes
 * site_lock() itself, and returns SLURM_SUCCESS or a Slurm error. The records
 * stay Slurm's.
 */
#ifndef STRATA_CTLD_SELECT_H
#define STRATA_CTLD_SELECT_H

#include "compat/stock.h"

/* startup.c. A configuration that Strata cannot serve is fatal. */
int strata_select_init(void);
void strata_select_fini(void);
int strata_select_node_init(void);
int strata_select_reconfigure(void);

/*
 * job_test.c. On success the choice is in args->nodes; otherwise they are
 * undefined. ESLURM_LICENSES_UNAVAILABLE lets jobs behind this one pass.
 */
int strata_select_job_test(const job_test_args_t *args);

/* job_hooks.c. Beginning fails if the job would pass a cap. */
int strata_select_job_begin(job_record_t *job);
int strata_select_job_started(job_record_t *job);
int strata_select_job_expand(job_record_t *from, job_record_t *to);
int strata_select_job_resized(job_record_t *job, node_record_t *node);
int strata_select_job_suspend(job_record_t *job, bool held);
int strata_select_job_resume(job_record_t *job, bool held);
int strata_select_job_fini(job_record_t *job);
int strata_select_count_use(void);

#endif
