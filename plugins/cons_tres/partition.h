/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The nodes that a job could have, busy or not. Needs Slurm's read locks. */
#ifndef STRATA_CONS_TRES_PARTITION_H
#define STRATA_CONS_TRES_PARTITION_H

#include "compat/compat.h"

/* Whether jobs may be planned on it: it is not down, drained or gone. */
bool partition_node_is_up(int index);

/*
 * Those of its partition that meet its features, and that its reservation has.
 * With only_up, also none that is down or reserved for others. The caller frees
 * the bitmap.
 */
bitstr_t *partition_nodes(job_record_t *job, bool only_up);

#endif
