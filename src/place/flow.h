/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How many nodes fit under two families of caps is a maximum flow: in through
 * one family from its outermost caps, along the runs, and out through the
 * other.
 */
#ifndef STRATA_PLACE_FLOW_H
#define STRATA_PLACE_FLOW_H

#include "place/supply.h"

/*
 * Takes as many nodes from the leaves as the caps allow, up to most, and
 * returns how many. It favours the leaves that are listed first. The supply
 * must have at most two families. The caller undoes the takings.
 */
int flow_take(supply_t *supply, const int *leaves, int count, int most);

#endif
