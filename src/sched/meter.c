/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/meter.h"

#include "model/rates.h"
#include "sched/meter_node.h"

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

static void add_nodes(meter_t *meter, bool has_history, time_t now)
{
	const model_t *model = meter->model;

	for (int id = 0; id < meter->node_count; id++) {
		const rate_t *rate =
			rates_of(&model->resources[model->meter.resource], id);

		if (!meter_node_counts(meter, id))
			continue;
		meter->nodes[id] =
			(metered_node_t) { .sensor.seen = now,
					   .idle = rate ? (int) rate->idle : 0,
					   .residue = has_history,
					   .stopped = now };
		meter_node_tally(meter, id);
		meter->unmetered++;
	}
}

meter_t *meter_create(ledger_t *ledger, time_t period, bool has_history,
		      time_t now)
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
		.over_since = ARENA_NEW(arena, uint64_t, model->layer_count),
		.over_by = ARENA_NEW(arena, int64_t, model->layer_count),
		.scratch = ARENA_NEW(arena, int64_t, model->layer_count),
		.arena = arena,
	};
	for (int id = 0; id < model->resource_count; id++) {
		if (model_is_metered(model, id))
			ints_push(arena, &meter->resources, id);
	}
	for (int i = 0; i < TALLIES; i++)
		meter->tallies[i] =
			ARENA_NEW(arena, int64_t, model->layer_count);
	add_nodes(meter, has_history, now);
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

