/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_COMPAT_CTLD_CTLD_H
#define STRATA_COMPAT_CTLD_CTLD_H

#include "compat/compat.h"
#include "compat/weak.h"
#include "place/place.h"

#include "src/common/core_array.h"
#include "src/common/job_resources.h"
#include "src/common/node_conf.h"
#include "src/common/read_config.h"
#include "src/interfaces/preempt.h"
#include "src/interfaces/select.h"
#include "src/interfaces/topology.h"
#include "src/slurmctld/licenses.h"
#include "src/slurmctld/locks.h"
#include "src/slurmctld/reservation.h"
#include "src/slurmctld/slurmctld.h"
#include "src/common/pack.h"

/* slurmctld.c: Slurm's controller interfaces, the same for every version. */

#if SLURM_SINCE(25, 11)
typedef void compat_fini_t;
#define COMPAT_FINI_RESULT
#else
typedef int compat_fini_t;
#define COMPAT_FINI_RESULT SLURM_SUCCESS
#endif

#if SLURM_SINCE(25, 5)
#define COMPAT_FLAT_PLUGIN "topology/flat"
#define COMPAT_FLAT_ID TOPOLOGY_PLUGIN_FLAT
#else
#define COMPAT_FLAT_PLUGIN "topology/default"
#define COMPAT_FLAT_ID TOPOLOGY_PLUGIN_DEFAULT
#endif

/* The number after a word such as "bf_window=" in a list, or otherwise. */
long compat_option_value(const char *options, const char *word, long otherwise);

/*
 * False while slurmctld starts, stops, stands by or recovers from a failed
 * reconfigure; its accounting records are not there then. Needs no lock.
 */
bool compat_controller_is_up(void);

/* During start-up: whether slurmctld replaces one that ran until now. */
bool compat_start_is_reconfigure(void);

/* Whether the site's rules let some other job preempt this running one. */
bool compat_is_preemptable(job_record_t *job);

/* Whether preemption would cancel or requeue the job, and not suspend it. */
bool compat_preemption_ends(job_record_t *job);

/*
 * The jobs that a pending job may preempt, on any nodes; the caller frees the
 * list, which may be NULL. Needs the job write lock.
 */
list_t *compat_preemptable_anywhere(job_record_t *job);

/*
 * Stop a job, or a heterogeneous job by its leader, as root's scontrol and
 * scancel would. They return 0 or a Slurm error, and need the job and node
 * write locks.
 */
int compat_requeue(job_record_t *job);
int compat_cancel(job_record_t *job);

/*
 * Keeps a job that has its nodes from being launched, as a PrologSlurmctld
 * does, until one of the other two. They need the locks of a requeue, but a job
 * that is ending only the job write lock.
 */
void compat_delay_launch(job_record_t *job);
void compat_launch(job_record_t *job);
void compat_drop_launch(job_record_t *job);

/* Whether Slurm has built the job's launch while a node's prolog runs. */
bool compat_launch_awaits_prolog(const job_record_t *job);

/* Whether each node of a job that awaited them has reported its prolog. */
bool compat_prologs_have_ended(const job_record_t *job);

/* For a launch that was built and never sent. Needs the locks of a requeue. */
void compat_launch_again(job_record_t *job);

/*
 * Whether this is the private controller of strata simulate, which has no
 * slurmd.
 */
bool compat_is_replay(void);

/* Slurm 26.05's test of a single node, which earlier versions never ask for. */
int strata_topology_test_node(topology_eval_t *eval, int index);

/* The name of a partition's topology, or NULL for the default. */
const char *compat_topology_name(const part_record_t *part);

/* Completes a shape's segment options from the job's flags. */
void compat_segment_options(uint64_t flags, shape_t *shape);

/* Keeps the segments' nodes in the job, if it asks for that. */
void compat_record_segments(job_record_t *job, const ints_t *indexes,
			    int segment);

/* The error for a job that the topology cannot hold just now. */
int compat_no_fit_error(const job_record_t *job);

/* Whether Slurm's own --spread-job selector would crash on this job. */
bool compat_spread_is_unsafe(bool gres_per_job);

/* Whether a leaf's nodes are shown as the file has them, and not sorted. */
bool compat_leaves_as_written(void);

/* Whether block rows on the wire say if they are aggregated, and their size. */
bool compat_rows_have_size(uint16_t protocol);

