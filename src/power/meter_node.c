/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "power/internal.h"

#define SETTLE_PERIODS 3

/* What is still to be shared among a node's running jobs. */
typedef struct {
	int64_t priced; /* watts, for those that pay */
	int64_t prices;
	int64_t unpriced; /* watts, for those that pay nothing */
	int64_t free_jobs;
} sharing_t;

bool meter_node_counts(const meter_t *meter, int id)
{
	return membership_class(
		&meter->model->resources[meter->model->meter.resource].members,
		id);
}

void meter_add_over(const meter_t *meter, int id, int64_t amount, int64_t *sums)
{
	for (int i = 0; amount && i < meter->resources.count; i++) {
		const resource_t *resource =
			&meter->model->resources[meter->resources.at[i]];
		const ints_t *layers = membership_sets(&resource->members, id);

		for (int j = 0; j < layers->count; j++)
			sums[resource->first + layers->at[j]] += amount;
	}
}

void meter_note_change(meter_t *meter, metered_job_t *job)
{
	ints_t *changed = &meter->changed;

	if (job->has_changed)
		return;
	job->has_changed = true;
	if (!(changed->count & (changed->count - 1)))
		xrealloc_nz(changed->at,
			    MAX(2 * changed->count, 1) * sizeof(int));
	changed->at[changed->count++] = (int) job->id;
}

void meter_node_tally(meter_t *meter, int id)
{
	metered_node_t *node = &meter->nodes[id];
	int64_t claims = 0, proven = 0, tallies[TALLIES];
	int idle = node->watts	  ? MIN(node->watts, node->idle)
		   : node->is_off ? node->off
				  : node->idle;

	for (const alloc_t *alloc = node->allocs; alloc; alloc = alloc->next) {
		claims += alloc->claim;
		proven += alloc->proven;
	}
	tallies[TALLY_MEASURED] =
		node->watts ? node->watts : idle + MAX(claims, node->above);
	tallies[TALLY_STRAY] = MAX(node->above - claims, 0);
	tallies[TALLY_PROVEN_STRAY] = MAX(node->jobless - claims, 0);
	tallies[TALLY_JOBLESS] = idle + node->jobless;
	tallies[TALLY_PROVEN] = tallies[TALLY_JOBLESS] + proven;
	for (int i = 0; i < TALLIES; i++) {
		meter_add_over(meter, id, tallies[i] - node->tallies[i],
			       meter->tallies[i]);
		node->tallies[i] = tallies[i];
	}
}

/* Nobody knows how much of a shared node's draw was that job's; all may be. */
void meter_node_note_stop(meter_t *meter, const alloc_t *stopped, time_t now)
{
	metered_node_t *node = &meter->nodes[stopped->node];

	node->residue =
		MAX(MAX(node->residue, node->above), MAX(stopped->price, 1));
	node->stopped = now;
	for (alloc_t *alloc = node->allocs; alloc; alloc = alloc->next) {
		meter_add_over(meter, alloc->node, -alloc->proven,
			       meter->over_by);
		alloc->proven = 0;
		if (alloc->job == stopped->job || alloc->draw <= alloc->price)
			continue;
		alloc->draw = alloc->price;
		alloc->claim = meter_alloc_claim(&meter->model->meter, alloc);
		meter_note_change(meter, alloc->job);
	}
}

/* Trust lowers a claim, and never raises one beyond what was drawn. */
int meter_alloc_claim(const metering_t *rules, const alloc_t *alloc)
{
	int64_t with_margin =
		divide_up((int64_t) alloc->peak * (100 + rules->margin), 100);
	/*
	 * A peak that its full share allowed says nothing against a lower one.
	 */
	int peak = MIN(alloc->peak, alloc->price) +
		   MAX(alloc->peak - alloc->allowed.asked, 0);

	if (!rules->trust_after || alloc->watched < rules->trust_after)
		return MAX(alloc->price, alloc->draw);
	return MAX(MAX(peak, alloc->draw),
		   (int) MIN(alloc->price, MAX(alloc->least, with_margin)));
}

int meter_alloc_booked(const alloc_t *alloc)
{
	int64_t over = alloc->claim - alloc->price;

	return (int) (over < 0 ? MIN(alloc->claim, alloc->planned)
			       : MIN(alloc->planned + over, MOST_AMOUNT));
}

/* What it draws beyond its price stays, and so does trust. */
static void move_price(alloc_t *alloc, int price)
{
	int64_t over = alloc->claim - alloc->price;

	alloc->claim = (int) (over < 0 ? MIN(alloc->claim, price)
				       : MIN(price + over, MOST_AMOUNT));
	alloc->price = price;
}

void meter_allow(meter_t *meter, alloc_t *alloc, allowance_t allowed,
		 time_t now)
{
	if (allowed.now < alloc->allowed.now)
		alloc->fell = now;
	alloc->is_throttled = true;
	alloc->allowed = allowed;
	move_price(alloc, alloc->draw == NONE ? allowed.now
					      : MAX(alloc->price, allowed.now));
	meter_node_tally(meter, alloc->node);
}

static time_t settle_seconds(const meter_t *meter, const metered_node_t *node)
{
	return MAX(METER_SETTLE_SECONDS,
		   SETTLE_PERIODS *
			   sensor_period(&node->sensor, meter->period)) +
	       meter->period;
}

/*
 * The price follows the readings down, so that a lag is not taken for an
 * overdraw.
 */
static void follow_fall(alloc_t *alloc, bool has_settled)
{
	int shown = alloc->draw - MAX(alloc->claim - alloc->price, 0);

	move_price(alloc, has_settled ? alloc->allowed.now
				      : MAX(MIN(shown, alloc->price),
					    alloc->allowed.now));
}

