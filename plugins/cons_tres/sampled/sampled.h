/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CONS_TRES_SAMPLED_SAMPLED_H
#define STRATA_CONS_TRES_SAMPLED_SAMPLED_H

#include "cons_tres/nodes/nodes.h"
#include "sched/select/select.h"

/*
 * sample.c: The sampled search: puts a question to cons_tres with one sample of
 * each class of like nodes. Callers hold site_lock().
 */

typedef enum {
	SAMPLE_NEVER, /* until start-up has checked Slurm's layout */
	SAMPLE_IF_FASTER,
	SAMPLE_ALWAYS, /* wherever it is right, for tests on few nodes */
} sample_use_t;

void sample_set_use(sample_use_t use);

/*
 * call->nodes has the candidates. Returns true with the answer in *rc, or false
 * if cons_tres must examine them all; call->nodes is then undefined.
 */
bool sample_test(const job_test_args_t *call, handover_t *context, int *rc);

/*
 * The same for a future start, as if each node were idle from its time in the
 * context's free times. Where those are lower bounds, so is the start.
 */
bool sample_bound(const job_test_args_t *call, handover_t *context, int *rc);

/* Whether samples show that call.nodes, as foreseen, will do at its start. */
bool sample_confirm(job_test_args_t call, handover_t *context);

/* Whether the job asks for a plain licence, which cons_tres keeps count of. */
bool sample_needs_licences(const job_record_t *job);

/* Whether sampling is on, and no core that the job could have is shared. */
bool sample_applies(const job_test_args_t *call);

/* Whether sample_test() can serve the call with exact times for the nodes. */
bool sample_can_wait_for_nodes(const job_test_args_t *call);

/* Whether counts may narrow the search for the job's future start. */
bool sample_can_foresee(const job_test_args_t *call);

/* What counts can say of a will-run call, whatever its nodes and window,
 * if it preempts nobody. */
void sample_foresee(const job_test_args_t *call, node_times_t *node_times);

/*
 * node_class.c: Sorts a job's candidates into classes that cons_tres cannot
 * tell apart: the same hardware with the same free, as far as this job can see.
 * Callers hold site_lock() and Slurm's job, node and partition read locks.
 */

/* Whether classes decide what cons_tres says of this job. */
bool node_class_applies(const job_test_args_t *call);

/*
 * Sorts samples->candidates. Returns false if there are too many classes.
 * Either way the caller xfrees the indexes and the runs.
 */
bool node_class_sort(const job_test_args_t *call, sample_state_t *samples);

/*
 * future_start.c: A future start that cons_tres must find itself, as that of a
 * job that shares nodes. It sees only the nodes that could be free in time.
 * Callers hold site_lock(), and have handed the context over.
 */

/* stock_test() for a will-run call with a window, given free times. */
int future_start_test(const job_test_args_t *call, handover_t *context);

/* The free times if all that the job may preempt had ended; in the arena. */
node_times_t future_start_estimate_preempting(const job_test_args_t *call,
					      arena_t *arena);

/* future_start_test() with that free times, which also lists the victims. */
int future_start_test_preempting(const job_test_args_t *call,
				 handover_t *context);

/*
 * victims.c: Nodes by preemption. cons_tres examines every node again after
 * each victim, which takes seconds on a large cluster. Callers hold
 * site_lock(), and have handed the context over.
 */

/* Whether the call has so many jobs to preempt, and this can serve it. */
bool victims_are_many(const job_test_args_t *call);

/* stock_test() for a start now, of a job that fits only by preemption. */
int victims_test(const job_test_args_t *call, handover_t *context);

#endif
