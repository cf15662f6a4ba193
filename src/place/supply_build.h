/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds the supply from the candidates, in the arena. */
#ifndef STRATA_PLACE_SUPPLY_BUILD_H
#define STRATA_PLACE_SUPPLY_BUILD_H

#include "place/supply.h"

/*
 * With a NULL topology in place of the candidates', only nodes outside that one
 * are used. Returns false if the job plainly cannot be placed.
 */
bool supply_build(supply_t *supply, arena_t *arena,
		  const candidates_t *candidates, const shape_t *shape,
		  const int64_t *room, const topology_t *topology);

/* Whether a run is in a layer of every resource that the job names. */
bool supply_covers(const candidates_t *candidates, const node_run_t *node_run);

#endif
