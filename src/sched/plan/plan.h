/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_SCHED_PLAN_PLAN_H
#define STRATA_SCHED_PLAN_PLAN_H

#include "format/format.h"
#include "sched/select/select.h"

/* plan.c: The plans that keep a waiting job's start free. */

/* A plan for the selection's last nodes. The caller stores it, or clears it. */
claim_t plan_draft(const job_test_t *test, time_t start);

/*
 * Takes over the draft. It becomes its task's plan, unless the job has one from
 * another queue that is earlier, or as early and of higher priority.
 */
void plan_store(sched_t *sched, claim_t *draft);

/* Drops a job's plans from that task on. */
void plan_drop(sched_t *sched, uint32_t job_id, uint32_t task);

/* Drops the plan of a task that has started; the later ones move up. */
void plan_use_up(sched_t *sched, uint32_t job_id, uint32_t task);

/* Whether Slurm's thresholds let the job reserve anything. */
bool plan_is_allowed(const sched_t *sched, const sched_job_t *job, time_t now);

/* Whether the start is within backfill's window. */
bool plan_is_in_reach(const sched_t *sched, time_t start, time_t now);

/*
 * early_plan.c: Plans that the main scheduler makes, so that a job near the
 * head of the queue is protected before backfill reaches it.
 */

/* Makes, renews or drops the plan of a job that has just been refused. */
void early_plan_update(sched_t *sched, const sched_job_t *job,
		       selector_t *selector, bool holds_nodes, time_t now);

/*
 * tight.c: Waiting for a place as tight as the job's partition could give if it
 * were idle. The wait counts from the job's first loose start. A foreseen start
 * counts too: nothing keeps those nodes free, so the real moment could recede
 * for ever.
 */

/* The caller keeps since, and gives it back with the job. */
typedef struct {
	time_t since;
	time_t until; /* FOREVER with no bound; 0 unless it is waiting */
	int most; /* levels or leaves for its fewest nodes; 0 if unmeasured */
} tight_note_t;

/* Whether a wait has ended that nothing else may tell the schedulers of. Ask
 * until it is taken. */
bool sched_bound_is_due(const sched_t *sched, time_t now);
void sched_take_bound(sched_t *sched);

/* The rest is private to sched/. */

/* The job's wait as it stands. */
tight_note_t tight_note(const sched_job_t *job, time_t now);

/* Notes a loose start, and returns whether it comes before the wait's end. */
bool tight_note_loose(const job_test_t *test, time_t start, tight_note_t *note);

/* Keeps the tries that follow to tight places. The last selection is lost. */
void tight_restrict(job_test_t *test, tight_note_t *note);

typedef struct {
	time_t start; /* on the selector's last nodes; 0 if it found none */
	time_t skip_to; /* if so, where backfill should try next, or 0 */
	bool cut_short; /* the search passed over some earlier times */
	tight_note_t tight;
} will_run_t;

/*
 * The one way to a future start: a tight one if the job waits for that, and
 * else the first. The caller sets the test's first four fields and its scope,
 * and clears it.
 */
will_run_t plan_forecast(job_test_t *test, window_t window);

/* The job has changed. */
void tight_forget(sched_t *sched);

/* tight_reason.c: What a job that waits for a tight place is told. */

/* For a note that has been measured. The caller xfrees the wait's text. */
wait_t tight_describe(const topology_t *topology, tight_kind_t kind,
		      const tight_note_t *note);

#endif
