/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "throttle/throttle.h"

/* No range has more points than this, so each step adds at most one. */
#define STEPS 100

/*
 * What a job costs one layer at its present share, and what its next would add.
 */
typedef struct {
	share_cost_t cost;
	int64_t now;
	int64_t rise;
} rising_cost_t;

typedef struct {
	const share_job_t *job;
	rising_cost_t *costs;
	int share;
	int next;
} rising_job_t;

typedef struct {
	rising_job_t *jobs;
	ints_t rising; /* of those */
	bool *has_stopped; /* by group */

	/* By layer. */
	int layers;
	int64_t *left;
	int64_t *wanted;
	bool *is_full;
} filling_t;

int64_t share_cost_at(const share_cost_t *cost, int minimum, int share)
{
	int64_t added = share > minimum
				? divide_up(cost->swing * (share - minimum),
					    100 - minimum)
				: 0;

	return MIN(cost->least + added, cost->most);
}

/* The last step's rise stands, since the job has not stopped. */
static void propose_rise(filling_t *filling, rising_job_t *own, int step)
{
	const share_job_t *job = own->job;

	own->share = own->next;
	own->next =
		MIN(job->minimum + (job->asked - job->minimum) * step / STEPS,
		    job->top);
	FOR_EACH (rising_cost_t, one, own->costs, job->count) {
		one->now += one->rise;
		one->rise = own->next == own->share
				    ? 0
				    : share_cost_at(&one->cost, job->minimum,
						    own->next) -
					      one->now;
		filling->wanted[one->cost.layer] += one->rise;
	}
}

static void stop_at_full_layers(filling_t *filling)
{
	ints_t *rising = &filling->rising;
	int kept = 0;

	FOR_EACH (const int, id, rising->at, rising->count) {
		const rising_job_t *own = &filling->jobs[*id];

		FOR_EACH (const rising_cost_t, one, own->costs, own->job->count)
			filling->has_stopped[own->job->group] |=
				one->rise && filling->is_full[one->cost.layer];
	}
	FOR_EACH (const int, id, rising->at, rising->count) {
		rising_job_t *own = &filling->jobs[*id];

		if (!filling->has_stopped[own->job->group]) {
			rising->at[kept++] = *id;
			continue;
		}
		own->next = own->share;
		FOR_EACH (const rising_cost_t, one, own->costs, own->job->count)
			filling->wanted[one->cost.layer] -= one->rise;
	}
	rising->count = kept;
}

static void take_step(filling_t *filling, int step)
{
	FOR_EACH (const int, id, filling->rising.at, filling->rising.count)
		propose_rise(filling, &filling->jobs[*id], step);
	for (int i = 0; i < filling->layers; i++)
		filling->is_full[i] |= filling->wanted[i] > filling->left[i];
	stop_at_full_layers(filling);
	for (int i = 0; i < filling->layers; i++) {
		filling->left[i] -= filling->wanted[i];
		filling->wanted[i] = 0;
	}
}

/* A layer that has stopped an exempt job stays full for the others. */
static void fill_class(filling_t *filling, int count, bool exempt)
{
	filling->rising.count = 0;
	for (int i = 0; i < count; i++) {
		if (filling->jobs[i].job->is_exempt == exempt)
			filling->rising.at[filling->rising.count++] = i;
	}
	for (int step = 1; step <= STEPS && filling->rising.count; step++)
		take_step(filling, step);
}

static rising_job_t start_at_minimum(arena_t *arena, filling_t *filling,
				     const share_job_t *job)
{
	rising_job_t own = { job, ARENA_NEW(arena, rising_cost_t, job->count),
			     job->minimum, job->minimum };

	for (int i = 0; i < job->count; i++) {
		own.costs[i] = (rising_cost_t) {
			job->costs[i], share_cost_at(&job->costs[i],
						     job->minimum, job->minimum)
		};
		filling->left[job->costs[i].layer] -= own.costs[i].now;
	}
	return own;
}

void shares_fill(const share_job_t *jobs, int count, const int64_t *room,
		 int layers, int *shares)
{
	arena_t *arena = arena_create();
	filling_t filling = { ARENA_NEW(arena, rising_job_t, count),
			      { ARENA_NEW(arena, int, count) },
			      ARENA_NEW(arena, bool, count),
			      layers,
			      arena_copy(arena, room, layers * sizeof(*room)),
			      ARENA_NEW(arena, int64_t, layers),
			      ARENA_NEW(arena, bool, layers) };

	for (int i = 0; i < count; i++)
		filling.jobs[i] = start_at_minimum(arena, &filling, &jobs[i]);
	fill_class(&filling, count, true);
	fill_class(&filling, count, false);
	for (int i = 0; i < count; i++)
		shares[i] = filling.jobs[i].next;
	arena_destroy(arena);
}
