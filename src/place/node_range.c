/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/internal.h"

typedef struct {
	job_search_t *job;
	int low; /* the counts that are still in question */
	int high;
	int step;
	int64_t steps; /* of the budget, at the outset */
} range_t;

static bool owes_any(const supply_t *supply)
{
	for (int i = 0; i < supply->run_count; i++) {
		if (supply->runs[i].owes)
			return true;
	}
	return false;
}

/* The lowest count down to which a subset of a legal placement is legal too. */
static int monotone_floor(const job_search_t *job, int nodes, int step)
{
	const topology_t *topology = job->supply.topology;
	const shape_t *shape = job->supply.shape;

	if (shape->style == STYLE_CONSECUTIVE && job->supply.required.count)
		return owes_any(&job->supply)
			       ? nodes
			       : MIN(contiguous_floor(&job->supply), nodes);
	if (!topology || topology->kind != TOPOLOGY_BLOCK)
		return step;
	if (shape->segment)
		return shape->consolidate_segments ? nodes : step;
	return block_class_floor(topology, nodes);
}

static int tight_floor(const shape_t *shape, int nodes, int step)
{
	return shape->tight
		       ? round_up(tight_step(shape->tight, nodes)->nodes, step)
		       : 0;
}

static int count_mode_1(const candidates_t *candidates)
{
	const request_t *request = candidates->request;
	int count = 0;

	for (int i = 0; i < request->count; i++)
		count += demand_resource(candidates->model, &request->at[i])
				 ->mode == MODE_1;
	return count;
}

/* Required nodes and MODE_1 layers can make a job too small to be legal. */
static int fewest_that_fit(job_search_t *job, int low, int high, int step)
{
	const supply_t *supply = &job->supply;
	int tries = 1 + (step > 1 ? supply->required.count : 0) +
		    count_mode_1(supply->candidates);

	for (; low <= high && tries--; low += step) {
		if (dispatch_search(job, low, low, true))
			return low;
	}
	return 0;
}

/* The most nodes that the caps allow in any topology, if a flow can tell. */
static int most_under_caps(supply_t *supply, int most)
{
	if (supply->priced || !supply->families || supply->families > 2)
		return most;
	most = max_flow_take(supply, supply->ranked.at, supply->ranked.count,
			     most);
	supply_undo(supply, 0);
	return most;
}

/* Whether more than so many quarters of the budget are left. */
static bool has_steps(const range_t *range, int quarters)
{
	bool has = range->job->supply.candidates->budget->steps >
		   range->steps / 4 * quarters;

	range->job->search.cut_short |= !has;
	return has;
}

/* Where the counts begin that obey the same rules as this one. */
static int floor_of(const range_t *range, int nodes)
{
	const job_search_t *job = range->job;

	return MAX(MAX(range->low, monotone_floor(job, nodes, range->step)),
		   tight_floor(job->supply.shape, nodes, range->step));
}

static int middle_of(const range_t *range, int low)
{
	return range->high -
	       (range->high - low) / range->step / 2 * range->step;
}

/* From the top, until one set of rules lets the job fit. */
static int descend(range_t *range)
{
	int fits = 0;

	while (range->low <= range->high && has_steps(range, 3)) {
		int floor = floor_of(range, range->high);

		if ((fits = fewest_that_fit(range->job, floor, range->high,
					    range->step)))
			break;
		range->high = floor - range->step;
	}
	return fits;
}

/* With too many such sets for the budget, as if fewer nodes always fitted. */
static int descend_by_halves(range_t *range)
{
	int most = 0;

	while (range->low <= range->high && has_steps(range, 1)) {
		int middle = middle_of(range, range->low);
		int floor = floor_of(range, middle);
		int fits =
			fewest_that_fit(range->job, floor, middle, range->step);

		if (fits) {
			most = fits;
			range->low = middle + range->step;
		} else {
			range->high = floor - range->step;
		}
	}
	return most;
}

static int ascend(range_t *range, int fits)
{
	while (fits < range->high && has_steps(range, 1)) {
		int middle = middle_of(range, fits + range->step);

		if (dispatch_search(range->job, middle, middle, true))
			fits = middle;
		else
			range->high = middle - range->step;
	}
	return fits;
}

static int search_range(range_t *range)
{
	job_search_t *job = range->job;
	int capped, fits;

	if (dispatch_search(job, range->high, range->high, true))
		return range->high;
	capped = most_under_caps(&job->supply, range->high) / range->step *
		 range->step;
	if (capped < range->high && capped >= range->low &&
	    dispatch_search(job, capped, capped, true))
		return capped;
	range->high = capped - range->step;
	if (!(fits = descend(range)))
		fits = descend_by_halves(range);
	return fits ? ascend(range, fits) : 0;
}

int range_most_that_fit(job_search_t *job, int low, int high)
{
	const supply_t *supply = &job->supply;
	range_t range = { job, low, high, MAX(supply->shape->segment, 1),
			  MAX(supply->candidates->budget->steps, 0) };
	int nodes;

	job->is_growing = true;
	nodes = search_range(&range);
	job->is_growing = false;
	return nodes;
}
