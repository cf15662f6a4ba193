/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/power/power.h"
#include "ctld/sync/sync.h"

/* Jobs start and end, so those to warn ahead of a limit are sought anew. */
#define LOOK_SECONDS 10

typedef struct {
	uint32_t resv_id;
	time_t start;
} shed_window_t;

typedef struct {
	bool must_resume; /* what an earlier controller had begun */
	time_t next_look;
	shed_window_t *done; /* limits whose victims are not yet saved */
	int done_count;
} shedding_state_t;

typedef enum {
	FOR_LIMIT,
	FOR_NODE_READINGS,
	FOR_LAYER_READINGS,
} shed_cause_t;

typedef struct {
	arena_t *arena;
	shed_cause_t cause;
	int64_t *excess; /* by layer */
	time_t due; /* when that must be gone */
	time_t now;
	shed_job_t *jobs;
	int count;
} shed_round_t;

static shedding_state_t state;

void shedding_open(void)
{
	const shed_entry_t *entries;

	shed_log_load();
	xfree(state.done);
	state = (shedding_state_t) { shed_log_entries(&entries) };
}

static shed_round_t begin(shed_cause_t cause, time_t due)
{
	arena_t *arena = arena_create();
	time_t now = time(NULL);

	return (shed_round_t) { arena, cause,
				ARENA_NEW(arena, int64_t,
					  site.model->layer_count),
				MAX(due, now), now };
}

static shed_job_t describe(const shed_round_t *round, job_record_t *job,
			   const claim_t *claim)
{
	const metered_job_t *metered = meter_find(metering_get(), job->job_id);
	const throttled_job_t *throttled =
		throttle_find(throttling_get(), job->job_id);
	shed_job_t described = {
		job->het_job_id ? job->het_job_id : job->job_id,
		.end = IS_JOB_SUSPENDED(job) ? 0 : job->end_time,
		.is_leaving = IS_JOB_COMPLETING(job),
		.overdraws = metered && meter_sum(metered).overdraws,
		.is_preemptable = compat_is_preemptable(job),
		.priority = job->priority,
		.work = (round->due - job->start_time) * job->total_cpus,
	};

	if (claim)
		described.relief = (charge_t) {
			arena_copy(round->arena, claim->charge.at,
				   claim->charge.count * sizeof(debit_t)),
			claim->charge.count
		};
	if (throttled)
		throttle_apply(throttled, throttled->range.minimum,
			       &described.relief);
	if (round->cause == FOR_NODE_READINGS && metered)
		meter_apply(metering_get(), metered, BY_PROOF,
			    &described.relief);
	return described;
}

/* A component that pays nothing still has its say in the order. */
static void list_jobs(shed_round_t *round)
{
	FOR_LIST (job_record_t, job, job_list) {
		const claim_t *claim = ledger_find(job_sync_sched()->ledger,
						   CLAIM_HELD, job->job_id);

		if (job_holds_charge(job) && (claim || job->het_job_id))
			*ARENA_PUSH(round->arena, round->jobs, round->count) =
				describe(round, job, claim);
	}
}

static const char *reason_for(const shed_round_t *round, int id)
{
	const layer_t *layer = &site.model->layers[id];

	return arena_printf(
		round->arena, "%s/%s %s",
		site.model->resources[layer->resource].name, layer->name,
		round->cause == FOR_LIMIT ? "has a limit"
					  : "drew more than it may");
}

/* Warns the victims, and stops those that are due. Returns whether all were. */
static bool shed(shed_round_t *round)
{
	shed_victim_t *victims;
	int count, stopped = 0;

	list_jobs(round);
	count = shed_choose(round->arena, site.model, round->jobs, round->count,
			    round->excess, round->due, round->now, &victims);
	for (int i = 0; i < count; i++) {
		job_record_t *job = find_job_record(victims[i].id);

		if (job && (!victim_warn(job, round->due, round->now) ||
			    round->due > round->now))
			continue;
		if (job)
			victim_sentence(
				job, reason_for(round, victims[i].layer),
				round->cause == FOR_NODE_READINGS, round->now);
		stopped++;
	}
	if (stopped) {
		victim_stop_all();
		job_sync();
	}
	return stopped == count;
}

static bool is_done(int nth)
{
	for (int i = 0; i < state.done_count; i++) {
		if (state.done[i].resv_id == limits_get()->at[nth].resv_id &&
		    state.done[i].start == limits_get()->at[nth].start)
			return true;
	}
	return false;
}

/* When the nth limit sheds; FOREVER if it does not, or has. */
static time_t time_of(int nth, time_t now)
{
	const limit_t *limit = &limits_get()->at[nth];

	return limits_may_shed(limit, now) && !is_done(nth)
		       ? limit_shed_time(limit, slurm_conf.kill_wait)
		       : FOREVER;
}

