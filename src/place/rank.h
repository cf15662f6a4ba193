/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Best fit: the order of the leaves. */
#ifndef STRATA_PLACE_RANK_H
#define STRATA_PLACE_RANK_H

#include "place/supply.h"

/* Measures and ranks the leaves by what is usable and not taken. */
void rank_leaves(supply_t *supply);

#endif
