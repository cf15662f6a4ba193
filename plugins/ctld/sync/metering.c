/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/sync/sync.h"
#include "cons_tres/nodes/nodes.h"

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
	bool is_reconfigure;
	int *full; /* by the model's node: its whole price, or NONE as yet */
	uint64_t generation; /* of the hardware that those are for */
} metering_state_t;

static metering_state_t state;

void metering_open(sched_t *sched)
{
	const char *type = slurm_conf.acct_gather_energy_type;
	meter_t *meter =
		site.model->meter.by_nodes && type && !xstrcasestr(type, "none")
			? meter_create(sched->ledger,
				       slurm_conf.acct_gather_node_freq,
				       list_count(job_list), time(NULL))
			: NULL;

	if (!meter)
		return;
	state = (metering_state_t) {
		sched,
		meter,
		.is_reconfigure = compat_start_is_reconfigure(),
		.full = ARENA_NEW(meter->arena, int, meter->node_count),
		.generation = UINT64_MAX,
	};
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

static activity_t activity_of(const job_record_t *job)
{
	if (IS_JOB_COMPLETING(job))
		return ACTIVITY_LEAVING;
	return IS_JOB_SUSPENDED(job) ? ACTIVITY_SUSPENDED : ACTIVITY_RUNNING;
}

void metering_track(const job_record_t *job, const job_price_t *price,
		    bool is_new)
{
	meter_entry_t entry = { job->job_id, &price->nodes,
				.since =
					MAX(job->start_time, job->suspend_time),
				.keeps_trust = state.is_reconfigure };
	int resource = site.model->meter.resource;
	meter_note_t note;

	if (!state.meter)
		return;
	if (is_new)
		metering_forget(job->job_id);
	else if (record_read_meter(price->arena, site.model,
				   job->system_comment, &price->nodes, &note))
		entry.stored = &note;
	entry.prices = job_price_by_node(price, resource);
	/* A job that the meter has shed is not trusted again. */
	entry.leasts = record_read_shed(job->system_comment).price == NONE &&
				       site.model->meter.trust_after
			       ? job_price_at_share(job, price, resource, 0)
			       : entry.prices;
	meter_track(state.meter, &entry, time(NULL));
	metering_note_activity(job->job_id, activity_of(job));
}

void metering_note_activity(uint32_t job_id, activity_t activity)
{
	meter_set_activity(state.meter, job_id, activity, time(NULL));
}

void metering_forget(uint32_t job_id)
{
	meter_forget(state.meter, job_id, time(NULL));
}

char *metering_record(const claim_t *claim)
{
	const metered_job_t *job = meter_find(state.meter, claim->owner);
	const throttled_job_t *throttled =
		throttle_find(throttling_get(), claim->owner);
	char *record = xstrdup(claim->record);

	if (throttled)
		record_add_throttle(&record, &throttled->note);
	if (job && job->count)
		meter_write_note(state.meter, job, &record);
	return record;
}

bool metering_is_due(void)
{
	return state.meter &&
	       labs(time(NULL) - state.last_round) >=
		       MAX(state.meter->period / ROUNDS_A_PERIOD, 1);
}

/* What a job would pay that had the whole node. */
static int full_price(int id)
{
	demand_t whole = { site.model->meter.resource, .share = 100 };
	const rate_t *rate = price_rate(site.model, &whole, id);
	allotment_t allotment;

	allotment_clear(site.model, &allotment);
	if (rate)
		quote_allot(&(quote_t) { job_quote_kinds(), BY_NODE }, id, rate,
			    NULL, false, &allotment);
	return price_of(site.model, &whole, rate, &allotment);
}

static void read_node(const node_record_t *node, int id, time_t now)
{
	const rate_t *rate = rates_of(
		&site.model->resources[site.model->meter.resource], id);
	const acct_gather_energy_t *energy = node->energy;

	if (state.full[id] == NONE)
		state.full[id] = full_price(id);
	meter_read(state.meter, id,
		   &(reading_t) { energy && energy->current_watts < NO_VAL
					  ? energy->current_watts
					  : 0,
				  energy ? energy->poll_time : 0,
				  rate ? 2 * (rate->idle + state.full[id])
				       : UNLIMITED,
				  state.full[id], IS_NODE_COMPLETING(node),
				  COMPAT_NODE_IS_OFF(node) },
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
		memset(state.full, NONE,
		       state.meter->node_count * sizeof(*state.full));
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

/* A higher claim is saved, so that a restart does not forgive it. */
static void note_overdraft(const job_record_t *record, metered_job_t *job)
{
	alloc_sums_t sums = meter_sum(job);

	if (sums.highest_claim <= job->reported)
		return;
	if (!job->reported)
		info("Strata: %pJ draws more than it was charged: up to %d W on a node, and %" PRId64
		     " W in all are counted for its %" PRId64 " W",
		     record, sums.highest_claim, sums.claim, sums.price);
	job->reported = sums.highest_claim;
	schedule_job_save();
}

bool metering_update(void)
{
	metered_job_t *job;

	for (int work = 0; work < NODES_A_SLICE;
	     work += NODES_A_JOB + job->count) {
		job_record_t *record;

		if (!state.meter || !(job = meter_next_changed(state.meter)))
			return false;
		if (!(record = find_job_record(job->id)) ||
		    !job_holds_charge(record))
			continue;
		throttling_recount(job->id);
		note_overdraft(record, job);
		job_set_record(record, metering_record(ledger_find(
					       state.sched->ledger, CLAIM_HELD,
					       job->id)));
	}
	return true;
}

void metering_end_round(void)
{
	if (!state.meter)
		return;
	state.last_round = time(NULL);
	meter_end_round(state.meter);
}
