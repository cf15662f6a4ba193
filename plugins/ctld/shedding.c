/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/shedding.h"

#include "ctld/job.h"
#include "ctld/job_sync.h"
#include "ctld/limits.h"
#include "ctld/metering.h"
#include "ledger/record_meter.h"
#include "sched/overdraw.h"
#include "sched/shed.h"
#include "src/slurmctld/state_save.h"

typedef struct {
	arena_t *arena;
	bool by_draw;
	int64_t *excess; /* by layer */
	time_t now;
	const char *why; /* for the victim at hand */
} shed_round_t;

static shed_job_t describe(const shed_round_t *round, job_record_t *job,
			   const claim_t *claim)
{
	const metered_job_t *metered = meter_find(metering_get(), job->job_id);
	shed_job_t described = {
		job->het_job_id ? job->het_job_id : job->job_id,
		.is_leaving = IS_JOB_COMPLETING(job),
		.is_preemptable =
			slurm_conf.preempt_mode != PREEMPT_MODE_OFF &&
			slurm_job_preempt_mode(job) != PREEMPT_MODE_OFF,
		.priority = job->priority,
		.was_shed = round->by_draw &&
			    record_read_shed(job->system_comment).at,
		.work = (round->now - job->start_time) * job->total_cpus,
	};

	if (claim)
		described.relief = (charge_t) {
			arena_copy(round->arena, claim->charge.at,
				   claim->charge.count * sizeof(debit_t)),
			claim->charge.count
		};
	if (round->by_draw && metered) {
		stake_sums_t sums = meter_sum(metered);

		meter_apply(metering_get(), metered, OF_DRAW,
			    &described.relief);
		described.overdraws = sums.draw > sums.price;
	}
	return described;
}

typedef struct {
	const shed_round_t *round;
	shed_job_t *jobs;
	int count;
} shed_list_t;

/* A component that pays nothing still has its say in the order. */
static int list_job(void *item, void *context)
{
	job_record_t *job = item;
	shed_list_t *list = context;
	const claim_t *claim =
		ledger_find(job_sync_sched()->ledger, CLAIM_HELD, job->job_id);

	if (job_holds_charge(job) && (claim || job->het_job_id))
		*ARENA_PUSH(list->round->arena, list->jobs, list->count) =
			describe(list->round, job, claim);
	return 0;
}

static int mark_victim(void *item, void *context)
{
	job_record_t *job = item;
	const shed_round_t *round = context;
	metered_job_t *metered = meter_find(metering_get(), job->job_id);
	int overdraft = metered ? meter_sum(metered).highest_overdraft : 0;
	char *comment = record_with_shed(
		job->system_comment, round->why,
		(shed_note_t) { round->now, overdraft || round->by_draw
						    ? overdraft
						    : NONE });

	SWAP(comment, job->system_comment);
	xfree(comment);
	if (metered)
		metered->is_victim = true;
	return 0;
}

static void stop(shed_round_t *round, const shed_victim_t *victim)
{
	job_record_t *job = find_job_record(victim->id);
	const layer_t *layer = &site.model->layers[victim->layer];
	const char *outcome = "requeued";
	int rc;

	if (!job)
		return;
	round->why = arena_printf(
		round->arena, "%s/%s %s",
		site.model->resources[layer->resource].name, layer->name,
		round->by_draw ? "drew more than it may" : "has a limit");
	if (job->het_job_list)
		list_for_each_ro(job->het_job_list, mark_victim, round);
	else
		mark_victim(job, round);
	if ((rc = compat_requeue(job))) {
		outcome = "cancelled";
		rc = compat_cancel(job);
	}
	if (rc)
		error("Strata: cannot shed %pJ: %s", job, slurm_strerror(rc));
	else
		info("Strata: shed %pJ, which is %s: %s", job, outcome,
		     round->why);
}

static void shed(shed_round_t *round)
{
	shed_list_t list = { round };
	shed_victim_t *victims;
	int count;

	list_for_each_ro(job_list, list_job, &list);
	count = shed_choose(round->arena, site.model, list.jobs, list.count,
			    round->excess, round->now, round->now, &victims);
	for (int i = 0; i < count; i++)
		stop(round, &victims[i]);
	if (!count)
		return;
	schedule_job_save();
	job_sync();
}

static shed_round_t begin(bool by_draw)
{
	arena_t *arena = arena_create();

	return (shed_round_t) {
		arena, by_draw,
		ARENA_NEW(arena, int64_t, site.model->layer_count), time(NULL)
	};
}

bool shedding_is_due_for_limits(void)
{
	const limit_list_t *limits = limits_get();

	for (int i = 0; job_sync_sched() && i < limits->count; i++) {
		if (limits_must_shed(&limits->at[i], time(NULL)))
			return true;
	}
	return false;
}

void shedding_for_limits(void)
{
	const limit_list_t *limits = limits_get();
	shed_round_t round;

	if (!job_sync_sched())
		return;
	job_sync();
	round = begin(false);
	for (int i = 0; i < limits->count; i++) {
		const limit_t *limit = &limits->at[i];

		if (!limits_must_shed(limit, round.now))
			continue;
		round.excess[limit->layer] = MAX(
			round.excess[limit->layer],
			ledger_used(job_sync_sched()->ledger)[limit->layer] -
				limit_capacity(site.model, limit));
		limits_note_shed(i);
	}
	shed(&round);
	arena_destroy(round.arena);
}

static bool find_overdraw(shed_round_t *round)
{
	return metering_get() && site.model->meter.shed &&
	       overdraw_find(metering_get(), limits_get()->at,
			     limits_get()->count, round->now, round->excess);
}

bool shedding_weigh_draw(void)
{
	shed_round_t round = begin(true);
	bool is_over = find_overdraw(&round);

	arena_destroy(round.arena);
	return is_over;
}

void shedding_for_draw(void)
{
	shed_round_t round = begin(true);

	job_sync();
	if (find_overdraw(&round))
		shed(&round);
	arena_destroy(round.arena);
}
