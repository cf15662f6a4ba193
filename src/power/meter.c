/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "power/internal.h"

static void identify(void *item, const char **key, uint32_t *length)
{
	*key = (const char *) &((metered_job_t *) item)->id;
	*length = sizeof(uint32_t);
}

static void free_job(void *item)
{
	xfree(((metered_job_t *) item)->allocs);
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
		meter->nodes[id] = (metered_node_t) {
			.sensor.seen = now,
			.idle = rate ? (int) rate->idle : 0,
			.off = rate && rate->waking
				       ? (int) (rate->idle - rate->waking)
				       : 0,
			.residue = has_history,
			.stopped = now
		};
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

void meter_apply(meter_t *meter, const metered_job_t *job, meter_basis_t basis,
		 charge_t *charge)
{
	FOR_EACH (const alloc_t, alloc, job->allocs, job->count)
		meter_add_over(meter, alloc->node,
			       basis == BY_PROOF ? alloc->proven
						 : meter_alloc_booked(alloc),
			       meter->scratch);
	FOR_EACH (debit_t, debit, charge->at, charge->count) {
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

	meter_apply(meter, job, BY_CLAIM, &charge);
	ledger_set_charge(meter->ledger, claim, &charge);
}

/*
 * What a stop takes off its neighbours' claims goes to what strays, so both
 * change together.
 */
static void update_ledger(meter_t *meter)
{
	for (int i = meter->booked; i < meter->changed.count; i++) {
		const metered_job_t *job =
			meter_find(meter, meter->changed.at[i]);

		if (job)
			update_claim(meter, job);
	}
	meter->booked = meter->changed.count;
	ledger_set_stray(meter->ledger, STRAY_METERED,
			 meter->tallies[TALLY_STRAY]);
}

/* If the job has no other there, its claim leaves the last reading too. */
static void drop_alloc(meter_t *meter, alloc_t *alloc, time_t now)
{
	metered_node_t *node = &meter->nodes[alloc->node];
	alloc_t **link = &node->allocs;
	bool stays = false;

	for (; *link != alloc; link = &(*link)->next)
		stays |= (*link)->job == alloc->job;
	*link = alloc->next;
	if (!stays && alloc->job->activity != ACTIVITY_SUSPENDED)
		meter_node_note_stop(meter, alloc, now);
	if (!stays)
		node->above = MAX(node->above - alloc->claim, 0);
	meter_node_tally(meter, alloc->node);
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
		   int64_t prices, alloc_t *alloc)
{
	const metering_t *rules = &meter->model->meter;
	int claim = stored_claim(entry, nth, prices);

	alloc->claim = MAX(claim, alloc->price);
	alloc->peak = MIN(entry->stored->peaks[nth], alloc->claim);
	if (!entry->keeps_trust || !rules->trust_after || claim >= alloc->price)
		return;
	alloc->watched = rules->trust_after;
	alloc->claim = MAX(claim, meter_alloc_claim(rules, alloc));
}

static void add_alloc(meter_t *meter, metered_job_t *job,
		      const meter_entry_t *entry, int nth, int64_t prices)
{
	int id = entry->nodes->at[nth], price = entry->prices[nth];
	metered_node_t *node = &meter->nodes[id];
	alloc_t *alloc = &job->allocs[job->count++], *old = node->allocs;

	while (old && old->job != job)
		old = old->next;
	*alloc = old ? *old
		     : (alloc_t) { job, .node = id, .draw = NONE,
				   .claim = price };
	alloc->planned = price;
	if (!alloc->is_throttled) {
		if (price > alloc->price && old)
			alloc->claim = MAX(alloc->claim, price);
		alloc->price = price;
		alloc->allowed = (allowance_t) { price, price, price };
	}
	alloc->least = MIN(entry->leasts[nth], price);
	if (entry->stored && !old)
		recall(meter, entry, nth, prices, alloc);
	alloc->next = node->allocs;
	node->allocs = alloc;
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
	job->allocs = xcalloc(entry->nodes->count + 1, sizeof(alloc_t));
	job->count = 0;
	for (int i = 0; i < entry->nodes->count; i++)
		prices += entry->prices[i] *
			  meter_node_counts(meter, entry->nodes->at[i]);
	for (int i = 0; i < entry->nodes->count; i++) {
		if (meter_node_counts(meter, entry->nodes->at[i]))
			add_alloc(meter, job, entry, i, prices);
	}
	for (int i = 0; i < old.count; i++)
		drop_alloc(meter, &old.allocs[i], now);
	xfree(old.allocs);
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
		meter_node_note_stop(meter, &job->allocs[i], now);
		meter_node_tally(meter, job->allocs[i].node);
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
		drop_alloc(meter, &job->allocs[i], now);
	xhash_delete(meter->jobs, (const char *) &id, sizeof(id));
	update_ledger(meter);
}

void meter_read(meter_t *meter, int id, const reading_t *reading, time_t now)
{
	if (!meter_node_counts(meter, id) ||
	    !meter_node_read(meter, id, reading, now))
		return;
	for (alloc_t *alloc = meter->nodes[id].allocs; alloc;
	     alloc = alloc->next)
		meter_note_change(meter, alloc->job);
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

alloc_sums_t meter_sum(const metered_job_t *job)
{
	alloc_sums_t sums = { 0 };
	bool is_metered = false;

	FOR_EACH (const alloc_t, alloc, job->allocs, job->count) {
		int booked = meter_alloc_booked(alloc);

		sums.price += alloc->planned;
		sums.claim += booked;
		sums.draw += alloc->draw == NONE ? alloc->price : alloc->draw;
		sums.peak = MAX(sums.peak, alloc->peak);
		if (booked > alloc->planned)
			sums.highest_claim = MAX(sums.highest_claim, booked);
		if (alloc->is_alone && alloc->proven > alloc->allowed.least)
			sums.overdraw =
				MAX(sums.overdraw,
				    alloc->proven - alloc->allowed.least +
					    alloc->allowed.asked);
		sums.overdraws |=
			sums.overdraw || (!alloc->price && alloc->proven);
		is_metered |= alloc->draw != NONE;
	}
	sums.draw = is_metered ? sums.draw : NONE;
	return sums;
}

void meter_write_note(const meter_t *meter, const metered_job_t *job,
		      char **record)
{
	alloc_sums_t sums = meter_sum(job);
	meter_note_t note = { sums.peak, sums.draw, sums.claim,
			      sums.overdraws };
	int *claims = xcalloc(3 * (size_t) job->count + 1, sizeof(int));
	int *peaks = claims + job->count;
	ints_t nodes = { peaks + job->count, job->count };

	for (int i = 0; i < job->count; i++) {
		nodes.at[i] = job->allocs[i].node;
		peaks[i] = job->allocs[i].peak;
		claims[i] = meter_alloc_booked(&job->allocs[i]);
		if (claims[i] != job->allocs[i].planned)
			note.claims = claims;
	}
	if (meter->model->meter.trust_after)
		note.peaks = peaks;
	record_add_meter(meter->model, record, &note, &nodes);
	xfree(claims);
}
