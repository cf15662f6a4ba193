/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/sync/sync.h"
#include "sched/sched.h"

/* Of running jobs. After an update of any job, all are looked at. */
#define REVIEWS_A_SECOND 1000

typedef struct {
	sched_t *sched;
	ints_t watched; /* job ids */
	time_t reviewed;
	int next_reviewed;
	bool use_changed;
	const job_record_t *expected; /* only ever compared */
	uint32_t expected_id;
	uint32_t just_started; /* backfill may yet change its time limit */
} job_sync_t;

static job_sync_t state;

sched_t *job_sync_sched(void)
{
	return state.sched;
}

static claim_t *claim_of(uint32_t job_id)
{
	return ledger_find(state.sched->ledger, CLAIM_HELD, job_id);
}

static time_t end_of(const job_record_t *job, time_t now)
{
	if (IS_JOB_COMPLETING(job))
		return now;
	return IS_JOB_SUSPENDED(job) ? now + time_limit_seconds(job, false)
				     : job->end_time;
}

/* A MODE_1 layer keeps paying while the job runs. The claim may be NULL. */
static void pin_layers(const claim_t *claim, request_t *request)
{
	for (int i = 0; claim && i < claim->charge.count; i++) {
		int layer = claim->charge.at[i].layer;
		int resource = site.model->layers[layer].resource;
		demand_t *demand = request_find(request, resource);

		if (demand && site.model->resources[resource].mode == MODE_1)
			demand->layer = layer;
	}
}

static void recall_layers(const job_record_t *job, const ints_t *nodes,
			  request_t *request)
{
	FOR_EACH (demand_t, demand, request->at, request->count)
		if (demand->layer != NONE && !job->resize_time &&
		    !ints_overlap(nodes,
				  &site.model->layers[demand->layer].nodes))
			demand->layer = NONE;
	pin_layers(claim_of(job->job_id), request);
}

/* The end of a provisional claim, as time_min.c makes it; or 0. */
static time_t tested_end(const job_record_t *job, bool is_new)
{
	const claim_t *claim = claim_of(job->job_id);

	if (!job->time_min)
		return 0;
	if (is_new)
		return MAX(job->end_time,
			   job->start_time + 60 * (time_t) job->time_min);
	if (claim)
		return claim->provisional ? claim->end : 0;
	return record_tested(job->system_comment);
}

/* The record and accounting keep the price; only the claim has the rest. */
static void claim_unheld(claim_t *claim, job_price_t *price)
{
	charge_t charge;

	if (!price->unheld)
		return;
	record_add_unheld(site.model, &claim->record, price->unheld,
			  &price->nodes);
	job_price_add_unheld(price);
	/* Its MODE_1 layers are settled, so only amounts differ. */
	pin_layers(claim, price->request);
	charge = job_price_charge(price);
	ledger_set_charge(state.sched->ledger, claim, &charge);
}

/*
 * A component that pays nothing is slowed with the others, and must keep its
 * credit.
 */
static claim_t *claim_price(const job_record_t *job,
			    const sched_job_t *described,
			    const job_price_t *price, time_t now)
{
	claim_t *claim =
		sched_charge(state.sched, described, &price->nodes, now);

	if (claim) {
		claim->record = record_charged(site.model, &described->request,
					       &price->nodes, &claim->charge);
	} else if (job->het_job_id && price->range.asked) {
		claim = ledger_put(state.sched->ledger,
				   &(claim_t) { CLAIM_HELD, job->job_id });
		claim->record = record_charged_nothing();
	}
	return claim;
}

static void count_totals(job_record_t *job, const job_price_t *price,
			 const claim_t *claim, bool is_new)
{
	charge_t charge = price->range.asked ? job_price_asked(price)
					     : charge_copy(&claim->charge);

	if (is_new)
		totals_start(job, &charge);
	else if (!IS_JOB_COMPLETING(job))
		totals_update(job, &charge);
	charge_clear(&charge);
}

static void forget(uint32_t job_id)
{
	throttle_forget(throttling_get(), job_id);
	throttling_get()->due = 0;
	metering_forget(job_id);
}

/* unheld is NULL, or takes the place of what the record has. */
static void charge_job(job_record_t *job, bool is_new, const int *unheld)
{
	time_t tested = tested_end(job, is_new), now = time(NULL);
	const char *earlier =
		is_new ? NULL : job_price_record(job, state.sched->ledger);
	sched_job_t described;
	job_price_t price;
	claim_t *claim;

	sched_job_describe(job, &described);
	price = job_price_held(job, earlier, &described.request);
	if (unheld)
		price.unheld = unheld;
	if (is_new && site.model->throttle.plan_at)
		job_price_find_range(job, &price);
	if (is_new)
		observe_start(state.sched, job, &described, &price.nodes, now);
	else
		recall_layers(job, &price.nodes, &described.request);
	state.use_changed |= !!claim_of(job->job_id);
	if ((claim = claim_price(job, &described, &price, now))) {
		ledger_set_end(state.sched->ledger, claim,
			       tested ? tested : end_of(job, now));
		claim->provisional = tested;
		state.use_changed = true;
		record_add_tested(&claim->record, tested);
		record_add_range(site.model, &claim->record, &price.range,
				 &price.nodes);
		count_totals(job, &price, claim, is_new);
		claim_unheld(claim, &price);
		metering_track(job, &price, is_new);
		throttling_track(job, &price, is_new);
	} else {
		forget(job->job_id);
	}
	job_set_record(job, claim ? metering_record(claim) : NULL);
	job_price_clear(&price);
}

