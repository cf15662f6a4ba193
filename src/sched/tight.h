/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Waiting for a place as tight as the job's partition could give if it were
 * idle. The wait counts from the job's first loose start. A foreseen start
 * counts too: nothing keeps those nodes free, so the real moment could recede
 * for ever.
 */
#ifndef STRATA_SCHED_TIGHT_H
#define STRATA_SCHED_TIGHT_H

#include "sched/forecast.h"

/* The caller keeps since, and gives it back with the job. */
typedef struct {
	time_t since;
	time_t until; /* FOREVER with no bound; 0 unless the wait is under way
		       */
	int most; /* levels or leaves, for its fewest nodes; 0 if not measured
		   */
} tight_note_t;

/* Whether a wait has ended that nothing else may tell the schedulers of. Ask
 * until it is taken. */
bool sched_bound_is_due(const sched_t *sched, time_t now);
void sched_take_bound(sched_t *sched);

/* The rest is private to sched/. */

/* The job's wait as it stands. */
tight_note_t tight_note(const sched_job_t *job, time_t now);

/* Notes a loose start, and returns whether it comes before the wait's end. */
bool tight_note_loose(const pick_t *pick, time_t start, tight_note_t *note);

/* Keeps the tries that follow to tight places. The last pick is lost. */
void tight_restrict(pick_t *pick, tight_note_t *note);

/* forecast_start() for the earlier of a tight start and a loose one at the
 * bound. */
bool tight_forecast(pick_t *pick, const window_t *window, bool *cut_short,
		    tight_note_t *note);

/* The job has changed. */
void tight_forget(sched_t *sched);

#endif
