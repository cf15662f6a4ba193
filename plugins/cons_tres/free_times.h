/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * When each node could have what a job needs of it, by the running jobs'
 * limits. Callers hold site_lock() and Slurm's job and node read locks.
 */
#ifndef STRATA_CONS_TRES_FREE_TIMES_H
#define STRATA_CONS_TRES_FREE_TIMES_H
#include "compat/stock.h"

/* The time of a node that is too small even when it is idle. */
#define NEVER_FREE INT64_MAX

/*
 * By node index; 0 is now. With whole, it is when the node's last job ends.
 * Otherwise CPUs, memory and GPUs are only counted, so it is a lower bound, and
 * only where no core is shared. The array lasts until the next call.
 */
const time_t *free_times_for(const job_test_args_t *call, bool whole);

/*
 * After that call: the times after start, and up to end unless that is 0, at
 * which running jobs end. Returns their number; the caller xfrees them.
 */
int free_times_ends(time_t start, time_t end, time_t **ends);

/* A job has started, ended or changed, or the nodes have. */
void free_times_forget(void);

#endif
