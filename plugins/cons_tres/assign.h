/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Hands the chosen nodes back to cons_tres. */
#ifndef STRATA_CONS_TRES_ASSIGN_H
#define STRATA_CONS_TRES_ASSIGN_H

#include "cons_tres/node_avail.h"

/*
 * Every node must have been examined. Returns a Slurm error, or EAGAIN after
 * changing the candidates so that another round may succeed.
 */
int assign(node_avail_t *avail, ints_t *indexes);

#endif
