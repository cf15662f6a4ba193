/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cores and GRES of single nodes, through Slurm's own helpers. */
#ifndef STRATA_CONS_TRES_CORES_H
#define STRATA_CONS_TRES_CORES_H

#include "topology/site.h"

/* Sets the shape's needs: CPUs, and the GRES that count over the whole job. */
void cores_needs(const job_record_t *job, shape_t *shape);

/* Sets what a candidate gives toward those. False if it is of no use. */
bool cores_examine(topology_eval_t *eval, int index, uint32_t *tres_avail);

typedef enum {
	CORES_ASSIGNED,
	CORES_NODE_REFUSED,
	CORES_SEGMENT_TOO_POOR, /* for its share of the tasks */
	CORES_TOO_FEW,
} cores_result_t;

/*
 * Shares the job out over the nodes, which stand one segment after another,
 * equally between the segments. Leaves eval as cons_tres expects it.
 * cpus has what cores_examine() found, in the same order. After a failure other
 * nodes can be tried; *refused is the node to drop.
 */
cores_result_t cores_assign(topology_eval_t *eval, const ints_t *indexes,
			    const uint16_t *cpus, int segments, int *refused);

#endif
