/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/sync/sync.h"

static throttle_t *throttle;

void throttling_open(const ledger_t *ledger, meter_t *meter)
{
	throttle = throttle_create(ledger, meter);
}

void throttling_close(void)
{
	throttle_destroy(throttle);
	throttle = NULL;
}

throttle_t *throttling_get(void)
{
	return throttle;
}

/*
 * Since the last controller saved its jobs, a lease may have run out. After a
 * crash the saved share may be out of date too, and no node must be raised to
 * it.
 */
static throttle_note_t recall_note(const job_record_t *job,
				   const share_range_t *range, time_t now)
{
	throttle_note_t note = record_read_throttle(job->system_comment);
	time_t saved = MIN(MAX(state_file_jobs_saved(), note.at), now);

	if (!note.share)
		return (throttle_note_t) { range->planned, 100, now };
	note.share = MAX(MIN(note.share, range->asked), range->minimum);
	if (compat_start_is_reconfigure() || !IS_JOB_RUNNING(job))
		return note;
	note.credit = throttle_note_credit(&note, saved);
	note.at = saved;
	note.share = MIN(note.share, range->planned);
	note.pace = MIN(note.pace, 100 * note.share / range->asked);
	return note;
}

/* Nodes count at the most that they may have been given, until they answer. */
static throttle_entry_t describe(const job_record_t *job,
				 const job_price_t *price, bool is_new,
				 time_t now)
{
	throttle_entry_t entry = { job->job_id,
				   job->het_job_id ? job->het_job_id
						   : job->job_id,
				   &price->nodes,
				   price->range,
				   price->unheld,
				   .note = { price->range.planned, 100, now },
				   .held = price->range.planned };

	if (is_new || throttle_find(throttle, job->job_id))
		return entry;
	entry.note = recall_note(job, &price->range, now);
	entry.held = price->range.asked;
	return entry;
}

void throttling_track(const job_record_t *job, const job_price_t *price,
		      bool is_new)
{
	time_t now = time(NULL);
	throttle_entry_t entry;
	throttled_job_t *tracked;

	throttle->due = 0;
	if (is_new)
		throttle_forget(throttle, job->job_id);
	if (!price->range.asked)
		return;
	entry = describe(job, price, is_new, now);
	tracked = throttle_track(throttle, &entry, now);
	if (IS_JOB_COMPLETING(job) || IS_JOB_SUSPENDED(job))
		throttle_set_stage(throttle, tracked,
				   IS_JOB_COMPLETING(job) ? STAGE_LEAVING
							  : STAGE_SUSPENDED,
				   now);
}

void throttling_recount(uint32_t job_id)
{
	throttled_job_t *job = throttle_find(throttle, job_id);

	if (job)
		throttle_recount(throttle, job, time(NULL));
}

void throttling_show_use(void)
{
	const int64_t *booked = ledger_used(throttle->ledger);
	int64_t *used = xcalloc(site.model->layer_count + 1, sizeof(*used));

	for (int i = 0; i < site.model->layer_count; i++)
		used[i] = MAX(booked[i] + throttle_surplus(throttle, i), 0);
	license_rows_set_used(site.model, used);
	xfree(used);
}
