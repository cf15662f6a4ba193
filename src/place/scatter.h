/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Dragonfly networks. */
#ifndef STRATA_PLACE_SCATTER_H
#define STRATA_PLACE_SCATTER_H

#include "place/search.h"

/*
 * Replaces search->best, which is under switch top, with a solution that deals
 * its nodes round the leaves of that whole fabric; or leaves it as it is.
 */
void scatter(search_t *search, const goal_t *goal, int top);

#endif
