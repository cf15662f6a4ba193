/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cluster.h"

const uint32_t layer_nodes[C_LAYERS] = { 0x0f, 0xf0, 0xff, 0x0f, 0xf0 };

static int cost(const c_job_t *job, uint32_t nodes, int layer)
{
	int inside = __builtin_popcount(nodes & layer_nodes[layer]);
	int dear =
		__builtin_popcount(nodes & layer_nodes[layer] & C_DEAR_NODES);

	if (layer > HALL)
		return inside ? job->link : 0;
	return job->power * inside +
	       (job->share * C_DEAR_RATE + 99) / 100 * dear +
	       (job->share * C_CHEAP_RATE + 99) / 100 * (inside - dear);
}

/* A job that is past its time, or completing, may leave at any moment. */
static time_t end_of(const cluster_t *cluster, const c_job_t *job)
{
	time_t end = job->state == RUNNING ? job->start + job->limit : 0;

	if (job->state != RUNNING && job->state != COMPLETING)
		return 0;
	return end > cluster->now ? end : cluster->now + 1;
}

static time_t plan_end(const cluster_t *cluster, const c_plan_t *plan)
{
	time_t end = plan->start + plan->job->limit;

	return end > cluster->now ? end : cluster->now + 1;
}

bool cluster_may_preempt(const cluster_t *cluster, int tier,
			 const c_job_t *victim)
{
	return cluster->preempts && victim->state == RUNNING &&
	       victim->tier < tier;
}

static int use_at(const cluster_t *cluster, const c_outlook_t *outlook,
		  int layer, time_t start, time_t when)
{
	int drawn[C_RESERVATIONS + 1] = { 0 }, use;

	for (int id = 1; id <= cluster->job_count; id++) {
		const c_job_t *job = &cluster->jobs[id];

		if (!outlook->freed[id] && when < end_of(cluster, job))
			drawn[job->reservation] += cost(job, job->nodes, layer);
	}
	for (int i = 0; i < outlook->plan_count; i++) {
		const c_plan_t *plan = &outlook->plans[i];
		bool yields = outlook->job->no_reserve && cluster->preempts;

		if (plan->start <= when && when < plan_end(cluster, plan) &&
		    !(yields && plan->start >= start + 60))
			drawn[plan->job->reservation] +=
				cost(plan->job, plan->nodes, layer);
	}
	use = drawn[0];
	for (int i = 0; i < cluster->reservation_count; i++) {
		const c_reservation_t *own = &cluster->reservations[i];
		bool binds = own->start <= when && when < own->end &&
			     outlook->job->reservation != i + 1 &&
			     (layer == own->layer || layer == HALL);

		use += binds && own->amount > drawn[i + 1] ? own->amount
							   : drawn[i + 1];
	}
	return use;
}

/* Every time at which anything starts or ends, in no order. */
static int list_events(const cluster_t *cluster, const c_outlook_t *outlook,
		       time_t *times)
{
	int count = 0;

	for (int id = 1; id <= cluster->job_count; id++) {
		if (end_of(cluster, &cluster->jobs[id]))
			times[count++] = end_of(cluster, &cluster->jobs[id]);
	}
	for (int i = 0; i < outlook->plan_count; i++) {
		times[count++] = outlook->plans[i].start;
		times[count++] = plan_end(cluster, &outlook->plans[i]);
	}
	for (int i = 0; i < cluster->reservation_count; i++) {
		times[count++] = cluster->reservations[i].start;
		times[count++] = cluster->reservations[i].end;
	}
	return count;
}

static void find_room(const cluster_t *cluster, const c_outlook_t *outlook,
		      time_t start, int *room)
{
	time_t times[4 * C_JOBS] = { start };
	int count = 1 + list_events(cluster, outlook, times + 1);

	for (int layer = 0; layer < C_LAYERS; layer++) {
		room[layer] = cluster->caps[layer];
		for (int i = 0; i < count; i++) {
			int left;

			if (times[i] < start ||
			    times[i] >= start + outlook->job->limit)
				continue;
			left = cluster->caps[layer] -
			       use_at(cluster, outlook, layer, start, times[i]);
			room[layer] = left < room[layer] ? left : room[layer];
		}
	}
}

static bool is_within(const c_job_t *job, uint32_t nodes, const int *room)
{
	for (int layer = 0; layer < C_LAYERS; layer++) {
		if (cost(job, nodes, layer) &&
		    cost(job, nodes, layer) > room[layer])
			return false;
	}
	return true;
}

bool cluster_can_pay(const cluster_t *cluster, const c_outlook_t *outlook,
		     uint32_t nodes, time_t start)
{
	int room[C_LAYERS];

	find_room(cluster, outlook, start, room);
	return is_within(outlook->job, nodes, room);
}

uint32_t cluster_free_at(const cluster_t *cluster, const c_outlook_t *outlook,
			 time_t when)
{
	uint32_t free = C_ALL & ~cluster->down;

	for (int id = 1; id <= cluster->job_count; id++) {
		const c_job_t *job = &cluster->jobs[id];

		if (when < end_of(cluster, job) &&
		    !(outlook->freed[id] && job->state == RUNNING))
			free &= ~job->nodes;
	}
	return free;
}

bool cluster_fits(const cluster_t *cluster, const c_outlook_t *outlook,
		  uint32_t nodes, time_t start)
{
	int room[C_LAYERS];

	nodes &= cluster_free_at(cluster, outlook, start);
	if (__builtin_popcount(nodes) < outlook->job->size)
		return false;
	find_room(cluster, outlook, start, room);
	for (uint32_t set = nodes; set; set = (set - 1) & nodes) {
		if (__builtin_popcount(set) == outlook->job->size &&
		    is_within(outlook->job, set, room))
			return true;
	}
	return false;
}

time_t cluster_earliest(const cluster_t *cluster, const c_outlook_t *outlook,
			uint32_t nodes, time_t start, time_t end)
{
	time_t times[4 * C_JOBS] = { start }, best = 0;
	int count = 1 + list_events(cluster, outlook, times + 1);

	for (int i = 0; i < count; i++) {
		if (times[i] >= start && (!end || times[i] <= end) &&
		    (!best || times[i] < best) &&
		    cluster_fits(cluster, outlook, nodes, times[i]))
			best = times[i];
	}
	return best;
}

int cluster_use(const cluster_t *cluster, int layer)
{
	int use = 0;

	for (int id = 1; id <= cluster->job_count; id++) {
		if (end_of(cluster, &cluster->jobs[id]))
			use += cost(&cluster->jobs[id], cluster->jobs[id].nodes,
				    layer);
	}
	return use;
}
