/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The stages of a placement: node count, weight, tightness, preferences. */
#include "place/internal.h"

static int most_nodes(const job_search_t *job, int limit)
{
	int step = MAX(job->supply.shape->segment, 1);

	return MIN(MIN(limit, job->supply.shape->max_nodes),
		   job->supply.node_count) /
	       step * step;
}

/* The counts that the job's needs call for. */
static bool bound_node_count(job_search_t *job)
{
	int step = MAX(job->supply.shape->segment, 1);

	job->least = round_up(job->supply.fewest, step);
	job->most = most_nodes(job, round_up(job->supply.surely, step));
	return job->least <= job->most;
}

/* A range gets the most nodes that fit. Returns whether any count does. */
static bool grow_node_count(job_search_t *job)
{
	const shape_t *shape = job->supply.shape;
	int wanted = most_nodes(job, shape->want_nodes), nodes = 0;

	if (wanted > job->least)
		nodes = range_most_that_fit(job, MIN(job->most, wanted),
					    wanted);
	if (nodes)
		job->least = job->most = nodes;
	return nodes;
}

static int list_weights(const supply_t *supply, int64_t *weights)
{
	for (int i = 0; i < supply->run_count; i++)
		weights[i] = (int64_t) supply->runs[i].node_run->traits.weight;
	return sort_distinct(weights, supply->run_count);
}

static void admit_up_to(supply_t *supply, uint64_t weight)
{
	for (int i = 0; i < supply->run_count; i++) {
		const traits_t *traits = &supply->runs[i].node_run->traits;

		supply->runs[i].usable =
			traits->required || traits->weight <= weight;
	}
	rank_leaves(supply);
}

static bool fits_up_to(job_search_t *job, uint64_t weight)
{
	admit_up_to(&job->supply, weight);
	return dispatch_search(job, job->least, job->most, true);
}

/* Returns false if the job turns out not to fit on any. */
static bool choose_weight(job_search_t *job)
{
	supply_t *supply = &job->supply;
	int64_t *weights = ARENA_NEW(supply->arena, int64_t, supply->run_count);
	int low = 0, high = list_weights(supply, weights) - 1;

	if (!high)
		return true;
	while (low < high && dispatch_may_go_on(job)) {
		int middle = (low + high) / 2;

		if (fits_up_to(job, weights[middle]))
			high = middle;
		else
			low = middle + 1;
		if (low < high && !job->witness.found &&
		    !fits_up_to(job, weights[high]))
			return false;
	}
	admit_up_to(supply, weights[high]);
	return true;
}

static bool choose_nodes(job_search_t *job)
{
	const shape_t *shape = job->supply.shape;

	if (!dispatch_search(job, job->least, job->most, shape->any_nodes))
		return dispatch_take_witness(job);
	if (shape->any_nodes)
		return true;
	if (shape->style == STYLE_SCATTERED && job->search.best.leaves > 1 &&
	    job->top != NONE && !shape->max_leaves)
		spread_over_leaves(&job->search, &job->goal, job->top);
	else if (shape->style != STYLE_CONSECUTIVE && job->supply.room)
		prefer_layers(job);
	return true;
}

/* The least count nearly always decides; a range gets its turn otherwise. */
static bool any_count_fits(job_search_t *job)
{
	const shape_t *shape = job->supply.shape;

	return bound_node_count(job) &&
	       (dispatch_search(job, job->least, job->most, true) ||
		(shape->want_nodes > job->most && grow_node_count(job)));
}

static bool run_stages(job_search_t *job)
{
	bool any_nodes = job->supply.shape->any_nodes;

	if (!bound_node_count(job))
		return false;
	if (grow_node_count(job) && any_nodes)
		return dispatch_take_witness(job);
	if (!any_nodes && !job->supply.candidates->ignores_weight &&
	    !choose_weight(job))
		return false;
	return choose_nodes(job);
}

/* Of unequal nodes, more than were tried might reach a block or a layer. */
static bool is_conclusive(const job_search_t *job)
{
	const supply_t *supply = &job->supply;
	const shape_t *shape = supply->shape;

	return !supply->leaves ||
	       (families_allow_proof(supply) &&
		(!supply->unequal ||
		 MAX(job->most, shape->want_nodes) >=
			 MIN(shape->max_nodes, supply->node_count)));
}

/* With any, only finds out whether there is a placement. */
static bool place_within(candidates_t *candidates, const shape_t *shape,
			 const int64_t *room, const topology_t *topology,
			 bool any, placement_t *placement)
{
	arena_t *arena = arena_create();
	shape_t own = *shape;
	job_search_t job = { 0 };
	bool found;

	if (!topology || topology->kind != TOPOLOGY_BLOCK)
		own.segment = 0;
	candidates->budget->steps -=
		(STEPS_A_RUN + STEPS_A_DEMAND * candidates->request->count) *
		(int64_t) candidates->run_count;
	found = supply_build(&job.supply, arena, candidates, &own, room,
			     topology);
	if (found) {
		search_init(&job.search, &job.supply);
		rank_leaves(&job.supply);
		found = any ? any_count_fits(&job) : run_stages(&job);
	}
	if (found && !any)
		solution_export(&job.search.best, &job.supply, job.search.skip,
				placement);
	placement->cut_short |=
		job.search.cut_short || (!found && !is_conclusive(&job));
	arena_destroy(arena);
	return found;
}

