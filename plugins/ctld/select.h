/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Slurm's select interface, free of version differences. */
#ifndef STRATA_CTLD_SELECT_H
#define STRATA_CTLD_SELECT_H

#include "topology/site.h"

/* The arguments of select_p_job_test(). */
typedef struct {
	job_record_t *job;
	bitstr_t *nodes; /* the candidates, and on success the choice */
	uint32_t min_nodes;
	uint32_t max_nodes;
	uint32_t req_nodes;
	uint16_t mode;
	list_t *preemptable;
	list_t **victims;
	resv_exc_t *reserved;
	will_run_data_t *window;
} job_test_args_t;

int strata_select_init(void);
void strata_select_fini(void);

/* A function of stock cons_tres. */
void *strata_select_stock(const char *name);

int strata_select_node_init(void);
int strata_select_reconfigure(void);
int strata_select_job_test(const job_test_args_t *call);
int strata_select_job_begin(job_record_t *job);
int strata_select_job_started(job_record_t *job);
int strata_select_job_expand(job_record_t *from, job_record_t *to);
int strata_select_job_resized(job_record_t *job, node_record_t *node);
int strata_select_job_suspend(job_record_t *job, bool held);
int strata_select_job_fini(job_record_t *job);

#endif
