/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How many nodes of its range a job can have. */
#ifndef STRATA_PLACE_RANGE_H
#define STRATA_PLACE_RANGE_H

#include "place/placing.h"

/*
 * The most nodes from low to high that can be placed, which the witness then
 * has; or 0. Both must be whole segments. It leaves some of the budget.
 */
int range_most_that_fit(placing_t *placing, int low, int high);

#endif
