/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The fewest leaves in a scope, and then the smallest. */
#ifndef STRATA_PLACE_TIGHTEN_H
#define STRATA_PLACE_TIGHTEN_H

#include "place/search.h"

/* Sets search->local from the pins, unless search->best is as tight. */
void tighten(search_t *search);

#endif
