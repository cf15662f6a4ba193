/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Slurm's own cons_tres, which keeps doing cores, memory and GRES. */
#ifndef STRATA_COMPAT_STOCK_H
#define STRATA_COMPAT_STOCK_H

#include "ctld/select.h"
#include "src/plugins/select/cons_tres/node_data.h"
#include "src/plugins/select/cons_tres/part_data.h"

typedef struct {
	int (*node_init)(void);
	int (*reconfigure)(void);
	int (*job_test)(job_record_t *, bitstr_t *, uint32_t, uint32_t,
			uint32_t, uint16_t, list_t *, list_t **, resv_exc_t *,
			will_run_data_t *);
	int (*job_begin)(job_record_t *);
	int (*select_nodeinfo_set)(job_record_t *);
	int (*job_expand)(job_record_t *, job_record_t *);
	int (*job_resized)(job_record_t *, node_record_t *);
	int (*job_suspend)(job_record_t *, bool);
	int (*job_fini)(job_record_t *);

	/* Its records of what jobs have taken. */
	node_use_record_t **nodes;
	part_res_record_t **parts;
	void (*rebuild_rows)(part_res_record_t *);
} stock_t;

extern stock_t stock;

/* Loads the first one in PluginDir that is not Strata's. */
bool stock_open(void);
void stock_close(void);

int stock_test(const job_test_args_t *call);

/*
 * Whether it counts the cores that the job's partition has on a node. It then
 * tells an empty bitmap in its record from a missing one.
 */
bool stock_counts_by_partition(const job_record_t *job);

/* Its record of busy cores, brought up to date. */
part_res_record_t *stock_parts(void);

#endif
