/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "throttle/throttle.h"

/* No range has more points than this, so each step adds at most one. */
#define STEPS 100

typedef struct {
	const share_job_t *jobs;
	int *shares;
	ints_t rising; /* jobs */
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

static int share_at(const share_job_t *job, int step)
{
	return MIN(job->minimum + (job->asked - job->minimum) * step / STEPS,
		   job->top);
}

/* What that step would add to the job's nth layer. */
static int64_t rise_of(const filling_t *filling, int id, int nth, int step)
{
	const share_job_t *job = &filling->jobs[id];
	int share = share_at(job, step);

	return share == filling->shares[id]
		       ? 0
		       : share_cost_at(&job->costs[nth], job->minimum, share) -
				 share_cost_at(&job->costs[nth], job->minimum,
					       filling->shares[id]);
}

static void add_rises(filling_t *filling, int id, int step, int sign)
{
	const share_job_t *job = &filling->jobs[id];

	for (int i = 0; i < job->count; i++)
		filling->wanted[job->costs[i].layer] +=
			sign * rise_of(filling, id, i, step);
}

static bool meets_full_layer(const filling_t *filling, int id, int step)
{
	const share_job_t *job = &filling->jobs[id];

	for (int i = 0; i < job->count; i++) {
		if (filling->is_full[job->costs[i].layer] &&
		    rise_of(filling, id, i, step))
			return true;
	}
	return false;
}

static void stop_at_full_layers(filling_t *filling, int step)
{
	ints_t *rising = &filling->rising;
	int kept = 0;

	FOR_EACH (const int, id, rising->at, rising->count)
		filling->has_stopped[filling->jobs[*id].group] |=
			meets_full_layer(filling, *id, step);
	FOR_EACH (const int, id, rising->at, rising->count) {
		if (filling->has_stopped[filling->jobs[*id].group])
			add_rises(filling, *id, step, -1);
		else
			rising->at[kept++] = *id;
	}
	rising->count = kept;
}

static void take_step(filling_t *filling, int step)
{
	FOR_EACH (const int, id, filling->rising.at, filling->rising.count)
		add_rises(filling, *id, step, 1);
	for (int i = 0; i < filling->layers; i++)
		filling->is_full[i] |= filling->wanted[i] > filling->left[i];
	stop_at_full_layers(filling, step);
	for (int i = 0; i < filling->layers; i++) {
		filling->left[i] -= filling->wanted[i];
		filling->wanted[i] = 0;
	}
	FOR_EACH (const int, id, filling->rising.at, filling->rising.count)
		filling->shares[*id] = share_at(&filling->jobs[*id], step);
}

/* A layer that has stopped an exempt job stays full for the others. */
static void fill_class(filling_t *filling, int count, bool exempt)
{
	filling->rising.count = 0;
	for (int i = 0; i < count; i++) {
		if (filling->jobs[i].is_exempt == exempt)
			filling->rising.at[filling->rising.count++] = i;
	}
	for (int step = 1; step <= STEPS && filling->rising.count; step++)
		take_step(filling, step);
}

void shares_fill(const share_job_t *jobs, int count, const int64_t *room,
		 int layers, int *shares)
{
	arena_t *arena = arena_create();
	filling_t filling = { jobs,
			      shares,
			      { ARENA_NEW(arena, int, count) },
			      ARENA_NEW(arena, bool, count),
			      layers,
			      arena_copy(arena, room, layers * sizeof(*room)),
			      ARENA_NEW(arena, int64_t, layers),
			      ARENA_NEW(arena, bool, layers) };

	for (int i = 0; i < count; i++) {
		shares[i] = jobs[i].minimum;
		FOR_EACH (const share_cost_t, cost, jobs[i].costs,
			  jobs[i].count)
			filling.left[cost->layer] -=
				share_cost_at(cost, shares[i], shares[i]);
	}
	fill_class(&filling, count, true);
	fill_class(&filling, count, false);
	arena_destroy(arena);
}