static time_t next_time(time_t now)
{
	time_t next = FOREVER;

	for (int i = 0; i < limits_get()->count; i++)
		next = MIN(next, time_of(i, now));
	return next;
}

static void add_excess(shed_round_t *round, const limit_t *limit,
		       const int64_t *least)
{
	const ledger_t *ledger = job_sync_sched()->ledger;
	int layer = limit->layer;
	layer_load_t load = { ledger_used(ledger)[layer] + least[layer],
			      ledger_stray(ledger, layer),
			      loads_proven_stray(ledger, layer) };

	round->excess[layer] =
		MAX(round->excess[layer],
		    shed_excess_for_limit(site.model, limit, load));
}

/*
 * Limits that fall due together share their victims. More may be needed while
 * nodes have yet to confirm lower shares.
 */
static void shed_for_limits_by(time_t due)
{
	shed_round_t round = begin(FOR_LIMIT, due);
	int count = state.done_count;
	const int64_t *least =
		throttle_surpluses(round.arena, throttling_get(), true);
	bool is_falling = false;

	xrecalloc(state.done, count + limits_get()->count + 1,
		  sizeof(*state.done));
	for (int i = 0; i < limits_get()->count; i++) {
		if (time_of(i, round.now) > round.due)
			continue;
		add_excess(&round, &limits_get()->at[i], least);
		is_falling |=
			throttling_get()->is_falling[limits_get()->at[i].layer];
		state.done[count++] =
			(shed_window_t) { limits_get()->at[i].resv_id,
					  limits_get()->at[i].start };
	}
	if (shed(&round) && round.due == round.now && !is_falling)
		state.done_count = count;
	arena_destroy(round.arena);
}

/* Also brings the next look forward to when another signal would be owed. */
static bool signal_is_owed(time_t due, time_t now)
{
	bool is_owed = false;

	FOR_LIST (job_record_t, job, job_list) {
		time_t notice = victim_notice(job);

		if (notice && due - notice > now)
			state.next_look = MIN(state.next_look, due - notice);
		else
			is_owed |= notice > 0;
	}
	return is_owed;
}

static void warn_ahead(time_t now)
{
	state.next_look = now + LOOK_SECONDS;
	for (int i = 0; i < limits_get()->count; i++) {
		time_t due = time_of(i, now);

		if (due > now && due - now <= UINT16_MAX &&
		    signal_is_owed(due, now))
			shed_for_limits_by(due);
	}
}

/* A limit counts as shed only once Slurm has saved its victims. */
static void store_done(void)
{
	if (!shed_log_settle())
		return;
	for (int i = 0; i < limits_get()->count; i++) {
		if (is_done(i))
			limits_note_shed(i);
	}
	state.done_count = 0;
}

bool shedding_is_due(void)
{
	time_t now = time(NULL), next = next_time(now);
	const shed_entry_t *entries;

	return job_sync_sched() &&
	       (next <= now ||
		(next - now <= UINT16_MAX && now >= state.next_look) ||
		state.done_count || shed_log_entries(&entries) ||
		victim_warning_has_lapsed());
}

void shedding_carry_on(void)
{
	time_t now = time(NULL);

	if (!job_sync_sched())
		return;
	if (state.must_resume)
		victim_stop_all();
	state.must_resume = false;
	job_sync();
	if (next_time(now) <= now)
		shed_for_limits_by(now);
	if (now >= state.next_look && next_time(now) < FOREVER)
		warn_ahead(now);
	victim_forget_warnings();
	store_done();
}

static bool find_overdraw(shed_round_t *round)
{
	const limit_list_t *limits = limits_get();

	if (round->cause == FOR_NODE_READINGS)
		return metering_get() &&
		       overdraw_find(metering_get(), limits->at, limits->count,
				     round->now, round->excess);
	return readings_get() &&
	       outside_find_overdraw(
		       readings_get(), limits->at, limits->count,
		       throttle_surpluses(round->arena, throttling_get(), true),
		       round->now, round->excess);
}

static bool weigh(shed_cause_t cause, bool acts)
{
	shed_round_t round = begin(cause, 0);
	bool is_over = site.model->meter.shed && find_overdraw(&round);

	if (is_over && acts)
		shed(&round);
	arena_destroy(round.arena);
	return is_over;
}

bool shedding_weigh_draw(void)
{
	return weigh(FOR_NODE_READINGS, false);
}

void shedding_for_draw(void)
{
	job_sync();
	weigh(FOR_NODE_READINGS, true);
}

bool shedding_weigh_readings(void)
{
	return readings_get() && weigh(FOR_LAYER_READINGS, false);
}

void shedding_for_readings(void)
{
	job_sync();
	weigh(FOR_LAYER_READINGS, true);
}
