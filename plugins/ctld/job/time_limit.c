/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/job/job.h"

/* Jobs that have left are looked for so seldom. */
#define SWEEP_SECONDS 60

typedef struct {
	uint32_t job_id;
	time_t seconds; /* 0 until it is known */
} true_limit_t;

static xhash_t *limits;
static bool some_unknown;
static time_t swept;

static time_t to_seconds(uint32_t minutes)
{
	return 60 * (time_t) MAX(MIN(minutes, YEAR_MINUTES), 1);
}

time_t time_limit_seconds(const job_record_t *job, bool in_backfill)
{
	const part_record_t *part = job->part_ptr;

	if (job->time_limit != NO_VAL || !part)
		return to_seconds(job->time_limit);
	return to_seconds(part->default_time == NO_VAL || in_backfill
				  ? part->max_time
				  : part->default_time);
}

static void identify(void *item, const char **key, uint32_t *length)
{
	true_limit_t *limit = item;

	*key = (const char *) &limit->job_id;
	*length = sizeof(limit->job_id);
}

static true_limit_t *entry_for(uint32_t id)
{
	true_limit_t *limit;

	if (!limits)
		limits = xhash_init(identify, xfree_ptr);
	if ((limit = xhash_get(limits, (const char *) &id, sizeof(id))))
		return limit;
	limit = xmalloc(sizeof(*limit));
	limit->job_id = id;
	xhash_add(limits, limit);
	return limit;
}

time_t time_limit_of_yielding(const job_record_t *job, bool in_backfill)
{
	true_limit_t *limit = entry_for(job->job_id);

	if (!in_backfill || job->time_limit != 1)
		limit->seconds = time_limit_seconds(job, true);
	/* Beyond its least time, time_min.c checks it once it has started. */
	if (in_backfill && job->time_min && job->time_limit == 1)
		return to_seconds(job->time_min);
	some_unknown |= !limit->seconds;
	return limit->seconds ? limit->seconds : to_seconds(YEAR_MINUTES);
}

void time_limit_forget(uint32_t id)
{
	if (limits)
		xhash_delete(limits, (const char *) &id, sizeof(id));
}

bool time_limit_is_due(void)
{
	return some_unknown || (limits && xhash_count(limits) &&
				time(NULL) - swept >= SWEEP_SECONDS);
}

static void review(void *item, void *context)
{
	true_limit_t *limit = item;
	const job_record_t *job = find_job_record(limit->job_id);
	ints_t *gone = context;

	if (job && IS_JOB_PENDING(job))
		limit->seconds = time_limit_seconds(job, true);
	else
		*XPUSH(gone->at, gone->count) = (int) limit->job_id;
}

void time_limit_review(void)
{
	ints_t gone = { 0 };

	xhash_walk(limits, review, &gone);
	for (int i = 0; i < gone.count; i++)
		time_limit_forget(gone.at[i]);
	xfree(gone.at);
	/* Backfill rests until something changes. */
	if (some_unknown)
		last_job_update = time(NULL);
	some_unknown = false;
	swept = time(NULL);
}
