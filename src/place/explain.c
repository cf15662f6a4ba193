/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the limit behind a refusal by lifting one kind after another. */
#include "place/internal.h"

bool shape_is_possible(const shape_t *shape)
{
	return !shape->segment ||
	       shape->max_nodes / shape->segment * shape->segment >=
		       MAX(shape->min_nodes, 1);
}

static bool blame_shape(const candidates_t *candidates, const shape_t *shape,
			refusal_t *refusal)
{
	if (!candidates->topology ||
	    candidates->topology->kind != TOPOLOGY_BLOCK ||
	    shape_is_possible(shape))
		return false;
	refusal->kind = REFUSED_SHAPE;
	snprintf(refusal->text, sizeof(refusal->text),
		 "a job of %d nodes cannot be cut into segments of %d",
		 shape->min_nodes, shape->segment);
	return true;
}

static bool blame_layer(const candidates_t *candidates, candidates_t *lifted,
			const shape_t *shape, const int64_t *room,
			refusal_t *refusal)
{
	placement_t placement;
	estimate_t estimate;
	charge_t charge;
	bool fits;

	if (!room || !place_job(lifted, shape, NULL, &placement))
		return false;
	estimate = quote_estimate(candidates->request->quote, &placement.nodes,
				  placement.portions);
	fits = place_charge(candidates->model, candidates->request,
			    &estimate.allocation, room, &charge, refusal);
	charge_clear(&charge);
	return !fits;
}

static bool blame_total(const candidates_t *candidates, const shape_t *shape,
			const int64_t *room, refusal_t *refusal)
{
	shortfall_t shortfall;

	if (!uneven_exceed_a_layer(candidates, shape, room, &shortfall))
		return false;
	refusal_blame_layer(candidates->model, &shortfall, refusal);
	return true;
}

static void blame_topology(candidates_t *bare, const shape_t *shape, int nodes,
			   refusal_t *refusal)
{
	shape_t any_count = *shape;
	placement_t placement;
	char limit[64] = "within the block limits";

	if (shape->max_leaves && bare->fabric)
		snprintf(limit, sizeof(limit),
			 "within the block limits and on %d leaves",
			 shape->max_leaves);
	else if (bare->fabric)
		snprintf(limit, sizeof(limit),
			 "within the block limits and under one switch");
	else if (shape->max_leaves && bare->topology->kind == TOPOLOGY_TREE)
		snprintf(limit, sizeof(limit), "on %d leaves",
			 shape->max_leaves);
	else if (bare->topology->kind == TOPOLOGY_TREE)
		snprintf(limit, sizeof(limit), "under one switch");
	memset(any_count.tres_needed, 0, sizeof(any_count.tres_needed));
	any_count.min_nodes = 1;
	any_count.want_nodes = any_count.max_nodes = nodes;
	place_job(bare, &any_count, NULL, &placement);
	refusal->kind = REFUSED_TOPOLOGY;
	snprintf(refusal->text, sizeof(refusal->text),
		 "needs %d nodes %s, where %d fit", nodes, limit,
		 placement.nodes.count);
}

static void blame_nodes(candidates_t *bare, const shape_t *shape,
			refusal_t *refusal)
{
	candidates_t flat = *bare;
	placement_t placement;

	flat.topology = NULL;
	if (bare->topology && place_job(&flat, shape, NULL, &placement)) {
		blame_topology(bare, shape, placement.nodes.count, refusal);
	} else {
		refusal->kind = REFUSED_NODES;
		snprintf(refusal->text, sizeof(refusal->text),
			 "needs %d %snodes%s, and %d are available",
			 MAX(shape->min_nodes, 1),
			 shape->style == STYLE_CONSECUTIVE ? "consecutive "
							   : "",
			 bare->count >= shape->min_nodes &&
					 shape->style != STYLE_CONSECUTIVE
				 ? " or more, with enough free on them"
				 : "",
			 bare->count);
	}
}

/* Whether the request rules out or sets apart any node, whatever the room. */
static bool request_narrows(const candidates_t *candidates)
{
	for (int i = 0; i < candidates->run_count; i++) {
		if (!supply_covers(candidates, &candidates->runs[i]))
			return true;
	}
	return request_varies(candidates->model, candidates->request);
}

void place_explain(candidates_t *candidates, const shape_t *shape,
		   const int64_t *room, refusal_t *refusal)
{
	shape_t smallest = *shape;
	candidates_t bare = candidates_without_request(candidates);
	bool narrows = request_narrows(candidates);

	*refusal = (refusal_t) { 0 };
	smallest.want_nodes = shape->min_nodes;
	smallest.any_nodes = shape->min_nodes > MOST_BLAMED_TIGHTLY;
	if (blame_shape(candidates, shape, refusal) ||
	    blame_layer(candidates, narrows ? candidates : &bare, &smallest,
			room, refusal) ||
	    blame_total(candidates, shape, room, refusal))
		return;
	if (!narrows ||
	    !blame_layer(candidates, &bare, &smallest, room, refusal))
		blame_nodes(&bare, &smallest, refusal);
}
