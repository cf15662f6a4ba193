/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/meter.h"

#include "model/rates.h"

#define FRESH_PERIODS 3

static void identify(void *item, const char **key, uint32_t *length)
{
	*key = (const char *) &((metered_job_t *) item)->id;
	*length = sizeof(uint32_t);
}

static void free_job(void *item)
{
	xfree(((metered_job_t *) item)->stakes);
	xfree(item);
}

static bool counts(const meter_t *meter, int node)
{
	return membership_class(
		&meter->model->resources[meter->model->meter.resource].members,
		node);
}

/* Adds to the sum of each metered layer that has the node. */
static void add_over(const meter_t *meter, int node, int64_t amount,
		     int64_t *sums)
{
	for (int i = 0; amount && i < meter->resources.count; i++) {
		const resource_t *resource =
			&meter->model->resources[meter->resources.at[i]];
		const ints_t *layers =
			membership_sets(&resource->members, node);

		for (int j = 0; j < layers->count; j++)
			sums[resource->first + layers->at[j]] += amount;
	}
}

static void add_nodes(meter_t *meter)
{
	const model_t *model = meter->model;

	for (int id = 0; id < meter->node_count; id++) {
		const rate_t *rate =
			rates_of(&model->resources[model->meter.resource], id);

		if (!counts(meter, id))
			continue;
		meter->nodes[id].idle = rate ? (int) rate->idle : 0;
		add_over(meter, id, meter->nodes[id].idle, meter->measured);
		meter->unmetered++;
	}
}

meter_t *meter_create(ledger_t *ledger, time_t period)
{
	const model_t *model = ledger_model(ledger);
	arena_t *arena;
	meter_t *meter;

	if (model->meter.resource == NONE)
		return NULL;
	arena = arena_create();
	meter = ARENA_NEW(arena, meter_t, 1);
	*meter = (meter_t) {
		model,
		ledger,
		period,
		.nodes = ARENA_NEW(arena, metered_node_t, model->nodes.count),
		.node_count = model->nodes.count,
		.jobs = xhash_init(identify, free_job),
		.round = 1,
		.measured = ARENA_NEW(arena, int64_t, model->layer_count),
		.stray = ARENA_NEW(arena, int64_t, model->layer_count),
		.over_since = ARENA_NEW(arena, uint64_t, model->layer_count),
		.scratch = ARENA_NEW(arena, int64_t, model->layer_count),
		.arena = arena,
	};
	for (int id = 0; id < model->resource_count; id++) {
		if (model_is_metered(model, id))
			ints_push(arena, &meter->resources, id);
	}
	add_nodes(meter);
	return meter;
}

void meter_destroy(meter_t *meter)
{
	if (!meter)
		return;
	xhash_free(meter->jobs);
	xfree(meter->changed.at);
	arena_destroy(meter->arena);
}

metered_job_t *meter_find(const meter_t *meter, uint32_t id)
{
	return meter ? xhash_get(meter->jobs, (const char *) &id, sizeof(id))
		     : NULL;
}

static int part_of(const stake_t *stake, stake_part_t part)
{
	if (part == OF_DRAW)
		return MAX(stake->draw, 0);
	return part == OF_PRICE ? stake->price : stake->claim;
}

void meter_apply(meter_t *meter, const metered_job_t *job, stake_part_t part,
		 charge_t *charge)
{
	for (const stake_t *stake = job->stakes;
	     stake < job->stakes + job->count; stake++)
		add_over(meter, stake->node, part_of(stake, part),
			 meter->scratch);
	for (debit_t *debit = charge->at; debit < charge->at + charge->count;
	     debit++) {
		if (model_is_metered(
			    meter->model,
			    meter->model->layers[debit->layer].resource))
			debit->amount = meter->scratch[debit->layer];
		meter->scratch[debit->layer] = 0;
	}
}

