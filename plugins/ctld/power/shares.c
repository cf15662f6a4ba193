/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/power/power.h"
#include "ctld/sync/sync.h"

#include "src/slurmctld/state_save.h"

#define JOBS_A_SLICE 500
#define REVIEW_SECONDS 10

/* Slurm sends --signal up to half a minute early, and a review may be late. */
#define END_MARGIN 120

/*
 * Each new limit goes to accounting, so a credit waits until it is this part of
 * the time left.
 */
#define CREDIT_PARTS 10

typedef struct {
	time_t last_set;
	time_t last_review;
	int next; /* slot */
} shares_state_t;

static shares_state_t state;

static void delay_launch(job_record_t *record, throttled_job_t *job)
{
	compat_delay_launch(record);
	job->awaits_launch = true;
	throttle_set_stage(throttling_get(), job, STAGE_DELAYED, time(NULL));
}

/* Slurm forgets at a restart why a job was still being configured. */
void shares_open(void)
{
	state = (shares_state_t) { 0 };
	FOR_LIST (job_record_t, record, job_list) {
		throttled_job_t *job =
			throttle_find(throttling_get(), record->job_id);

		if (job && IS_JOB_RUNNING(record) && IS_JOB_CONFIGURING(record))
			delay_launch(record, job);
	}
}

/* Its nodes keep the end that it had at its launch. */
static bool has_fixed_end(const job_record_t *record)
{
	return record->bit_flags & STEPMGR_ENABLED;
}

void shares_start(job_record_t *record)
{
	throttled_job_t *job = throttle_find(throttling_get(), record->job_id);

	if (job && (has_fixed_end(record) ||
		    throttle_must_delay(throttling_get(), job, time(NULL)))) {
		delay_launch(record, job);
		throttling_show_use();
	}
}

static void write_record(job_record_t *record)
{
	job_set_record(record, metering_record(ledger_find(
				       job_sync_sched()->ledger, CLAIM_HELD,
				       record->job_id)));
}

void shares_note_stage(job_record_t *record, job_stage_t stage)
{
	throttled_job_t *job = throttle_find(throttling_get(), record->job_id);

	if (!job || (job->stage == STAGE_DELAYED && stage != STAGE_LEAVING))
		return;
	throttle_set_stage(throttling_get(), job, stage, time(NULL));
	if (stage != STAGE_LEAVING)
		return;
	if (job->awaits_launch)
		compat_drop_launch(record);
	job->awaits_launch = false;
	time_credit_take_back(record, job->note.given);
	job->note.given = 0;
	write_record(record);
}

bool shares_are_due(void)
{
	const throttle_t *throttle = throttling_get();

	return throttle && throttle->count && time(NULL) >= throttle->due;
}

void shares_set(void)
{
	time_t now = time(NULL);

	if (!throttling_get())
		return;
	job_sync_briefly();
	if (compat_is_replay())
		throttle_settle(throttling_get(), now - state.last_set, now);
	else
		throttle_step(throttling_get(), now);
	state.last_set = now;
	throttling_show_use();
}

static int minutes_owed(const throttled_job_t *job, time_t seconds)
{
	return (int) MIN(MAX(divide_up(seconds, 60) - job->note.given, 0),
			 YEAR_MINUTES);
}

static void give(job_record_t *record, throttled_job_t *job, int minutes)
{
	ledger_t *ledger = job_sync_sched()->ledger;

	if (!minutes || !(minutes = time_credit_room(record, ledger, minutes)))
		return;
	time_credit_give(record, minutes);
	ledger_set_end(ledger, ledger_find(ledger, CLAIM_HELD, job->id),
		       record->end_time);
	job->note.given += minutes;
	job->has_changed = true;
}

static bool takes_credit(const job_record_t *record, const throttled_job_t *job)
{
	return record->time_limit < NO_VAL && !record->preempt_time &&
	       IS_JOB_RUNNING(record) && job->range.minimum < job->range.asked;
}

static void review_credit(job_record_t *record, throttled_job_t *job,
			  time_t now)
{
	time_t credit = throttle_note_credit(&job->note, now);
	time_t left = record->end_time - record->warn_time - END_MARGIN - now;
	int needed;
	bool lacks_time;

	if (!has_fixed_end(record) &&
	    credit - 60 * (time_t) job->note.given >= left / CREDIT_PARTS)
		give(record, job, minutes_owed(job, credit));
	needed = minutes_owed(job, credit + 60);
	lacks_time =
		needed && (has_fixed_end(record) ||
			   time_credit_room(record, job_sync_sched()->ledger,
					    needed) < needed);
	if (lacks_time != job->lacks_time)
		throttling_get()->due = 0;
	job->lacks_time = lacks_time;
}

/* A job with a fixed end gets the time that it would need at its minimum. */
static void launch(job_record_t *record, throttled_job_t *job)
{
	time_t seconds = 60 * ((time_t) record->time_limit - job->note.given);

	if (has_fixed_end(record) && takes_credit(record, job))
		give(record, job,
		     minutes_owed(job, seconds * job->range.asked /
						       job->range.minimum -
					       seconds));
	job->awaits_launch = false;
	enforce_start(record);
	compat_launch(record);
}

static void follow_up(throttled_job_t *job, time_t now)
{
	job_record_t *record = find_job_record(job->id);

	if (!record || job->stage == STAGE_LEAVING ||
	    job->stage == STAGE_DELAYED)
		return;
	if (job->awaits_launch)
		launch(record, job);
	if (takes_credit(record, job))
		review_credit(record, job, now);
	if (job->has_order)
		confirm_note_order(record);
	if (job->has_changed) {
		write_record(record);
		schedule_job_save();
	}
	job->has_order = job->has_changed = false;
}

bool shares_have_news(void)
{
	const throttle_t *throttle = throttling_get();

	return throttle && throttle->count &&
	       (throttle->has_changes ||
		labs(time(NULL) - state.last_review) >= REVIEW_SECONDS);
}

/*
 * Backward, since the last job takes the slot of one that leaves between
 * slices.
 */
bool shares_follow_up(void)
{
	throttle_t *throttle = throttling_get();
	time_t now = time(NULL);

	if (!throttle)
		return false;
	if (time_min_is_due())
		time_min_check();
	if (!state.next) {
		state.next = throttle->count;
		state.last_review = now;
		throttle->has_changes = false;
	}
	for (int i = 0; i < JOBS_A_SLICE &&
			(state.next = MIN(state.next, throttle->count));
	     i++)
		follow_up(throttle->jobs[--state.next], now);
	return state.next;
}