static void apply(meter_t *meter, const metered_job_t *job, bool is_proven,
		  charge_t *charge)
{
	for (const stake_t *stake = job->stakes;
	     stake < job->stakes + job->count; stake++)
		meter_add_over(meter, stake->node,
			       is_proven ? stake->proven : stake->claim,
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

void meter_apply_claim(meter_t *meter, const metered_job_t *job,
		       charge_t *charge)
{
	apply(meter, job, false, charge);
}

void meter_apply_proven(meter_t *meter, const metered_job_t *job,
			charge_t *charge)
{
	apply(meter, job, true, charge);
}

static void update_claim(meter_t *meter, const metered_job_t *job)
{
	claim_t *claim = ledger_find(meter->ledger, CLAIM_HELD, job->id);
	charge_t charge = charge_copy(&claim->charge);

	meter_apply_claim(meter, job, &charge);
	ledger_set_charge(meter->ledger, claim, &charge);
}

/* What a stop takes off its neighbours' claims goes to what strays, so both
 * change together. */
static void update_ledger(meter_t *meter)
{
	for (int i = meter->booked; i < meter->changed.count; i++) {
		const metered_job_t *job =
			meter_find(meter, meter->changed.at[i]);

		if (job)
			update_claim(meter, job);
	}
	meter->booked = meter->changed.count;
	ledger_set_stray(meter->ledger, meter->tallies[TALLY_STRAY]);
}

/* If the job has no other stake there, its claim leaves the last reading too.
 */
static void drop_stake(meter_t *meter, stake_t *stake, time_t now)
{
	metered_node_t *node = &meter->nodes[stake->node];
	stake_t **link = &node->stakes;
	bool stays = false;

	for (; *link != stake; link = &(*link)->next)
		stays |= (*link)->job == stake->job;
	*link = stake->next;
	if (!stays && stake->job->activity != ACTIVITY_SUSPENDED)
		meter_node_note_stop(meter, stake, now);
	if (!stays)
		node->above = MAX(node->above - stake->claim, 0);
	meter_node_tally(meter, stake->node);
}

/* A note may have only the job's whole claim, which its nodes then share. */
static int stored_claim(const meter_entry_t *entry, int nth, int64_t prices)
{
	const meter_note_t *note = entry->stored;

	if (note->claims)
		return note->claims[nth];
	return (int) MIN(entry->prices[nth] +
				 divide_up(MAX(note->claim - prices, 0),
					   entry->nodes->count),
			 MOST_AMOUNT);
}

/* A peak above both the price and the claim had been forgiven. */
static void recall(const meter_t *meter, const meter_entry_t *entry, int nth,
		   int64_t prices, stake_t *stake)
{
	const metering_t *rules = &meter->model->meter;
	int claim = stored_claim(entry, nth, prices);

	stake->claim = MAX(claim, stake->price);
	stake->peak = MIN(entry->stored->peaks[nth], stake->claim);
	if (!entry->keeps_trust || !rules->trust_after || claim >= stake->price)
		return;
	stake->watched = rules->trust_after;
	stake->claim = MAX(claim, meter_stake_claim(rules, stake));
}

static void add_stake(meter_t *meter, metered_job_t *job,
		      const meter_entry_t *entry, int nth, int64_t prices)
{
	int id = entry->nodes->at[nth], price = entry->prices[nth];
	metered_node_t *node = &meter->nodes[id];
	stake_t *stake = &job->stakes[job->count++], *old = node->stakes;

	while (old && old->job != job)
		old = old->next;
	*stake = old ? *old
		     : (stake_t) { job, .node = id, .draw = NONE,
				   .claim = price };
	if (price > stake->price && old)
		stake->claim = MAX(stake->claim, price);
	stake->price = price;
	stake->least = MIN(entry->leasts[nth], price);
	if (entry->stored && !old)
		recall(meter, entry, nth, prices, stake);
	stake->next = node->stakes;
	node->stakes = stake;
	meter_node_tally(meter, id);
}

metered_job_t *meter_track(meter_t *meter, const meter_entry_t *entry,
			   time_t now)
{
	metered_job_t *job = meter_find(meter, entry->id);
	metered_job_t old = job ? *job : (metered_job_t) { 0 };
	int64_t prices = 0;

	if (!job) {
		job = xmalloc(sizeof(*job));
		*job = (metered_job_t) { entry->id, .since = entry->since };
		xhash_add(meter->jobs, job);
	}
	job->stakes = xcalloc(entry->nodes->count + 1, sizeof(stake_t));
	job->count = 0;
	for (int i = 0; i < entry->nodes->count; i++)
		prices += entry->prices[i] *
			  meter_node_counts(meter, entry->nodes->at[i]);
	for (int i = 0; i < entry->nodes->count; i++) {
		if (meter_node_counts(meter, entry->nodes->at[i]))
			add_stake(meter, job, entry, i, prices);
	}
	for (int i = 0; i < old.count; i++)
		drop_stake(meter, &old.stakes[i], now);
	xfree(old.stakes);
	update_claim(meter, job);
	update_ledger(meter);
	return job;
}

void meter_set_activity(meter_t *meter, uint32_t id, activity_t activity,
			time_t now)
{
	metered_job_t *job = meter_find(meter, id);

	if (!job || job->activity == activity)
		return;
	for (int i = 0; job->activity == ACTIVITY_RUNNING && i < job->count;
	     i++) {
		meter_node_note_stop(meter, &job->stakes[i], now);
		meter_node_tally(meter, job->stakes[i].node);
	}
	if (activity == ACTIVITY_RUNNING)
		job->since = now;
	job->activity = activity;
	update_ledger(meter);
}

void meter_forget(meter_t *meter, uint32_t id, time_t now)
{
	metered_job_t *job = meter_find(meter, id);

	if (!job)
		return;
	for (int i = 0; i < job->count; i++)
		drop_stake(meter, &job->stakes[i], now);
	xhash_delete(meter->jobs, (const char *) &id, sizeof(id));
	update_ledger(meter);
}

void meter_read(meter_t *meter, int id, const reading_t *reading, time_t now)
{
	if (!meter_node_counts(meter, id) ||
	    !meter_node_read(meter, id, reading, now))
		return;
	for (stake_t *stake = meter->nodes[id].stakes; stake;
	     stake = stake->next)
		meter_note_change(meter, stake->job);
}

metered_job_t *meter_next_changed(meter_t *meter)
{
	while (meter->changed.count) {
		metered_job_t *job = meter_find(
			meter, meter->changed.at[--meter->changed.count]);

		meter->booked = MIN(meter->booked, meter->changed.count);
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
	update_ledger(meter);
	meter->round++;
}

stake_sums_t meter_sum(const metered_job_t *job)
{
	stake_sums_t sums = { 0 };
	bool is_metered = false;

	for (const stake_t *stake = job->stakes;
	     stake < job->stakes + job->count; stake++) {
		sums.price += stake->price;
		sums.claim += stake->claim;
		sums.draw += stake->draw == NONE ? stake->price : stake->draw;
		sums.peak = MAX(sums.peak, stake->peak);
		if (stake->claim > stake->price)
			sums.highest_claim =
				MAX(sums.highest_claim, stake->claim);
		if (stake->is_alone && stake->proven > stake->price)
			sums.overdraw = MAX(sums.overdraw, stake->proven);
		sums.overdraws |=
			sums.overdraw || (!stake->price && stake->proven);
		is_metered |= stake->draw != NONE;
	}
	sums.draw = is_metered ? sums.draw : NONE;
	return sums;
}

void meter_write_note(const meter_t *meter, const metered_job_t *job,
		      char **record)
{
	stake_sums_t sums = meter_sum(job);
	meter_note_t note = { sums.peak, sums.draw, sums.claim,
			      sums.overdraws };
	int *claims = xcalloc(3 * (size_t) job->count + 1, sizeof(int));
	int *peaks = claims + job->count;
	ints_t nodes = { peaks + job->count, job->count };

	for (int i = 0; i < job->count; i++) {
		nodes.at[i] = job->stakes[i].node;
		peaks[i] = job->stakes[i].peak;
		if ((claims[i] = job->stakes[i].claim) != job->stakes[i].price)
			note.claims = claims;
	}
	if (meter->model->meter.trust_after)
		note.peaks = peaks;
	record_add_meter(meter->model, record, &note, &nodes);
	xfree(claims);
}
