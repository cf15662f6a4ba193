/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "hall.h"

#define FULL_RATE (PACKAGES * PACKAGE_RATE)
#define SLOW_POLLS 6

int hall_limits[HALL_NODES * PACKAGES];

static device_status_t read_limit(uint32_t number, power_limit_t *limit,
				  const char **why)
{
	(void) why;
	*limit = (power_limit_t) { (int64_t) hall_limits[number] * WATT,
				   (int64_t) PACKAGE_RATE * WATT,
				   (int64_t) PACKAGE_LEAST * WATT };
	return DEVICE_OK;
}

static device_status_t write_limit(uint32_t number, int64_t limit,
				   const char **why)
{
	(void) why;
	hall_limits[number] = (int) (limit / WATT);
	return DEVICE_OK;
}

const device_driver_t hall_driver = { "package", read_limit, write_limit };

int hall_right_limit(const hall_t *hall, int node, int package, int site_limit)
{
	int running = NONE, suspended = 0;

	FOR_JOBS (hall, job) {
		if (!job_is_on(job, node) || !(job->packages >> package & 1))
			continue;
		if (job->activity == ACTIVITY_SUSPENDED)
			suspended = MAX(suspended, job->cut);
		else
			running = MAX(running, job->cut);
	}
	return MAX(site_limit - (running == NONE ? suspended : running),
		   PACKAGE_LEAST);
}

unsigned hall_packages_taken(const hall_t *hall, int node)
{
	unsigned taken = 0;

	FOR_JOBS (hall, job) {
		if (job_is_on(job, node) && job->activity != ACTIVITY_SUSPENDED)
			taken |= job->packages;
	}
	return taken;
}

static bool has_job(const hall_t *hall, int node, activity_t activity)
{
	FOR_JOBS (hall, job) {
		if (job_is_on(job, node) && job->activity == activity)
			return true;
	}
	return false;
}

static int true_draw(const hall_t *hall, int node)
{
	int watts = hall->nodes[node].rogue;

	FOR_JOBS (hall, job) {
		if (job_is_on(job, node) &&
		    (job->activity == ACTIVITY_RUNNING ||
		     (job->activity == ACTIVITY_LEAVING && job->draws_on)))
			watts += job->draw;
	}
	return watts;
}

static int sample_of(const hall_node_t *node)
{
	int sum = 0;

	if (node->sensor == SENSOR_SLOW)
		return node->past[SLOW_POLLS - 1];
	if (node->sensor != SENSOR_AVERAGING)
		return node->past[node->sensor == SENSOR_LATE];
	for (int i = 0; i < SLOW_POLLS; i++)
		sum += node->past[i];
	return sum / SLOW_POLLS;
}

void hall_poll(hall_t *hall, time_t now)
{
	hall->polls++;
	for (int i = 0; i < HALL_NODES; i++) {
		hall_node_t *node = &hall->nodes[i];

		memmove(node->past + 1, node->past,
			sizeof(node->past) - sizeof(int));
		node->past[0] = true_draw(hall, i);
		node->reading.most = hall->has_rates
					     ? 2 * (NODE_IDLE + FULL_RATE)
					     : UNLIMITED;
		node->reading.full = hall->has_rates ? FULL_RATE : 0;
		node->reading.is_completing =
			has_job(hall, i, ACTIVITY_LEAVING);
		if (node->silent_polls && node->silent_polls--)
			continue;
		if (node->sensor == SENSOR_SLOW &&
		    (hall->polls + i) % SLOW_POLLS)
			continue;
		node->reading.watts = NODE_IDLE + sample_of(node) + node->spike;
		node->reading.poll_time = now + 1000L * i;
		node->spike = 0;
	}
}

/* Jobs that share a node share its reading, so any may be put down for all of
 * it. */
static int64_t most_on_node(const hall_t *hall, int id, unsigned gone,
			    bool by_claims)
{
	const hall_node_t *node = &hall->nodes[id];
	int64_t drawn = node->most_rogue + by_claims * node->most_spike,
		prices = 0;
	bool has_stayer = false;
	int jobs = 0;

	FOR_JOBS (hall, job) {
		bool stays = job->activity != ACTIVITY_LEAVING &&
			     !(gone >> (job - hall->jobs) & 1);

		if (!job_is_on(job, id))
			continue;
		has_stayer |= stays &&
			      (by_claims || job->activity == ACTIVITY_RUNNING);
		jobs++;
		prices += stays ? job->price : 0;
		if (job->activity == ACTIVITY_RUNNING || (by_claims && stays))
			drawn += job->most_drawn;
	}
	if (!has_stayer)
		return MIN(node->most_rogue + by_claims * node->most_spike,
			   node->reading.full);
	if (!by_claims)
		return drawn;
	return jobs == 1 ? MAX(prices, drawn) : prices + drawn;
}

int64_t hall_most_load(const hall_t *hall, int layer, unsigned gone,
		       bool by_claims)
{
	int64_t load = 0;

	for (int i = 0; i < HALL_NODES; i++) {
		if (layer_has(layer, i))
			load += NODE_IDLE +
				most_on_node(hall, i, gone, by_claims);
	}
	return load;
}

/* A node with a job that is slow to go, or with a reading that cannot be true,
 * proves nothing. */
bool hall_has_curable_excess(const hall_t *hall, int layer)
{
	int64_t load = 0, jobless = 0;

	for (int i = 0; i < HALL_NODES; i++) {
		const hall_node_t *node = &hall->nodes[i];
		bool is_busy = has_job(hall, i, ACTIVITY_RUNNING);
		int rogue = MIN(node->rogue, node->reading.full);

		if (!layer_has(layer, i))
			continue;
		load += NODE_IDLE;
		jobless += NODE_IDLE + (is_busy ? 0 : rogue);
		if (!has_job(hall, i, ACTIVITY_LEAVING) &&
		    node->reading.watts <= node->reading.most)
			load += is_busy ? true_draw(hall, i) : rogue;
	}
	return load > hall->counts[layer] && jobless <= hall->counts[layer];
}
