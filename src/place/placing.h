/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One placement in progress: sends each search to the rules that apply. */
#ifndef STRATA_PLACE_PLACING_H
#define STRATA_PLACE_PLACING_H

#include "place/search.h"

typedef struct {
	supply_t supply;
	search_t search;
	int least; /* the node counts that are still in question */
	int most;
	int64_t spent; /* steps of the searches before the last */
	goal_t goal; /* of the last search */
	int top; /* the switch that it found, or NONE */
} placing_t;

/* Searches the usable runs as they are ranked; the result is search.best. */
bool placing_search(placing_t *placing, int least, int most, bool any);

#endif
