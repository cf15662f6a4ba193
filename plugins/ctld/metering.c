/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/metering.h"

#include "cons_tres/hardware.h"
#include "cons_tres/job_quote.h"
#include "ctld/job.h"
#include "ctld/licenses.h"
#include "ledger/record_meter.h"
#include "src/slurmctld/state_save.h"

#define ROUNDS_A_PERIOD 4
#define NODES_A_SLICE 2048

/* A job's record costs as much as so many nodes. */
#define NODES_A_JOB 12

typedef struct {
	sched_t *sched;
	meter_t *meter;
	time_t last_round;
	int next_node;
	int64_t *most; /* by the model's node; 0 until it is needed */
	uint64_t generation; /* of the hardware that those are for */
	int64_t *used; /* by layer, after the last round */
} metering_state_t;

static metering_state_t state;

void metering_open(sched_t *sched)
{
	meter_t *meter =
		meter_create(sched->ledger, slurm_conf.acct_gather_node_freq);

	if (!meter)
		return;
	state = (metering_state_t) {
		sched, meter,
		.most = ARENA_NEW(meter->arena, int64_t, meter->node_count),
		.used = ARENA_NEW(meter->arena, int64_t,
				  site.model->layer_count)
	};
	licenses_show_meter(meter);
}

void metering_close(void)
{
	meter_destroy(state.meter);
	state = (metering_state_t) { 0 };
}

meter_t *metering_get(void)
{
	return state.meter;
}

void metering_track(const job_record_t *job, const job_price_t *price,
		    bool is_new)
{
	meter_entry_t entry = { job->job_id, &price->nodes };
	meter_note_t note;

	if (!state.meter)
		return;
	if (is_new)
		meter_forget(state.meter, job->job_id);
	else if (record_read_meter(job->system_comment, &note))
		entry.stored_peak = note.peak;
	entry.prices = job_price_by_node(price, site.model->meter.resource);
	/* A job that the meter has shed is not trusted again. */
	entry.leasts = record_read_shed(job->system_comment).price == NONE &&
				       site.model->meter.trust_after
			       ? job_price_minimums(job, price,
						    site.model->meter.resource)
			       : entry.prices;
	meter_track(state.meter, &entry, time(NULL));
}

void metering_forget(uint32_t job_id)
{
	meter_forget(state.meter, job_id);
}

static char *record_with(const claim_t *claim, stake_sums_t sums)
{
	char *record = xstrdup(claim->record);

	record_add_meter(&record,
			 &(meter_note_t) { sums.peak, sums.draw, sums.claim });
	return record;
}

char *metering_record(const claim_t *claim)
{
	const metered_job_t *job = meter_find(state.meter, claim->owner);

	return job && job->count ? record_with(claim, meter_sum(job))
				 : xstrdup(claim->record);
}

bool metering_is_due(void)
{
	return state.meter &&
	       labs(time(NULL) - state.last_round) >=
		       MAX(state.meter->period / ROUNDS_A_PERIOD, 1);
}

/* Twice what the node would cost in all, with a job that has it whole. */
static int64_t most_true(int id)
{
	demand_t whole = { site.model->meter.resource, .share = 100 };
	const rate_t *rate = price_rate(site.model, &whole, id);
	allotment_t allotment;

	if (!rate)
		return UNLIMITED;
	allotment_clear(site.model, &allotment);
	quote_allot(&(quote_t) { job_quote_kinds(), BY_NODE }, id, rate, NULL,
		    false, &allotment);
	return 2 *
	       (rate->idle + price_of(site.model, &whole, rate, &allotment));
}

static void read_node(const node_record_t *node, int id, time_t now)
{
	const acct_gather_energy_t *energy = node->energy;

	if (!state.most[id])
		state.most[id] = most_true(id);
	meter_read(state.meter, id,
		   &(reading_t) { energy && energy->current_watts < NO_VAL
					  ? energy->current_watts
					  : 0,
				  energy ? energy->poll_time : 0,
				  state.most[id], IS_NODE_DOWN(node),
				  IS_NODE_POWERED_DOWN(node) },
		   now);
}

/* Slurm no longer has these, or has them under no record. */
static void read_missing(time_t now)
{
	for (int id = 0; id < state.meter->node_count; id++) {
		if (state.meter->nodes[id].visited != state.meter->round)
			meter_read(state.meter, id,
				   &(reading_t) { .is_off = true }, now);
	}
}

bool metering_read(void)
{
	const int *ids = site_node_ids();
	int end = state.next_node + NODES_A_SLICE;
	time_t now = time(NULL);
	const node_record_t *node;

	if (!state.meter)
		return false;
	if (state.generation != hardware_get()->generation)
		memset(state.most, 0,
		       state.meter->node_count * sizeof(*state.most));
	state.generation = hardware_get()->generation;
	for (; state.next_node < end && (node = next_node(&state.next_node));
	     state.next_node++) {
		int id = ids[state.next_node];

		if (id != NONE && id < state.meter->node_count)
			read_node(node, id, now);
	}
	if (state.next_node >= end)
		return true;
	read_missing(now);
	state.next_node = 0;
	return false;
}

/* The peak is saved, so that a restart does not forgive it. */
static void note_overdraft(const job_record_t *record, metered_job_t *job,
			   stake_sums_t sums)
{
	if (!sums.highest_overdraft || sums.highest_overdraft > sums.peak ||
	    sums.peak <= job->saved_peak)
		return;
	if (!job->saved_peak)
		info("Strata: %pJ draws more than it was charged: up to %d W on a node, and %" PRId64
		     " W in all are counted for its %" PRId64 " W",
		     record, sums.highest_overdraft, sums.claim, sums.price);
	job->saved_peak = sums.peak;
	schedule_job_save();
}

bool metering_update(void)
{
	metered_job_t *job;

	for (int work = 0; work < NODES_A_SLICE;
	     work += NODES_A_JOB + job->count) {
		job_record_t *record;
		stake_sums_t sums;

		if (!state.meter || !(job = meter_next_changed(state.meter)))
			return false;
		if (!(record = find_job_record(job->id)) ||
		    !job_holds_charge(record))
			continue;
		sums = meter_sum(job);
		job->is_suspended = IS_JOB_SUSPENDED(record);
		note_overdraft(record, job, sums);
		job_set_record(record,
			       record_with(ledger_find(state.sched->ledger,
						       CLAIM_HELD, job->id),
					   sums));
	}
	return true;
}

void metering_end_round(void)
{
	const int64_t *used;
	bool has_fallen = false;

	if (!state.meter)
		return;
	state.last_round = time(NULL);
	meter_end_round(state.meter);
	used = ledger_used(state.sched->ledger);
	for (int i = 0; i < site.model->layer_count; i++) {
		has_fallen |= used[i] < state.used[i];
		state.used[i] = used[i];
	}
	licenses_show_use(state.sched->ledger);
	licenses_show_meter(state.meter);
	if (!has_fallen)
		return;
	state.sched->releases++;
	last_job_update = state.last_round;
	queue_job_scheduler();
}
