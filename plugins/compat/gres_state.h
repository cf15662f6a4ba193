/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Slurm's records of GRES. Needs its job and node read locks. */
#ifndef STRATA_COMPAT_GRES_STATE_H
#define STRATA_COMPAT_GRES_STATE_H

#include "compat/compat.h"

/* These add to a hash what the node has; and what jobs have taken of that. */
uint64_t gres_state_hash_config(uint64_t hash, const node_record_t *node);
uint64_t gres_state_hash_alloc(uint64_t hash, const node_record_t *node);

/* GPUs of all types: a node's, and those that a job has on its nth node. */
int64_t gres_state_gpus_of(const node_record_t *node);
int64_t gres_state_gpus_held(const job_record_t *job, int nth);

/* The fewest that a job needs on each of its nodes. */
int64_t gres_state_gpus_needed(const job_record_t *job);

#endif
