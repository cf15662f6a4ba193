/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "workload/workload.h"

void history_add(history_t *history, const past_job_t *job)
{
	past_job_t *added =
		ARENA_PUSH(history->arena, history->jobs, history->count);
	time_t limit = 60 * (time_t) job->minutes;

	*added = *job;
	added->run = MAX(job->run, 1);
	if (limit && added->run > limit) {
		added->run = limit;
		history->overran++;
	}
}

void history_skip(history_t *history, skip_reason_t reason, int line)
{
	if (!history->skipped[reason]++)
		history->first_skipped[reason] = line;
}

const char *history_skip_name(skip_reason_t reason)
{
	static const char *const names[] = {
		[SKIP_STEP] = "job steps",
		[SKIP_NEVER_RAN] = "jobs that never ran",
		[SKIP_NOT_ENDED] = "jobs that had not ended",
		[SKIP_PIECE] = "pieces of interrupted jobs",
		[SKIP_UNKNOWN] = "jobs of unknown time or size",
		[SKIP_HEADER] = "repeated headers",
	};

	return names[reason];
}