static void show_use(void)
{
	if (state.use_changed)
		throttling_show_use();
	state.use_changed = false;
}

void job_sync_expect_start(const job_record_t *job)
{
	state.expected = job;
	state.expected_id = job->job_id;
}

void job_sync_start(job_record_t *job)
{
	if (!state.sched)
		return;
	sched_note_start(state.sched,
			 job == state.expected ? state.expected_id
					       : job->job_id,
			 thread_is_backfill());
	state.expected = NULL;
	state.just_started = job->job_id;
	if (site.model->resource_count)
		charge_job(job, true, NULL);
	else
		job_set_record(job, NULL);
	sleep_note_start(job);
	show_use();
}

void job_sync_set_unheld(job_record_t *job, const int *unheld)
{
	charge_job(job, false, unheld);
	show_use();
}

static void watch(uint32_t job_id)
{
	ints_t *watched = &state.watched;

	if (watched->count && watched->at[watched->count - 1] == (int) job_id)
		return;
	*XPUSH(watched->at, watched->count) = (int) job_id;
}

void job_sync_watch(const job_record_t *job)
{
	if (state.sched && claim_of(job->job_id))
		watch(job->job_id);
	else if (state.sched)
		sched_release(state.sched, job->job_id);
}

void job_sync_expect_update(const job_record_t *job)
{
	if (state.sched)
		sched_forget_plans(state.sched, job->job_id);
	/* Slurm may make its list of licences anew. */
	if (state.sched && totals_are_tracked() && claim_of(job->job_id))
		watch(job->job_id);
	state.reviewed = 0;
}

/* Returns whether the job is still to be watched. */
static bool settle(uint32_t id)
{
	claim_t *claim = claim_of(id);
	job_record_t *job = find_job_record(id);

	if (!claim)
		return false;
	if (job && IS_JOB_COMPLETING(job)) {
		ledger_set_end(state.sched->ledger, claim, 0);
		claim->completing = true;
		metering_note_activity(id, ACTIVITY_LEAVING);
		return true;
	}
	if (job && job_holds_charge(job) && job->node_bitmap) {
		charge_job(job, false, NULL);
		return false;
	}
	forget(id);
	sched_release(state.sched, id);
	state.use_changed = true;
	if (job && IS_JOB_PENDING(job))
		job_set_record(job, NULL);
	return false;
}

static void settle_watched(void)
{
	ints_t *watched = &state.watched;
	int kept = 0;

	ints_to_set(watched);
	for (int i = 0; i < watched->count; i++) {
		if (settle(watched->at[i]))
			watched->at[kept++] = watched->at[i];
	}
	watched->count = kept;
}

/* Time limits change with no hook, and plugins overwrite SystemComment. */
static void review_holder(claim_t *claim, time_t now)
{
	const job_record_t *job = find_job_record(claim->owner);

	if (job && job_holds_charge(job) && !claim->provisional)
		ledger_set_end(state.sched->ledger, claim, end_of(job, now));
	if (!job || !job_holds_charge(job) ||
	    !record_is_in(job->system_comment))
		watch(claim->owner);
}

static void review_holders(time_t now)
{
	const ledger_t *ledger = state.sched->ledger;
	int count = ledger_count(ledger, CLAIM_HELD);
	time_t due = MIN(count, REVIEWS_A_SECOND * labs(now - state.reviewed));
	claim_t *newest =
		state.just_started ? claim_of(state.just_started) : NULL;

	if (newest)
		review_holder(newest, now);
	state.just_started = 0;
	for (int i = 0; i < due; i++) {
		state.next_reviewed = (state.next_reviewed + 1) % count;
		review_holder(
			ledger_at(ledger, CLAIM_HELD, state.next_reviewed),
			now);
	}
	state.reviewed = now;
}

static void settle_changes(void)
{
	settle_watched();
	if (reservations_sync(state.sched)) {
		licenses_set_totals();
		throttling_get()->due = 0;
	}
	show_use();
	check_ledger(state.sched->ledger);
}

void job_sync(void)
{
	if (!state.sched)
		return;
	review_holders(time(NULL));
	settle_changes();
}

void job_sync_briefly(void)
{
	if (state.sched &&
	    ledger_count(state.sched->ledger, CLAIM_HELD) > REVIEWS_A_SECOND)
		settle_changes();
	else
		job_sync();
}

bool job_sync_is_due(void)
{
	return state.sched && (state.watched.count || reservations_are_due());
}

static void recharge(bool only_with_record)
{
	FOR_LIST (job_record_t, job, job_list) {
		if (!job_holds_charge(job) || !job->node_bitmap ||
		    claim_of(job->job_id) ||
		    (only_with_record && !record_is_in(job->system_comment)))
			continue;
		charge_job(job, false, NULL);
		if (IS_JOB_COMPLETING(job))
			job_sync_watch(job);
	}
}

sched_t *job_sync_open(const sched_config_t *config)
{
	job_sync_close();
	state.sched = sched_create(site.model, config);
	metering_open(state.sched);
	throttling_open(state.sched->ledger, metering_get());
	sleep_open(state.sched);
	readings_open(state.sched->ledger);
	/* Jobs that name their MODE_1 layers go before the others. */
	recharge(true);
	recharge(false);
	reservations_forget();
	state.use_changed = true;
	job_sync();
	loads_show(state.sched);
	return state.sched;
}

void job_sync_close(void)
{
	readings_close();
	sleep_close();
	throttling_close();
	metering_close();
	sched_destroy(state.sched);
	xfree(state.watched.at);
	state = (job_sync_t) { 0 };
}
