/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * cover() where nodes cost different amounts. From given leaves, the cheapest
 * nodes first are the most that fit. If those lie on too many leaves or blocks,
 * it branches on the busiest: the job has it, or does without.
 */
#ifndef STRATA_PLACE_PRICED_COVER_H
#define STRATA_PLACE_PRICED_COVER_H

#include "place/search.h"

/* The pins must be taken. On success the nodes stay taken too. */
bool priced_cover(search_t *search, int limit, int most_leaves);

#endif
