/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Slurm's own cons_tres, which keeps doing cores, memory and GRES. */
#ifndef STRATA_COMPAT_STOCK_H
#define STRATA_COMPAT_STOCK_H

#include "compat/compat.h"
#include "src/plugins/select/cons_tres/node_data.h"
#include "src/plugins/select/cons_tres/part_data.h"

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

typedef struct {
	int (*node_init)(void);
	int (*reconfigure)(void);
	int (*job_test)(job_record_t *, bitstr_t *, uint32_t, uint32_t,
			uint32_t, uint16_t, list_t *, list_t **, resv_exc_t *,
			will_run_data_t *);
	int (*job_begin)(job_record_t *);
	int (*select_nodeinfo_set)(job_record_t *);
	int (*select_nodeinfo_set_all)(void);
	int (*job_expand)(job_record_t *, job_record_t *);
	int (*job_resized)(job_record_t *, node_record_t *);
	int (*job_suspend)(job_record_t *, bool);
	int (*job_resume)(job_record_t *, bool);
	int (*job_fini)(job_record_t *);

	/* Its records of what jobs have taken. */
	node_use_record_t **nodes;
	part_res_record_t **parts;
	void (*rebuild_rows)(part_res_record_t *);
} stock_t;

extern stock_t stock;

/* Loads the first in PluginDir that is not Strata's; false after logging. */
bool stock_open(void);
void stock_close(void);

/* One of its symbols. A missing one is fatal. */
void *strata_select_stock(const char *name);

/* Its select_p_job_test(), with that function's result and locks. */
int stock_test(const job_test_args_t *call);

/*
 * Whether it counts the cores that the job's partition has on a node. It then
 * tells an empty bitmap in its record from a missing one.
 */
bool stock_counts_by_partition(const job_record_t *job);

/* Brings its record of busy cores up to date, and returns it. */
part_res_record_t *stock_rebuild_parts(void);

#endif
