/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Sorts a supply's caps into families. Those of one family nest: any two are
 * apart, or one is inside the other. Each resource's layers do, and several
 * resources' may.
 */
#ifndef STRATA_PLACE_FAMILIES_H
#define STRATA_PLACE_FAMILIES_H

#include "place/supply.h"

/* Sets the supply's crossing, families and second_family, and sorts each run's
 * caps. */
void families_find(supply_t *supply);

/* Returns 0 or 1. */
static inline int family_of(const supply_t *supply, int cap)
{
	return (int) (supply->second_family >> supply->demand_of[cap] & 1);
}

/* Whether leaves are measured exactly, so that a failure can be a proof. */
bool families_allow_proof(const supply_t *supply);

#endif
