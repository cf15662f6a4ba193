/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CTLD_POWER_POWER_H
#define STRATA_CTLD_POWER_POWER_H

#include "compat/compat.h"
#include "format/format.h"
#include "throttle/throttle.h"
#include "topology/topology.h"

/*
 * enforce.c: The controller's part of enforce: it tells the nodes what to take
 * off their limits. Callers hold site_lock(), and the job write and node read
 * locks.
 */

/* At start-up: no part of a job is to run before all its nodes are held. */
void enforce_require_prologs(void);

/*
 * For a job that has started, and is not yet launched. Drops what it had, even
 * without enforce.
 */
void enforce_start(job_record_t *job);

/*
 * At start-up, before any job is charged. If stock Slurm started the job, its
 * user may have written its cut, and a node's word on that confirms nothing.
 */
void enforce_drop_foreign_cut(job_record_t *job);

/* A job's requests for TRES; any may be NULL. */
typedef struct {
	const char *lists[4];
} tres_lists_t;

#define TRES_LISTS_OF(job)                                                     \
	((tres_lists_t) { { (job)->tres_per_job, (job)->tres_per_node,         \
			    (job)->tres_per_socket, (job)->tres_per_task } })

/* NULL, or why the share could not be enforced, to be xfreed. */
char *enforce_check_request(const request_t *request, tres_lists_t tres);

/*
 * inquiry.c: The controller's end of the channel in compat/compat.h: one order
 * to some nodes, and their answers. It is made under Slurm's locks, and put
 * under none.
 */

typedef struct {
	uint32_t id;
	time_t start;
	bool is_suspended;
	int share; /* or 0, if it is not throttled */
} asked_job_t;

typedef struct {
	int id; /* the model's */
	bool is_reachable;
	asked_job_t *jobs;
	int job_count;

	/* Once it has been put. */
	relay_result_t result; /* RELAY_CONNECTED if the numbers are whole */
	int *numbers;
} asked_node_t;

typedef struct {
	arena_t *arena;
	names_t names;
	asked_node_t *nodes; /* by those */
	relay_route_t route;
	bool wants_reach;
	bool is_retry; /* of nodes that were silent, and would hold up others */
} inquiry_t;

inquiry_t inquiry_create(void);
void inquiry_destroy(inquiry_t *inquiry);

/* Needs the node read lock. */
void inquiry_add_node(inquiry_t *inquiry, const node_record_t *node, int id,
		      bool is_reachable);

/* Sends the order, and reads the answers. */
void inquiry_put(inquiry_t *inquiry);

/* In place of that: a node's result is RELAY_ABSENT if it has news. */
void inquiry_look_for_news(inquiry_t *inquiry);

/*
 * confirm.c: Under enforce, counts only what the nodes confirm: what each can
 * take off, which prices go by, and what it has failed to take off each job,
 * which goes back on the job's claim. Callers hold site_lock(), and Slurm's job
 * and node read locks unless it says otherwise. Without enforce, nothing here
 * does anything.
 */

/* At start-up, before any job is priced. */
void confirm_open(void);
void confirm_close(void);

/* Needs no lock of Slurm's. */
bool confirm_is_on(void);

/* The job has started, been suspended or resumed; or is ending. */
void confirm_note_change(const job_record_t *job);
void confirm_note_end(const job_record_t *job);

/* Its nodes are to be told a new share. */
void confirm_note_order(const job_record_t *job);

/* Whether a node has just come up, and is about to say what it can do. */
bool confirm_is_imminent(bitstr_t *nodes);

/*
 * The two stages of a look for news, and of an inquiry; between them the caller
 * puts it. The first returns whether there is any node in it.
 */
bool confirm_list_watched(inquiry_t *inquiry);
void confirm_take_news(const inquiry_t *inquiry);
bool confirm_list_due(inquiry_t *inquiry);
void confirm_take_answers(
	const inquiry_t *inquiry); /* needs the job write lock */

/*
 * unheld.c: Puts back on jobs' claims what their nodes have not taken off.
 * Callers hold site_lock(), and the job write and node read locks.
 */

typedef struct {
	uint32_t job_id;
	time_t start; /* of the run that it is about */
	int node; /* the model's id */
	int watts; /* MOST_AMOUNT: all that the job was let off */
} unheld_report_t;

typedef struct {
	unheld_report_t *at;
	int count;
} unheld_reports_t;