static bool belongs_in_blocks(const candidates_t *candidates)
{
	bool has_candidate = false;

	FOR_EACH (const node_run_t, node_run, candidates->runs,
		  candidates->run_count) {
		bool inside =
			membership_class(&candidates->topology->members,
					 candidates->nodes[node_run->first]);

		if (node_run->traits.required)
			return inside;
		has_candidate = has_candidate ||
				(inside && supply_covers(candidates, node_run));
	}
	return has_candidate;
}

static bool place_in_tree(candidates_t *candidates, const shape_t *shape,
			  const int64_t *room, bool any, placement_t *placement)
{
	shape_t alone = *shape;

	if (place_within(candidates, shape, room, candidates->topology, any,
			 placement))
		return true;
	/* A node under no switch is a fabric by itself. */
	alone.want_nodes = alone.max_nodes = 1;
	return shape->min_nodes <= 1 &&
	       place_within(candidates, &alone, room, NULL, any, placement);
}

static bool search_topology(candidates_t *candidates, const shape_t *shape,
			    const int64_t *room, bool any,
			    placement_t *placement)
{
	const topology_t *topology = candidates->topology;
	candidates_t outside;

	*placement = (placement_t) { 0 };
	if (topology && topology->kind == TOPOLOGY_TREE)
		return place_in_tree(candidates, shape, room, any, placement);
	if (topology && belongs_in_blocks(candidates))
		return place_within(candidates, shape, room, topology, any,
				    placement);
	if (!topology || !candidates->fabric)
		return place_within(candidates, shape, room, NULL, any,
				    placement);
	outside = *candidates;
	outside.topology = candidates->fabric;
	outside.shunned = &topology->members;
	return place_in_tree(&outside, shape, room, any, placement);
}

static place_verdict_t test_without_topology(const candidates_t *candidates,
					     const request_t *request,
					     const shape_t *shape,
					     const int64_t *room)
{
	candidates_t flat =
		*candidates; /* runs finer than need be do no harm */
	placement_t placement = { 0 };
	shape_t any_count = *shape;

	flat.topology = NULL;
	flat.request = request;
	any_count.want_nodes = shape->max_nodes;
	if (place_within(&flat, &any_count, room, NULL, true, &placement))
		return PLACE_FITS;
	return placement.cut_short ? PLACE_UNDECIDED : PLACE_NO_FIT;
}

/* An easier question may have the proof that the search did not reach. */
static bool is_refuted(const candidates_t *candidates, const shape_t *shape,
		       const int64_t *room)
{
	const request_t *request = candidates->request;
	request_t one = { 1, request->quote };
	place_verdict_t all =
		candidates->topology ? test_without_topology(
					       candidates, request, shape, room)
				     : PLACE_UNDECIDED;

	if (all != PLACE_UNDECIDED)
		return all == PLACE_NO_FIT;
	for (int i = 0; request->count > 1 && i < request->count; i++) {
		one.at[0] = request->at[i];
		if (test_without_topology(candidates, &one, shape, room) ==
		    PLACE_NO_FIT)
			return true;
	}
	return false;
}

static bool place_or_refute(candidates_t *candidates, const shape_t *shape,
			    const int64_t *room, bool any,
			    placement_t *placement)
{
	if (search_topology(candidates, shape, room, any, placement))
		return true;
	if (placement->cut_short && !shape->needs_no_proof &&
	    candidates->budget->steps > 0 &&
	    is_refuted(candidates, shape, room))
		placement->cut_short = false;
	return false;
}

static bool place(const candidates_t *given, const shape_t *shape,
		  const int64_t *room, bool any, placement_t *placement)
{
	candidates_t candidates = *given;
	budget_t own = budget_for(given->count);

	if (!candidates.budget)
		candidates.budget = &own;
	return uneven_are_open(&candidates, shape)
		       ? uneven_place(&candidates, shape, room, any,
				      place_or_refute, placement)
		       : place_or_refute(&candidates, shape, room, any,
					 placement);
}

bool place_job(candidates_t *candidates, const shape_t *shape,
	       const int64_t *room, placement_t *placement)
{
	return place(candidates, shape, room, false, placement);
}

place_verdict_t place_test(candidates_t *candidates, const shape_t *shape,
			   const int64_t *room)
{
	placement_t placement;

	if (place(candidates, shape, room, true, &placement))
		return PLACE_FITS;
	return placement.cut_short ? PLACE_UNDECIDED : PLACE_NO_FIT;
}
