/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Decides whether a number of leaves can supply the job. When caps nest, what a
 * leaf adds only shrinks as others are taken, and always taking the largest
 * addition is exact. Overlapping leaves and the limit on groups of blocks break
 * that, so there a failure is followed by branch and bound.
 */
#ifndef STRATA_PLACE_COVER_H
#define STRATA_PLACE_COVER_H

#include "place/search.h"

/*
 * Looks for nodes in the forced leaves and in open[0..limit-1], on at most so
 * many leaves. A find updates search->local and search->top. Leaves the supply
 * as it was.
 */
bool cover(search_t *search, int limit, int leaves);

#endif
