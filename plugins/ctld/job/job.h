/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CTLD_JOB_JOB_H
#define STRATA_CTLD_JOB_JOB_H

#include "compat/layout/layout.h"
#include "topology/topology.h"
#include "sched/backfill/backfill.h"
#include "sched/plan/plan.h"

/*
 * job.c: The request and the comment in one of Slurm's job records. Callers
 * hold site_lock(), and the job write lock for what changes the record.
 */

/* Holds a component's request in its SPANK environment; see doc/formats.md. */
#define PARKED_VARIABLE "STRATA_PARKED_1"

/* Removes a variable from a SPANK environment. The caller xfrees its value. */
char *spank_env_take(char ***env, uint32_t *count, const char *name);

/* The value in the job's own, or NULL. Setting it to NULL removes it. */
const char *job_variable(const job_record_t *job, const char *name);
void job_set_variable(job_record_t *job, const char *name, const char *value);

/* Takes over an entry, NAME=VALUE. */
void spank_env_add(char ***env, uint32_t *count, char *entry);

/*
 * Puts into the job's licence string what Slurm would not keep there: a request
 * that was parked at submission, and counts of 0.
 */
void job_restore_request(job_record_t *job);

/*
 * A start without Strata erases from that string the names that Slurm does not
 * know. This puts them back, from the string as it was submitted.
 */
void job_restore_erased(job_record_t *job);

/* Adds those counts of 0, without which the job would pay a default. */
void job_add_zeros(const job_record_t *job, request_t *request);

/* What the job names. Whatever cannot be read is left out. */
void job_named_request(const job_record_t *job, request_t *request);

/* Whether its QOS is one of throttle's exempt_qos. */
bool job_is_exempt(const job_record_t *job);

/* request_complete() with that comment, and for the job's QOS. */
void job_complete_request(const job_record_t *job, const char *comment,
			  request_t *request);

/* What would bind it if it started, with defaults. */
void job_request(const job_record_t *job, request_t *request);

/* Running, suspended or completing. */
bool job_holds_charge(const job_record_t *job);

/* These replace SystemComment, or Strata's part of it, and xfree the text. */
void job_set_comment(job_record_t *job, char *comment);
void job_set_record(job_record_t *job, char *record);

/* Changes the price at which a job that was shed comes back; NONE clears it. */
void job_set_shed_price(job_record_t *job, int price);

/* Says why a job waits, or with NULL withdraws that. */
void job_set_waiting(job_record_t *job, const wait_t *wait);

/*
 * job_price.c: The request of a job that has its nodes, with their prices.
 * Callers hold site_lock(), and Slurm's job and node read locks.
 */

/* The nodes, and all that the request points to, are in the arena. */
typedef struct {
	arena_t *arena;
	ints_t nodes;
	request_t *request;
	const int *unheld; /* by the nodes, as the record has it; or NULL */
	share_range_t range; /* the same */
} job_price_t;

/* Prices a complete request, for a job that is about to start. */
job_price_t job_price_selected(const job_record_t *job, request_t *request);

/*
 * Sets the request of a job that has started, with all that it pays. What the
 * record has stands; that is NULL for a job that starts just now.
 */
job_price_t job_price_held(const job_record_t *job, const char *record,
			   request_t *request);

/*
 * How its nodes would hold the job if it started now, as request_cuts() has it.
 * What shedding has added to its price is left out: that must not lift its
 * limits.
 */
const node_cut_t *job_price_cuts(const job_record_t *job,
				 const job_price_t *price);

/* Under throttle, sets the range of a job that starts just now. */
void job_price_find_range(const job_record_t *job, job_price_t *price);

/*
 * By its nodes, and in its arena: what it pays of a resource, and what it would
 * at that share, or with 0 at the resource's minimum.
 */
const int *job_price_by_node(const job_price_t *price, int resource);
const int *job_price_at_share(const job_record_t *job, const job_price_t *price,
			      int resource, int share);

/* From here on its prices are what it counts as, with what is unheld. */
void job_price_add_unheld(job_price_t *price);

/* A running job's record: the ledger's, since plugins overwrite the job's. */
const char *job_price_record(const job_record_t *job, const ledger_t *ledger);

/* What it would pay of an empty cluster; the caller clears it. */
charge_t job_price_charge(const job_price_t *price);

/* The same at the share that it asked for, which is what accounting keeps. */
charge_t job_price_asked(const job_price_t *price);

void job_price_clear(job_price_t *price);

/*
 * job_tight.c: A job's --tight and the start of its wait, which its SPANK
 * environment keeps; see doc/formats.md. Callers hold site_lock() and the job
 * write lock.
 */

