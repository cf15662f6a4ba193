/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CTLD_SYNC_SYNC_H
#define STRATA_CTLD_SYNC_SYNC_H

#include "ctld/job/job.h"
#include "throttle/throttle.h"

#include <stdbool.h>

/*
 * job_sync.c: Owns the controller's scheduler, and keeps its ledger in step
 * with Slurm's jobs and reservations. Callers hold site_lock(), and the job
 * write lock unless it says otherwise. With no scheduler, the rest do nothing.
 */

/* Builds the scheduler from the job list, or drops it. */
sched_t *job_sync_open(const sched_config_t *config);
void job_sync_close(void);

/* NULL during start-up. Needs no lock of Slurm's. */
sched_t *job_sync_sched(void);

/* Brings the ledger up to date. */
void job_sync(void);

/* The same, but leaves a long review of end times to the next decision. */
void job_sync_briefly(void);

/* Whether that may have something to do. Needs no lock of Slurm's. */
bool job_sync_is_due(void);

/* The job may start next. An array's task gets another id before it does. */
void job_sync_expect_start(const job_record_t *job);

/* Charges a job that has just started. */
void job_sync_start(job_record_t *job);

/* Sets, by a running job's nodes, what it counts as beyond its price. */
void job_sync_set_unheld(job_record_t *job, const int *unheld);

/* A job is ending or changing; job_sync() will see what became of it. */
void job_sync_watch(const job_record_t *job);

/* A job is about to be updated. */
void job_sync_expect_update(const job_record_t *job);

/*
 * licenses.c: Strata's rows in Slurm's list of licences. Each resource has one
 * that never runs out, so that Slurm accepts and keeps requests for it. Each
 * layer has one for scontrol show licenses and for reservations. Callers hold
 * site_lock() and the job write lock.
 */

/* Before Slurm rebuilds the list: adds what saved state names. */
void licenses_announce(void);

/* After it has: adds the remaining rows. Their totals are still to be set. */
void licenses_install(void);

/*
 * Sets each row's total to its layer's capacity, or to what a limit leaves now
 * unless PrivateData hides reservations.
 */
void licenses_set_totals(void);

/* Whether a job may ask for this as a plain licence; an is_licence_fn. */
bool licenses_is_licence(const char *name, names_t *choices);

/* Holds a pending job with a bad request, says why, and returns true. */
bool licenses_hold_if_unservable(job_record_t *job);

/*
 * limits.c: The limits among Slurm's reservations. Callers hold site_lock(),
 * and no lock of Slurm's unless it says so.
 */

typedef struct {
	limit_t *at;
	int count;
} limit_list_t;

/*
 * A reading of the reservations, under the job write and node read locks.
 * Adding returns whether the reservation is a limit; ending enters them in the
 * ledger.
 */
void limits_begin(time_t bf_window);
bool limits_add(const slurmctld_resv_t *reservation);
void limits_end(ledger_t *ledger);

/* As last read, with an entry for each window of one that repeats. */
const limit_list_t *limits_get(void);

/* Whether one has begun or ended since. */
bool limits_are_stale(void);

/* Whether this one is still to be shed for, now or later. */
bool limits_may_shed(const limit_t *limit, time_t now);

/* Stores that the nth has been shed for. Needs the node write lock. */
void limits_note_shed(int nth);

/*
 * reservations.c: Enters the layers that Slurm's reservations name in the
 * ledger, and the limits. Callers hold site_lock().
 */

/*
 * Reads the reservations, if they may have changed since the last time, and
 * returns whether it did. Needs Slurm's job write and node read locks.
 */
bool reservations_sync(const sched_t *sched);

/* Whether they may have changed. Needs no lock of Slurm's. */
bool reservations_are_due(void);

/* Has the next sync read them in any case. */
void reservations_forget(void);

/*
 * metering.c: Owns the controller's meter, and feeds it Slurm's readings.
 * Callers hold site_lock(), and the job write and node read locks unless it
 * says otherwise. Without a meter, nothing here does anything.
 */

/* The scheduler must outlive it. */
void metering_open(sched_t *sched);
void metering_close(void);

