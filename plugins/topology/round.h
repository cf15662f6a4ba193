/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One run of the placer on candidates that have their findings. */
#ifndef STRATA_TOPOLOGY_ROUND_H
#define STRATA_TOPOLOGY_ROUND_H

#include "topology/candidates.h"

/*
 * With a survey, notes the choice in it; without, assigns the nodes. Returns a
 * Slurm error, or EAGAIN if another round may succeed.
 */
int round_run(candidates_t *candidates);

#endif
