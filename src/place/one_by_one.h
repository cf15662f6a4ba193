/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Segments larger than a base block, each as tight as those before it allow.
 * Each lies in one home: the aligned base blocks of the size that it needs.
 */
#ifndef STRATA_PLACE_ONE_BY_ONE_H
#define STRATA_PLACE_ONE_BY_ONE_H

#include "place/search.h"

/*
 * Places the goal's nodes on so many leaves from first on, and keeps them in
 * result if they beat it. It can miss. The supply is left as it was found.
 */
void one_by_one(search_t *search, const goal_t *goal, int first, int count,
		solution_t *result);

#endif
