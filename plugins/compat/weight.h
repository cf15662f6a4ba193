/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The weight of a node for the job that is being tried. */
#ifndef STRATA_COMPAT_WEIGHT_H
#define STRATA_COMPAT_WEIGHT_H

#include "compat/compat.h"

/* The low byte of a node's scheduling weight ranks its GPUs' locality. */
#define LOCALITY_BITS 8

/* The scheduler sets a weight for each job; in planning, cons_tres does. */
static inline uint64_t weight_of(const node_record_t *node, bool planning)
{
	uint64_t asleep, rebooting;

	if (!planning)
		return node->sched_weight >> LOCALITY_BITS;
	asleep = IS_NODE_POWERED_DOWN(node) || IS_NODE_POWERING_DOWN(node);
	rebooting =
		IS_NODE_REBOOT_REQUESTED(node) || IS_NODE_REBOOT_ISSUED(node);
	return asleep << 33 | (uint64_t) node->weight << 1 | rebooting;
}

static inline void weight_fetch(const node_record_t *node, bool planning)
{
	if (planning) {
		__builtin_prefetch(&node->node_state);
		__builtin_prefetch(&node->weight);
	} else {
		__builtin_prefetch(&node->sched_weight);
	}
}

#endif
