/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CONS_TRES_EVAL_EVAL_H
#define STRATA_CONS_TRES_EVAL_EVAL_H

#include "cons_tres/nodes/nodes.h"

/*
 * node_avail.c: What each node can give a job, as candidates for the placer. It
 * lives within one call of the topology plugin, under that call's locks.
 */

typedef struct {
	traits_t traits; /* gives no CPUs if the node is of no use */
	int index;
} node_tres_t;

typedef struct {
	topology_eval_t *eval;
	handover_t *context;
	sample_state_t *samples; /* NULL in the full search */
	method_t method;
	bitstr_t *examined; /* by cons_tres */
	node_tres_t *tres; /* by class if there are samples, else ascending */
	int count;
	int poor_segments; /* that rounds have met */
} node_avail_t;

/*
 * Examines the samples, or with none every node but those that are known,
 * which may be NULL. Returns false if a required node is of no use.
 */
bool node_avail_examine(node_avail_t *avail, const node_avail_t *known);

/* NULL unless that very node was examined. */
node_tres_t *node_avail_find(const node_avail_t *avail, int index);

/* For a future start, only the nodes free by then. The caller destroys them. */
candidates_t *node_avail_candidates(const node_avail_t *avail, time_t when);

/* The members whose samples cons_tres kept. The caller frees it. */
bitstr_t *node_avail_usable(const sample_state_t *samples, bitstr_t *examined);

/* assign.c: Hands the chosen nodes back to cons_tres. */

/*
 * Every node must have been examined. Returns a Slurm error, or EAGAIN after
 * changing the candidates so that another round may succeed.
 */
int assign(node_avail_t *avail, ints_t *indexes);

/*
 * class_cache.c: Remembers what cons_tres found for each class of nodes and
 * kind of job. The placer can then choose before cons_tres is asked, and one
 * call examines the samples and lays out the job. A guess counts only if the
 * samples bear it out. Callers hold site_lock().
 */

/* Fills in avail->tres from memory; false if a class is new to the job. */
bool class_cache_recall(node_avail_t *avail);

/* What a guess rests on. The caller xfrees it. */
guess_t *guess_create(const node_avail_t *avail);

/* Whether avail->tres, now from cons_tres, is what was guessed. */
bool guess_was_right(const guess_t *guess, const node_avail_t *avail);

/* Takes back what the context has from a guess, if anything. */
void guess_drop(handover_t *context);

/* Remembers avail->tres, as cons_tres found it. */
void class_cache_store(const node_avail_t *avail);

/*
 * Notes that cons_tres has borne out a guess for this very job; and tells
 * whether it has, with all of avail->tres, since anything was updated.
 */
void class_cache_mark_verified(const node_avail_t *avail);
bool class_cache_is_verified(const node_avail_t *avail);

/* A job has been updated, and may ask for something else. */
void class_cache_doubt(const job_record_t *job);

/* choose_nodes.c: One run of the placer on nodes that have been examined. */

/*
 * With samples, notes the choice in their state; else assigns it. Returns a
 * Slurm error, or EAGAIN if another round may succeed.
 */
int choose_nodes(node_avail_t *avail);

/*
 * eval_nodes.c: The topology plugin's part in a selection: it chooses among the
 * nodes that cons_tres has found usable. name is a topology's, or NULL for the
 * default. The strata_ functions take site_lock() themselves.
 */

/*
 * topology_p_eval_nodes(). Returns a Slurm error, or success with the choice in
 * eval->node_map. When it was shown only samples, it fails on purpose and
 * leaves its answer in the sample state.
 */
int strata_topology_choose(const char *name, topology_eval_t *eval);

/* Whether the job that is being tried asks for a layered resource. */
bool strata_topology_has_demands(void);

/*
 * Gives the context's sample state a guess for its result, if the class cache
 * allows. eval is what cons_tres is expected to pass, with nothing examined.
 */
void eval_nodes_guess(const char *name, topology_eval_t *eval,
		      handover_t *context);

#endif
