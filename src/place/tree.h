/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tree rule: a job stays under one switch, the lowest that will do. */
#ifndef STRATA_PLACE_TREE_H
#define STRATA_PLACE_TREE_H

#include "place/search.h"

/* Sets search->best to the tightest solution. Returns its switch, or NONE. */
int search_tree(search_t *search, const goal_t *goal);

#endif
