/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "workload/internal.h"

/*
 * Not in the arena, which would keep each smaller array, and abort when memory
 * runs out.
 */
static bool make_room(history_t *history)
{
	past_job_t *jobs;

	if (history->count & (history->count - 1))
		return true;
	jobs = history->count < INT_MAX / 4
		       ? reallocarray(history->jobs, MAX(2 * history->count, 1),
				      sizeof(*jobs))
		       : NULL;
	if (jobs)
		history->jobs = jobs;
	return jobs;
}

void history_add(const lines_t *lines, const past_job_t *job)
{
	history_t *history = lines->history;
	time_t limit = 60 * (time_t) job->minutes;
	past_job_t *added;

	if (!make_room(history)) {
		diag_error(
			lines->diags, lines->where,
			"there is no memory for more than %d jobs; give a shorter history",
			history->count);
		return;
	}
	added = &history->jobs[history->count++];
	*added = *job;
	added->submit = MIN(job->submit, job->start);
	added->run = MAX(MIN(job->run, MOST_RUN), 1);
	if (limit && added->run > limit) {
		added->run = limit;
		history->overran++;
	}
	history->with_energy += job->watts > 0;
	history->unfinished += job->is_unfinished;
	history->parts |= (job->start != NO_START ? HAS_STARTS : 0) |
			  (job->cpus ? HAS_CPUS : 0) |
			  (job->megabytes ? HAS_MEMORY : 0) |
			  (job->partition ? HAS_PARTITIONS : 0) |
			  (job->user ? HAS_USERS : 0) |
			  (job->association ? HAS_ASSOCIATIONS : 0) |
			  (job->priority ? HAS_PRIORITIES : 0) |
			  (job->node_list ? HAS_NODE_LISTS : 0);
}

void history_skip(const lines_t *lines, skip_reason_t reason, int line)
{
	if (!lines->history->skipped[reason]++)
		lines->history->first_skipped[reason] = line;
}

const char *history_keep(history_t *history, const char *text)
{
	int id;

	if (!text || !*text)
		return NULL;
	id = names_add(&history->texts, text);
	return history->texts.at[id];
}

void history_destroy(history_t *history)
{
	if (history)
		free(history->jobs);
}

const char *history_skip_name(skip_reason_t reason)
{
	static const char *const names[] = {
		[SKIP_STEP] = "job steps",
		[SKIP_NEVER_RAN] = "jobs that never ran",
		[SKIP_PIECE] = "pieces of interrupted jobs",
		[SKIP_UNKNOWN] = "jobs of unknown time or size",
		[SKIP_HEADER] = "repeated headers",
		[SKIP_TITLE] = "text above the header",
		[SKIP_CONTINUATION] = "text that continues the last field",
	};

	return names[reason];
}
