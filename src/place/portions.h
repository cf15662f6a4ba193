/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Jobs whose price on a node depends on the other nodes, such as those with -n
 * or --gpus. A search needs one price for each node, so it assumes a portion.
 * Its choice is then laid out as Slurm would, and priced. Where a layer has to
 * pay more than was assumed, the search is repeated with that much less room.
 */
#ifndef STRATA_PLACE_PORTIONS_H
#define STRATA_PLACE_PORTIONS_H

#include "place/candidates.h"

typedef bool (*place_fn)(candidates_t *candidates, const shape_t *shape,
			 const int64_t *room, bool any, placement_t *placement);

/* Whether the job is one of those. */
bool portions_are_open(const candidates_t *candidates, const shape_t *shape);

/* Places it by calls of place. A failure that is not cut short is a proof. */
bool portions_place(candidates_t *candidates, const shape_t *shape,
		    const int64_t *room, bool any, place_fn place,
		    placement_t *placement);

/*
 * Whether a layer around all candidates lacks room, however the job is spread.
 */
bool portions_exceed_a_layer(const candidates_t *candidates,
			     const shape_t *shape, const int64_t *room,
			     shortfall_t *shortfall);

#endif
