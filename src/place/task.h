/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One placement in progress, shared by place.c and prefer.c. */
#ifndef STRATA_PLACE_TASK_H
#define STRATA_PLACE_TASK_H

#include "place/search.h"

typedef struct {
	supply_t supply;
	search_t search;
	int least; /* the node counts that are still in question */
	int most;
	goal_t goal; /* of the last search */
	int top; /* the switch that it found, or NONE */
} task_t;

/* Searches the usable cells as they are ranked; the result is search.best. */
bool task_search(task_t *task, int least, int most, bool any);

/*
 * Among placements as tight as search.best, moves to one inside its MODE_1
 * layers and on fewer MODE_2 layers.
 */
void prefer_layers(task_t *task);

#endif
