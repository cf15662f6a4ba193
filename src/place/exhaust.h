/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Plain enumeration, for the cases that no quicker rule decides. */
#ifndef STRATA_PLACE_EXHAUST_H
#define STRATA_PLACE_EXHAUST_H

#include "place/search.h"

/*
 * Tries every way to take from the scope, within the budget, and improves
 * search->best. Segments of that size, if not 0, each lie in one home of so
 * many leaves and obey search->groups.
 */
void exhaust(search_t *search, int segment, int home_span);

#endif
