/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How tight a job can be, for each count of nodes in its range. */
#include "place/supply/supply.h"

static int spread_of(const candidates_t *candidates,
		     const placement_t *placement, tight_kind_t kind)
{
	const topology_t *tree = topology_switches(candidates->topology);
	int top;

	if (kind == TIGHT_LEAVES)
		return placement->leaves;
	top = topology_lowest_switch(tree, &placement->nodes);
	return top == NONE ? 1 : tree->units[top].level + 1;
}

/* Each limit is met by a placement that was found, so none is out of reach. */
static void find_steps(candidates_t *candidates, shape_t shape,
		       const int64_t *room, tight_limit_t *limit)
{
	tight_limit_t tighter = { limit->kind, 1 };
	placement_t placement;
	bool found = place_job(candidates, &shape, room, &placement);

	shape.tight = &tighter;
	while (found && limit->count < MOST_TIGHT_STEPS) {
		int nodes = MIN(placement.nodes.count, shape.want_nodes);
		int most = spread_of(candidates, &placement, limit->kind);

		tighter.steps[0].most = most - 1;
		found = most > 1 &&
			!(candidates->budget &&
			  budget_is_spent(candidates->budget)) &&
			place_job(candidates, &shape, room, &placement);
		if (!found || placement.nodes.count < nodes)
			limit->steps[limit->count++] = (tight_step_t) {
				found ? placement.nodes.count + 1 : 0, most
			};
	}
	if (limit->count)
		limit->steps[limit->count - 1].nodes = 0;
}

void place_measure(const candidates_t *candidates, const shape_t *shape,
		   const int64_t *room, tight_limit_t *limit)
{
	candidates_t even = *candidates;
	shape_t gathered = *shape;

	limit->count = 0;
	if (!candidates->topology || (limit->kind == TIGHT_SWITCH &&
				      !topology_switches(candidates->topology)))
		return;
	even.ignores_weight = true;
	gathered.style = STYLE_TIGHT;
	find_steps(&even, gathered, room, limit);
	/* What does not fit on one leaf of a dragonfly is meant to spread. */
	for (int i = 0; shape->style == STYLE_SCATTERED && i < limit->count;
	     i++) {
		if (limit->steps[i].most > 1)
			limit->steps[i].most = INT_MAX;
	}
}