/* Stores a submission's option. Returns NULL, or a fault to be xfreed. */
char *job_tight_accept(job_desc_msg_t *job);

void job_tight_update(job_record_t *job, const job_desc_msg_t *update);

/* If the job is requeued, it waits anew. */
void job_tight_start(job_record_t *job);

/* The job's duration must be set. */
void job_tight_describe(const sched_config_t *config,
			const job_test_args_t *args, sched_job_t *described);

/*
 * Stores what a scheduler has found, and says it in the comment. Another reason
 * there stays, unless the job is held by tightness alone.
 */
void job_tight_note(job_record_t *job, const sched_job_t *described,
		    const tight_note_t *note, bool is_held);

/*
 * scrontab.c: scrontab accepts a SPANK option, and sends nothing of it. But it
 * copies the #SCRON lines into the job's script.
 */

/*
 * The option's last value in the #SCRON lines, to be xfreed; or NULL. Slurm
 * takes any start of its name down to the shortest that is unambiguous.
 */
char *scrontab_option(const char *script, const char *option,
		      const char *shortest);

/*
 * time_limit.c: How long a job would really run. Backfill changes time_limit
 * while it tests a job, and again once it has started it. Callers hold
 * site_lock().
 */

/* The limit as it stands, or the one that its scheduler would give it. */
time_t time_limit_seconds(const job_record_t *job, bool in_backfill);

/*
 * The same for a job in a NoReserve QOS, which backfill shows with one minute.
 * Notes the true limit whenever it is to be seen; until then it is a year.
 */
time_t time_limit_of_yielding(const job_record_t *job, bool in_backfill);

/* The job is about to be updated. */
void time_limit_forget(uint32_t id);

/* Whether there are such jobs to review. Needs no lock of Slurm's. */
bool time_limit_is_due(void);

/* Reads their limits, and forgets those that have left. Needs the job lock. */
void time_limit_review(void);

/*
 * time_credit.c: Adds to the time limit of a job that has been slowed. Callers
 * hold site_lock(), and the job write and node read locks.
 */

/* How many of so many more minutes would run the job into no reservation. */
int time_credit_room(const job_record_t *job, const ledger_t *ledger,
		     int minutes);

/* Takes Slurm's accounting locks. */
void time_credit_give(job_record_t *job, int minutes);

/* From a job that is ending, so that a requeue begins with the user's limit. */
void time_credit_take_back(job_record_t *job, int minutes);

/* observe.c: Resources with observe: true. Callers hold site_lock(). */

bool observe_is_on(void);

/*
 * For a job that is about to start on the selector's last nodes. If those would
 * pass an observed cap, it looks for others, and returns true: the selection
 * must then be made again.
 */
bool observe_try_elsewhere(sched_t *sched, const job_record_t *job,
			   const sched_job_t *described, selector_t *selector,
			   const selection_t *last, time_t now);

/* Logs what would have stopped a job that starts, given its prices. */
void observe_start(const sched_t *sched, const job_record_t *job,
		   const sched_job_t *described, const ints_t *nodes,
		   time_t now);

/*
 * totals.c: A job's whole charge of a resource, as the TRES license/NAME_total.
 * Slurm works out a job's TRES from its list of licences, so that has an entry
 * for as long as the job runs. A pending job has none, so it is never what runs
 * out. Callers hold site_lock() and the job write lock.
 */

/*
 * Finds those that AccountingStorageTRES has and that are not taken, and
 * appends their rows to a licence string. Their names go into taken.
 */
void totals_announce(names_t *taken, char **licences);

bool totals_are_tracked(void);

/* Returns NULL, or that the text asks for one, to be xfreed. */
char *totals_check_request(const char *text);

/* Tells Slurm's limits what a pending job would pay. */
void totals_offer(job_record_t *job, const charge_t *charge);

/* For a job whose licences Slurm is about to count. */
void totals_start(job_record_t *job, const charge_t *charge);

/* For one whose licences it has counted. With no charge, the entries go. */
void totals_update(job_record_t *job, const charge_t *charge);

/* At start-up, before Slurm reads the job's saved licences. */
void totals_forget_saved(job_record_t *job);

/*
 * sched_job.c: Slurm's jobs and queue in the scheduler's terms. Callers hold
 * site_lock().
 */

/* Who the job is, its time limit and its request. Changes nothing. */
void sched_job_describe(const job_record_t *job, sched_job_t *described);

/* Also what a test of it asks. Takes Slurm's association read locks. */
void sched_job_describe_test(const job_test_args_t *args,
			     sched_job_t *described);

/* Valid while the job read lock is held. */
queue_t sched_job_queue(void);

#endif
