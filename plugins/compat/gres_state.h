/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adds a node's GRES to a hash. Needs Slurm's node read lock. */
#ifndef STRATA_COMPAT_GRES_STATE_H
#define STRATA_COMPAT_GRES_STATE_H

#include "compat/compat.h"

/* What the node has; and what jobs have taken of that. */
uint64_t gres_state_hash_config(uint64_t hash, const node_record_t *node);
uint64_t gres_state_hash_alloc(uint64_t hash, const node_record_t *node);

#endif
