/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Hands the chosen nodes back to cons_tres. */
#ifndef STRATA_TOPOLOGY_ASSIGN_H
#define STRATA_TOPOLOGY_ASSIGN_H

#include "topology/candidates.h"

/*
 * Every node must have been examined. Returns a Slurm error, or EAGAIN after
 * changing the candidates so that another round may succeed.
 */
int assign(candidates_t *candidates, ints_t *indexes);

#endif
