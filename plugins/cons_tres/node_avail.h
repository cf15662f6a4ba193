/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What each node can give a job, as candidates for the placer. It lives within
 * one call of the topology plugin, under that call's locks.
 */
#ifndef STRATA_CONS_TRES_NODE_AVAIL_H
#define STRATA_CONS_TRES_NODE_AVAIL_H

#include "cons_tres/handover.h"
#include "cons_tres/shape.h"

typedef struct {
	traits_t traits; /* gives no CPUs if the node is of no use */
	int index;
} node_tres_t;

typedef struct {
	topology_eval_t *eval;
	pick_context_t *context;
	sample_state_t *samples; /* NULL in the full search */
	method_t method;
	bitstr_t *examined; /* by cons_tres */
	node_tres_t
		*tres; /* by class if there are samples, or else ascending */
	int count;
	int poor_segments; /* that rounds have met */
} node_avail_t;

/*
 * Examines the samples, or with none every node but those that are known,
 * which may be NULL. Returns false if a required node is of no use.
 */
bool node_avail_examine(node_avail_t *avail, const node_avail_t *known);

/* NULL unless that very node was examined. */
node_tres_t *node_avail_find(const node_avail_t *avail, int index);

/* For a future start, only the nodes free by then. The caller destroys them. */
candidates_t *node_avail_candidates(const node_avail_t *avail, time_t when);

/* The members whose samples cons_tres kept. The caller frees it. */
bitstr_t *node_avail_usable(const sample_state_t *samples, bitstr_t *examined);

#endif
