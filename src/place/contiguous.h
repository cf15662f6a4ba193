/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --contiguous. The supply's runs must be in the candidates' order. */
#ifndef STRATA_PLACE_CONTIGUOUS_H
#define STRATA_PLACE_CONTIGUOUS_H

#include "place/search.h"

/*
 * Sets search->best to the first stretch of consecutive nodes that the layers
 * can pay for, if any, and search->skip if it starts inside a run.
 */
void search_contiguous(search_t *search, const goal_t *goal);

/* The fewest nodes of a stretch that has all the required ones. */
int contiguous_floor(const supply_t *supply);

#endif
