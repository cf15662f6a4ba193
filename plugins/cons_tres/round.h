/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One run of the placer on candidates that have their tres. */
#ifndef STRATA_CONS_TRES_ROUND_H
#define STRATA_CONS_TRES_ROUND_H

#include "cons_tres/node_avail.h"

/*
 * With a survey, notes the choice in it; without, assigns the nodes. Returns a
 * Slurm error, or EAGAIN if another round may succeed.
 */
int round_run(node_avail_t *avail);

#endif