static bool is_running(const alloc_t *alloc)
{
	return alloc->job->activity == ACTIVITY_RUNNING;
}

/*
 * Jobs share a reading by their prices. A job that pays nothing has not said
 * what it draws, so whatever passes the others' prices is its own.
 */
static sharing_t begin_sharing(const metered_node_t *node, int64_t watts)
{
	sharing_t sharing = { 0 };

	for (const alloc_t *alloc = node->allocs; alloc; alloc = alloc->next) {
		sharing.prices += is_running(alloc) ? alloc->price : 0;
		sharing.free_jobs += is_running(alloc) && !alloc->price;
	}
	sharing.unpriced =
		sharing.free_jobs ? MAX(watts - sharing.prices, 0) : 0;
	sharing.priced = watts - sharing.unpriced;
	return sharing;
}

/* The parts add up exactly. */
static int take_share(sharing_t *sharing, int price)
{
	int64_t *watts = price ? &sharing->priced : &sharing->unpriced;
	int64_t *weights = price ? &sharing->prices : &sharing->free_jobs;
	int64_t weight = MAX(price, 1);
	int64_t part = *watts * weight / MAX(*weights, weight);

	*watts -= part;
	*weights -= weight;
	return (int) part;
}

/*
 * What jobs that have stopped may account for, of a reading that looks back to
 * that time. While they are in the sensor's sight that is all of it. Afterwards
 * it falls with the readings, and in the end is dropped.
 */
static int residue_in(const meter_t *meter, metered_node_t *node, time_t from,
		      bool is_first, time_t now)
{
	if (now - node->stopped > settle_seconds(meter, node))
		node->residue = 0;
	else if (node->residue && (from < node->stopped || is_first))
		node->residue = MAX(node->residue, node->above);
	else
		node->residue = MIN(node->residue, node->above);
	return MIN(node->residue, node->above);
}

static void share_out(meter_t *meter, metered_node_t *node, time_t watched_from,
		      int full, time_t now)
{
	/* A sample waits for a poll, and may lag by the sensor's period. */
	time_t from = now - meter->period -
		      sensor_period(&node->sensor, meter->period);
	int own = node->above -
		  residue_in(meter, node, from, watched_from == now, now),
	    running = 0;
	sharing_t proven = begin_sharing(node, own);
	sharing_t drawn =
		begin_sharing(node, MAX(own, MIN(node->above, proven.prices)));

	for (const alloc_t *alloc = node->allocs; alloc; alloc = alloc->next)
		running += is_running(alloc);
	node->jobless = running ? 0 : MIN(own, full);
	for (alloc_t *alloc = node->allocs; alloc; alloc = alloc->next) {
		const metered_job_t *job = alloc->job;

		alloc->draw = alloc->proven = 0;
		if (job->activity == ACTIVITY_LEAVING)
			continue;
		if (is_running(alloc)) {
			alloc->draw = take_share(&drawn, alloc->price);
			alloc->proven = take_share(&proven, alloc->price) *
					(job->since <= from);
			alloc->is_alone = running == 1;
		}
		if (is_running(alloc) &&
		    alloc->allowed.now >= alloc->allowed.asked)
			alloc->watched +=
				MAX(now - MAX(watched_from, job->since), 0);
		follow_fall(alloc,
			    now - alloc->fell > settle_seconds(meter, node));
		alloc->proven = MAX(
			alloc->proven - (alloc->price - alloc->allowed.least),
			0);
		/* A first reading may still be of the job before. */
		if (now - job->since >= meter->period)
			alloc->peak = MAX(alloc->peak, alloc->draw);
		alloc->claim = meter_alloc_claim(&meter->model->meter, alloc);
	}
}

static void lose_reading(metered_node_t *node)
{
	node->jobless = 0;
	for (alloc_t *alloc = node->allocs; alloc; alloc = alloc->next) {
		alloc->draw = NONE;
		alloc->proven = 0;
		move_price(alloc, alloc->allowed.now);
		alloc->claim = MAX(alloc->claim, alloc->price);
	}
}

static bool has_trusted_alloc(const metered_node_t *node)
{
	for (const alloc_t *alloc = node->allocs; alloc; alloc = alloc->next) {
		if (alloc->claim < alloc->price)
			return true;
	}
	return false;
}

bool meter_node_read(meter_t *meter, int id, const reading_t *reading,
		     time_t now)
{
	metered_node_t *node = &meter->nodes[id];
	sensor_t *sensor = &node->sensor;
	bool was_stale = sensor_is_stale(sensor, meter->period, now);
	time_t watched_from = node->watts && !was_stale ? sensor->seen : now;
	bool is_new =
		sensor_take(sensor, reading->watts, reading->poll_time, now);
	bool is_read = is_new && reading->watts &&
		       reading->watts <= MIN(reading->most, MOST_AMOUNT);
	bool is_lost = !is_read && (is_new || was_stale) &&
		       (node->watts || has_trusted_alloc(node));
	bool is_off = reading->is_off && !is_read && (is_lost || !node->watts);

	node->visited = meter->round;
	/* A job that is slow to go may be drawing yet. */
	if (reading->is_completing)
		node->stopped = now;
	if (!is_read && !is_lost && is_off == node->is_off)
		return false;
	meter->unmetered -= !node->watts && !node->is_off;
	if (is_read || is_lost)
		node->watts = is_read ? (int) reading->watts : 0;
	meter->unmetered += !node->watts && !is_off;
	if (is_read || is_off)
		node->above = MAX(node->watts - node->idle, 0);
	node->is_off = is_off;
	if (is_read) {
		node->round = meter->round;
		share_out(meter, node, watched_from, reading->full, now);
	} else if (is_lost) {
		lose_reading(node);
	}
	meter_node_tally(meter, id);
	return true;
}