/* Or NULL. */
meter_t *metering_get(void);

/* The job has just been given a claim for this price. */
void metering_track(const job_record_t *job, const job_price_t *price,
		    bool is_new);

/* The job is being suspended or resumed, or has begun to leave. */
void metering_note_activity(uint32_t job_id, activity_t activity);

/* Call it when the job's claim goes. */
void metering_forget(uint32_t job_id);

/*
 * The claim's record, with the throttle's note and the meter's; to be xfreed.
 */
char *metering_record(const claim_t *claim);

/* Whether it is time for a round. Needs no lock of Slurm's. */
bool metering_is_due(void);

/*
 * The stages of a round. The first two do a slice, so that the locks are held
 * briefly, and return whether there is more. Reading needs no job lock.
 */
bool metering_read(void);
bool metering_update(void);
void metering_end_round(void);

/*
 * throttling.c: Owns the controller's throttle. It has every job that started
 * under the key throttle, even if the key has gone since. Callers hold
 * site_lock(), and the job write lock.
 */

/* The ledger and the meter, which may be NULL, must outlive it. */
void throttling_open(const ledger_t *ledger, meter_t *meter);
void throttling_close(void);

/* NULL during start-up. Needs no lock of Slurm's. */
throttle_t *throttling_get(void);

/* The job has just been given a claim for this price. */
void throttling_track(const job_record_t *job, const job_price_t *price,
		      bool is_new);

/* The meter has changed a job's claim. */
void throttling_recount(uint32_t job_id);

/*
 * Sets what each layer's licence row shows as used: the claims at their shares.
 */
void throttling_show_use(void);

/*
 * sleep.c: Counts what nodes with powered_down draw while they are awake.
 * Callers hold site_lock(), and the node read lock unless it says otherwise.
 */

void sleep_open(sched_t *sched);
void sleep_close(void);

/* Needs no lock of Slurm's. */
bool sleep_is_followed(void);

/* Returns whether any node has fallen asleep or woken. */
bool sleep_review(void);

/* The job's nodes are awake from now on. */
void sleep_note_start(const job_record_t *job);

/*
 * readings.c: Owns the layers' own readings, and reads their file. Callers hold
 * site_lock() unless it says otherwise, and need no lock of Slurm's.
 */

void readings_open(ledger_t *ledger);
void readings_close(void);

/* Or NULL. */
const outside_t *readings_get(void);

/*
 * Whether the file has yet to be tried for the first time, a moment after
 * start-up.
 */
bool readings_are_imminent(void);

/*
 * Call it each second, from one thread and with no lock at all. Returns whether
 * any layer has a new reading, or has lost one.
 */
bool readings_follow(void);

/*
 * loads.c: What the layers hold besides jobs, as their licence rows give it to
 * the strata command. Callers hold site_lock().
 */

/* Of what strays in the layer, the part that shedding may count. */
int64_t loads_proven_stray(const ledger_t *ledger, int layer);

/* After any of it has changed. Needs the job write lock. */
void loads_show(sched_t *sched);

/*
 * invariants.c: SchedulerParameters=strata_check: tests the invariants at every
 * step, and logs an error for each that is broken. It changes nothing else, and
 * with the switch off does nothing. Callers hold site_lock().
 */

void check_switch(bool on);
bool check_is_on(void);

void check_model(void);

/* Also against the job list, which must be in step. Needs the job read lock. */
void check_ledger(const ledger_t *ledger);

/* Checks the model, and logs the counts of checks and searches that rose. */
void check_report(void);

/*
 * time_min.c: Backfill tests a --time-min job at its least time, starts it, and
 * then lengthens it with no regard to layers. Until that has been checked, the
 * job's claim is provisional, and keeps the end that was tested. So does the
 * job's record, for a restart in between. Callers hold site_lock().
 */

/* Call when a claim may have become provisional. */
void time_min_expect(void);

/* Whether that awaits a check. Needs no lock of Slurm's. */
bool time_min_is_due(void);

/*
 * Gives those jobs the limits that the scheduler finds. Needs the job write
 * lock, and takes Slurm's accounting locks.
 */
void time_min_check(void);

#endif
