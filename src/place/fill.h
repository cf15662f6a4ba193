/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Takes nodes from given leaves, the preferred runs first. */
#ifndef STRATA_PLACE_FILL_H
#define STRATA_PLACE_FILL_H

#include "place/search.h"

/* Returns whether that met the goal. The caller undoes the takings. */
bool fill(search_t *search, const int *leaves, int count, int max_leaves);

#endif