/*
 * Where backfill is in its work. It has no hook, but keeps counts for sdiag,
 * and notes in each job the nodes that it reserves. Needs the job read lock.
 */

/* When its latest cycle began; 0 before the first. */
static inline time_t backfill_cycle(void)
{
	return slurmctld_diag_stats.bf_when_last_cycle;
}

static inline bool backfill_is_in_cycle(void)
{
	return slurmctld_diag_stats.bf_active;
}

/* Rises with each queue entry and array task, and not with a second try. */
static inline uint32_t backfill_turn(void)
{
	return slurmctld_diag_stats.bf_last_depth;
}

/* It clears these at the start of each cycle. */
static inline bool backfill_has_reserved(const job_record_t *job)
{
	return job->sched_nodes;
}

/*
 * Whether it asks once in each try of the job, and reserves those nodes for the
 * job's time limit.
 */
static inline bool backfill_takes_plainly(const job_record_t *job)
{
	const char *features = job->details->features_use;

	return (job->bit_flags & (BACKFILL_TEST | TEST_NOW_ONLY |
				  JOB_MAGNETIC)) == BACKFILL_TEST &&
	       !job->het_job_id &&
	       (!job->deadline || job->deadline == NO_VAL) &&
	       (job->time_limit >= NO_VAL ||
		job->time_limit <= job->part_ptr->max_time) &&
	       (job->time_limit != INFINITE ||
		job->part_ptr->max_time == INFINITE) &&
	       !(features && strpbrk(features, "*|[("));
}

/*
 * Makes a successful answer send backfill's next try to that time, which must
 * be after the window. It never reserves an answer from there. It goes on from
 * that time if the nodes meet a reservation, and otherwise from the window's
 * end.
 */
static inline void backfill_skip_to(job_record_t *job, bitstr_t *nodes,
				    time_t time)
{
	bit_set_all(nodes);
	job->start_time = time;
}

/* relay.c: Sends a message through slurmd to a socket in its spool. */

typedef enum {
	RELAY_SILENT, /* slurmd gave no answer */
	RELAY_ABSENT, /* nothing listens under that name */
	RELAY_CONNECTED,
} relay_result_t;

/* What Slurm needs to reach some nodes. */
typedef struct {
	uint16_t protocol; /* the oldest among them, or 0 */
	uint16_t flags;
} relay_route_t;

/* Needs the node read lock. The node is a node_record_t. */
void relay_route_add(relay_route_t *route, const void *node);

/*
 * Sends to the chosen ones of the names, and sets their results. The text may
 * be NULL. It blocks for the slowest node, and takes the node lock on the way:
 * hold no lock.
 */
void relay_send(relay_route_t route, const names_t *names, const ints_t *chosen,
		const char *socket, const char *text, relay_result_t *results);

/* resv_state.c: The saved reservations, before Slurm itself has loaded them. */

typedef void (*resv_licences_fn)(void *context, const slurmctld_resv_t *saved);

/*
 * Calls the function for each that has licences; the record lasts for the call.
 * Returns false if this Slurm gives no way to read them. A file that is missing
 * or damaged is left for Slurm to report.
 */
bool resv_state_for_each(resv_licences_fn function, void *context);

/* state_file.c: Files in StateSaveLocation, which the backup sees too. */

/* Replaces a file as Slurm does its own, and logs a failure. */
void state_file_write(const char *name, const char *bytes, size_t size);

/* The bytes with a NUL after them, to be xfreed; NULL if there is no file. */
char *state_file_read(const char *name, size_t *size);

/* job_state or resv_state, after its header; or NULL. The caller frees it. */
buf_t *state_file_open_slurms(const char *name, uint16_t *protocol,
			      time_t *begun);

/* When Slurm began the last save of its jobs that is complete, or 0. */
time_t state_file_jobs_saved(void);

/*
 * thread_role.c: Whether the calling thread is backfill's, or is taking a
 * submission. Slurm tells a select plugin neither. From 26.05 a thread goes on
 * to other work under another name, so a role lasts only as long as the name.
 */

void thread_note_backfill(void);
bool thread_is_backfill(void);

void thread_note_submission(time_t now);
void thread_end_submission(void);

/* Whether the thread is taking a job that has this time of submission. */
bool thread_is_submitting(time_t submit_time, time_t now);

#endif