/* Once all jobs are charged at start-up: those with no cut count in full. */
void unheld_open(void);

/* It reorders them. Returns whether any claim has changed. */
bool unheld_take(unheld_reports_t *reports);

/*
 * deferred_launch.c: Under DeferBatch, Slurm keeps a launch in memory until the
 * nodes' prologs end, and so loses it at a restart or a reconfigure. This sends
 * it again. Callers hold site_lock(), and but for the question the job write
 * lock. Sending needs the locks of a requeue.
 */
void deferred_launch_mark(job_record_t *job);
void deferred_launch_open(void);
bool deferred_launch_is_due(void);
void deferred_launch_resend(void);

/*
 * shares.c: Carries out what the throttle decides: it sends shares, launches
 * the jobs that waited for them, and credits time. Callers hold site_lock(),
 * and the job write and node read locks unless it says otherwise.
 */

/* At start-up, once the running jobs are tracked. */
void shares_open(void);

/*
 * The job has just been charged. Delays its launch if others must slow down
 * first.
 */
void shares_start(job_record_t *job);

/* It is being suspended or resumed, or is ending. */
void shares_note_stage(job_record_t *job, job_stage_t stage);

/* The two questions need no lock of Slurm's. */
bool shares_are_due(void);
void shares_set(void);
bool shares_have_news(void);

/*
 * Does a slice of the jobs, and returns whether there is more. Needs
 * SHEDDING_LOCKS.
 */
bool shares_follow_up(void);

/*
 * shedding.c: Stops jobs, for a limit that was made with --shed or under shed:
 * true, and for nothing else. Callers hold site_lock(). Asking whether it is
 * due needs no lock of Slurm's; shedding needs SHEDDING_LOCKS.
 */

/* Those of a requeue. */
#define SHEDDING_LOCKS                                                         \
	((slurmctld_lock_t) { .conf = READ_LOCK,                               \
			      .job = WRITE_LOCK,                               \
			      .node = WRITE_LOCK,                              \
			      .part = READ_LOCK,                               \
			      .fed = READ_LOCK })

/* At start-up. It reads which victims the last controller may have lost. */
void shedding_open(void);

/* Warns and sheds for limits, and follows up on all victims. */
bool shedding_is_due(void);
void shedding_carry_on(void);

/* Call it once after each of the meter's rounds. Returns whether to shed. */
bool shedding_weigh_draw(void);
void shedding_for_draw(void);

/* The same for the layers' own readings, at any time. */
bool shedding_weigh_readings(void);
void shedding_for_readings(void);

/*
 * shed_log.c: A write-ahead log of victims. A job is killed on its nodes some
 * seconds before Slurm saves its new state, and a crash in between would lose
 * its requeue. Callers hold site_lock(). doc/formats.md has the form.
 */

typedef struct {
	uint32_t job_id; /* a component has an entry of its own */
	time_t start; /* of the run that is shed */
	shed_note_t note;
} shed_entry_t;

void shed_log_add(const shed_entry_t *entry);

/* Writes the entries to disk, unless they are there. */
void shed_log_flush(void);

/* Reads what an earlier controller left. They stay in the log. */
void shed_log_load(void);

/* Returns their number. They are valid until the log next changes. */
int shed_log_entries(const shed_entry_t **entries);

/* Slurm is to save what became of the entries; call it after acting on them. */
void shed_log_await_save(time_t now);

/* Empties the log once Slurm has. Returns whether it is empty. */
bool shed_log_settle(void);

/*
 * shed_victim.c: What happens to a job that is shed: its --signal, its note,
 * and its end. A heterogeneous job goes by its leader. Callers hold
 * site_lock(), and SHEDDING_LOCKS unless it says otherwise.
 */

/* How long before its end the job wants its --signal; 0 if none is owed. */
time_t victim_notice(job_record_t *job);

/*
 * Sends what is owed of it, to a job that is to go at that time. Returns
 * whether the job has had its few seconds since.
 */
bool victim_warn(job_record_t *job, time_t due, time_t now);

/* A job that was spared after all gets its signal again at its time limit. */
bool victim_warning_has_lapsed(void); /* needs no lock of Slurm's */
void victim_forget_warnings(void);

/* Enters a job in the log of victims. A meter's victim is not trusted again. */
void victim_sentence(job_record_t *job, const char *why, bool by_meter,
		     time_t now);

/* Requeues or cancels the jobs in that log which are not known to have gone. */
void victim_stop_all(void);

#endif
