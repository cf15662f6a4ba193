/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Sorts a job's candidates into classes that cons_tres cannot tell apart: the
 * same hardware with the same free, as far as this job can see. Callers hold
 * site_lock() and Slurm's job, node and partition read locks.
 */
#ifndef STRATA_CONS_TRES_NODE_CLASS_H
#define STRATA_CONS_TRES_NODE_CLASS_H

#include "compat/stock.h"
#include "cons_tres/sample_state.h"

/* Whether classes decide what cons_tres says of this job. */
bool node_class_applies(const job_test_args_t *call);

/*
 * Sorts samples->candidates. Returns false if there are too many classes.
 * Either way the caller xfrees the indexes and the runs.
 */
bool node_class_sort(const job_test_args_t *call, sample_state_t *samples);

#endif
