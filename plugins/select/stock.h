/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Slurm's own cons_tres, which keeps doing cores, memory and GRES. */
#ifndef STRATA_SELECT_STOCK_H
#define STRATA_SELECT_STOCK_H

#include "select/hooks.h"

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
	int (*job_fini)(job_record_t *);
} stock_t;

extern stock_t stock;

/* Loads the first one in PluginDir that is not Strata's. */
bool stock_open(void);
void stock_close(void);

int stock_test(const call_t *call);

#endif
