/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Sorts a supply's caps into families. Those of one family nest: any two are
 * apart, or one is inside the other. Each resource's layers do, and several
 * resources' may.
 */
#ifndef STRATA_PLACE_FAMILIES_H
#define STRATA_PLACE_FAMILIES_H

#include "place/supply.h"

/* Sets the supply's crossing, families and second_family. */
void families_find(supply_t *supply);

/*
 * Sets caps to those of a run that are in family 0 or 1, innermost first, and
 * returns their number. There must be space for all the run's caps.
 */
int families_list(const supply_t *supply, const usable_run_t *run, int family,
		  int *caps);

/* Whether leaves are measured exactly, so that a failure can be a proof. */
bool families_allow_proof(const supply_t *supply);

#endif
