/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * cover() for up to two families of caps that cross. It is exact if the job may
 * use every leaf in question. Under a limit on leaves or blocks it gives up the
 * least used, one at a time, and can miss.
 */
#ifndef STRATA_PLACE_FLOW_COVER_H
#define STRATA_PLACE_FLOW_COVER_H

#include "place/search.h"

/* On success the nodes stay taken; a failure leaves none. */
bool flow_cover(search_t *search, int limit, int most_leaves);

#endif