static void update_claim(meter_t *meter, const metered_job_t *job)
{
	claim_t *claim = ledger_find(meter->ledger, CLAIM_HELD, job->id);
	charge_t charge = charge_copy(&claim->charge);

	meter_apply(meter, job, OF_CLAIM, &charge);
	ledger_set_charge(meter->ledger, claim, &charge);
}

static void set_stray(meter_t *meter, int id, int stray)
{
	add_over(meter, id, stray - meter->nodes[id].stray, meter->stray);
	meter->nodes[id].stray = stray;
}

static void unlink_stake(meter_t *meter, const stake_t *stake)
{
	stake_t **link = &meter->nodes[stake->node].stakes;

	while (*link != stake)
		link = &(*link)->next;
	*link = stake->next;
}

/* What the node drew with no job is no part of this job's history, but still
 * counts. */
static void add_stake(meter_t *meter, metered_job_t *job, int id, int price,
		      int least)
{
	metered_node_t *node = &meter->nodes[id];
	stake_t *stake = &job->stakes[job->count++], *old = node->stakes;

	while (old && old->job != job)
		old = old->next;
	*stake = old ? *old
		     : (stake_t) { job, .node = id, .draw = NONE,
				   .claim = MAX(MAX(price, job->stored_peak),
						node->stray) };
	stake->price = price;
	stake->least = MIN(least, price);
	stake->next = node->stakes;
	node->stakes = stake;
	set_stray(meter, id, 0);
}

metered_job_t *meter_track(meter_t *meter, const meter_entry_t *entry,
			   time_t now)
{
	metered_job_t *job = meter_find(meter, entry->id);
	metered_job_t old = job ? *job : (metered_job_t) { 0 };

	if (!job) {
		job = xmalloc(sizeof(*job));
		*job = (metered_job_t) { entry->id,
					 .stored_peak = entry->stored_peak,
					 .since = now };
		xhash_add(meter->jobs, job);
	}
	job->stakes = xcalloc(entry->nodes->count + 1, sizeof(stake_t));
	job->count = 0;
	for (int i = 0; i < entry->nodes->count; i++) {
		if (counts(meter, entry->nodes->at[i]))
			add_stake(meter, job, entry->nodes->at[i],
				  entry->prices[i], entry->leasts[i]);
	}
	for (int i = 0; i < old.count; i++)
		unlink_stake(meter, &old.stakes[i]);
	xfree(old.stakes);
	update_claim(meter, job);
	ledger_set_stray(meter->ledger, meter->stray);
	return job;
}

void meter_forget(meter_t *meter, uint32_t id)
{
	const metered_job_t *job = meter_find(meter, id);

	if (!job)
		return;
	for (const stake_t *stake = job->stakes;
	     stake < job->stakes + job->count; stake++) {
		meter->nodes[stake->node].is_awaited |= job->is_victim;
		unlink_stake(meter, stake);
	}
	xhash_delete(meter->jobs, (const char *) &id, sizeof(id));
}

static void note_change(meter_t *meter, metered_job_t *job)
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

/* Trust lowers a claim, and never raises one beyond what was drawn. */
static int claim_of(const metering_t *rules, const stake_t *stake)
{
	int peak = MAX(stake->peak, stake->job->stored_peak);
	int64_t with_margin =
		divide_up((int64_t) peak * (100 + rules->margin), 100);

	if (!rules->trust_after || stake->watched < rules->trust_after)
		return MAX(MAX(stake->price, stake->job->stored_peak),
			   stake->draw);
	return MAX(MAX(peak, stake->draw),
		   (int) MIN(stake->price, MAX(stake->least, with_margin)));
}

/* By their prices, or equally if all are 0. The parts add up exactly. */
static void share_out(meter_t *meter, metered_node_t *node, time_t from,
		      time_t now)
{
	int64_t draw = MAX(node->watts - node->idle, 0), weights = 0, jobs = 0;

	for (const stake_t *stake = node->stakes; stake;
	     stake = stake->next, jobs++)
		weights += stake->price;
	for (stake_t *stake = node->stakes; stake;
	     stake = stake->next, jobs--) {
		bool is_free = !weights;

		stake->draw = (int) (is_free ? draw / MAX(jobs, 1)
					     : draw * stake->price / weights);
		draw -= stake->draw;
		weights -= stake->price;
		/* A first reading may still be of the job before. */
		if (now - stake->job->since >= meter->period)
			stake->peak = MAX(stake->peak, stake->draw);
		if (!stake->job->is_suspended)
			stake->watched +=
				MAX(now - MAX(from, stake->job->since), 0);
		stake->claim = claim_of(&meter->model->meter, stake);
		note_change(meter, stake->job);
	}
}

