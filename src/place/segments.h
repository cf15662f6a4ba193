/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A job on blocks, in one segment or more. Segments that fit a base block only
 * round what each block yields. Larger ones are placed one by one, and then
 * improved by enumeration.
 */
#ifndef STRATA_PLACE_SEGMENTS_H
#define STRATA_PLACE_SEGMENTS_H

#include "place/search.h"

/* Sets search->best, with one segment after another, if there is a solution. */
void search_segments(search_t *search, const goal_t *goal);

#endif
