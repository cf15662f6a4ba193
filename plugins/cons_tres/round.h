/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One run of the placer on nodes that have been examined, within a pick. */
#ifndef STRATA_CONS_TRES_ROUND_H
#define STRATA_CONS_TRES_ROUND_H

#include "cons_tres/node_avail.h"

/*
 * With samples, notes the choice in their state; else assigns it. Returns a
 * Slurm error, or EAGAIN if another round may succeed.
 */
int round_run(node_avail_t *avail);

#endif