static void set_watts(meter_t *meter, int id, int watts)
{
	metered_node_t *node = &meter->nodes[id];

	add_over(meter, id,
		 (int64_t) (watts ? watts : node->idle) -
			 (node->watts ? node->watts : node->idle),
		 meter->measured);
	meter->unmetered += !watts - !node->watts;
	node->watts = watts;
}

static void take_reading(meter_t *meter, int id, int watts, time_t now)
{
	metered_node_t *node = &meter->nodes[id];
	time_t from = node->watts ? MAX(node->seen,
					now - FRESH_PERIODS * meter->period)
				  : now;

	set_watts(meter, id, watts);
	share_out(meter, node, from, now);
	set_stray(meter, id, node->stakes ? 0 : MAX(watts - node->idle, 0));
	node->round = meter->round;
	node->is_awaited = false;
}

static void lose_reading(meter_t *meter, int id)
{
	set_watts(meter, id, 0);
	for (stake_t *stake = meter->nodes[id].stakes; stake;
	     stake = stake->next) {
		stake->draw = NONE;
		stake->claim = MAX(stake->claim, stake->price);
		note_change(meter, stake->job);
	}
}

void meter_read(meter_t *meter, int id, const reading_t *reading, time_t now)
{
	metered_node_t *node = counts(meter, id) ? &meter->nodes[id] : NULL;
	bool is_new,
		is_sound = reading->watts &&
			   reading->watts <= MIN(reading->most, MOST_AMOUNT);

	if (!node)
		return;
	node->visited = meter->round;
	is_new = reading->poll_time != node->poll_time ||
		 reading->watts != node->given;
	if (is_new && is_sound)
		take_reading(meter, id, (int) reading->watts, now);
	else if (node->watts &&
		 (is_new || now - node->seen > FRESH_PERIODS * meter->period))
		lose_reading(meter, id);
	if (is_new) {
		node->poll_time = reading->poll_time;
		node->given = reading->watts;
		node->seen = now;
	}
	/* No reading will come from these. */
	if (!node->watts && (reading->is_down || reading->is_off))
		node->is_awaited = false;
	if (!node->watts && reading->is_off)
		set_stray(meter, id, 0);
}

metered_job_t *meter_next_changed(meter_t *meter)
{
	while (meter->changed.count) {
		metered_job_t *job = meter_find(
			meter, meter->changed.at[--meter->changed.count]);

		if (!job || !job->has_changed)
			continue;
		job->has_changed = false;
		update_claim(meter, job);
		return job;
	}
	return NULL;
}

void meter_end_round(meter_t *meter)
{
	ledger_set_stray(meter->ledger, meter->stray);
	meter->round++;
}

stake_sums_t meter_sum(const metered_job_t *job)
{
	stake_sums_t sums = { .peak = job->stored_peak };
	bool is_metered = false;

	for (const stake_t *stake = job->stakes;
	     stake < job->stakes + job->count; stake++) {
		int peak = MAX(stake->peak, job->stored_peak);

		sums.price += stake->price;
		sums.claim += stake->claim;
		sums.draw += stake->draw == NONE ? stake->price : stake->draw;
		sums.peak = MAX(sums.peak, peak);
		if ((peak = MAX(peak, stake->draw)) > stake->price)
			sums.highest_overdraft =
				MAX(sums.highest_overdraft, peak);
		is_metered |= stake->draw != NONE;
	}
	sums.draw = is_metered ? sums.draw : NONE;
	return sums;
}
