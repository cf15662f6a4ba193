/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_SCHED_SELECT_SELECT_H
#define STRATA_SCHED_SELECT_SELECT_H

#include "sched/state/state.h"

/*
 * selector.c: The scheduler's one way to the nodes: given this room, these
 * candidates and this window, which nodes and when? A selector serves one job.
 * The plugins implement it with cons_tres, and whole_nodes.c with the placer
 * alone.
 *
 * Nodes go by the selector's own indexes. Every list that a selector hands out
 * is its own; a selection's lasts until the next selection.
 */

typedef enum {
	MODE_RUN_NOW,
	MODE_WILL_RUN,
	MODE_TEST_ONLY, /* as if every node were idle */
} select_mode_t;

typedef enum {
	NODES_OFFERED, /* by the caller of the scheduler */
	NODES_UP, /* of the job's partition, busy or not */
	NODES_ALL, /* of the job's partition, that suit it */
	NODES_LISTED, /* in the job's partition, even those that do not */
	NODES_SCOPES,
} node_scope_t;

typedef struct {
	select_mode_t mode;
	node_scope_t scope;
	const request_t *request;
	const int64_t *room; /* by layer; NULL if the request is empty */
	ints_t excluded; /* in any order, with repeats */
	time_t start; /* MODE_WILL_RUN: the earliest start */
	time_t end; /* and the latest, or 0 */
	bool explain;
	bool is_rough; /* any nodes do, and a start may be too early */
	const tight_limit_t *tight; /* NULL, or with a step */
	tight_limit_t *measure; /* if set, place_measure() fills it in */
} selector_args_t;

typedef struct {
	ints_t nodes; /* a set */
	time_t start; /* MODE_WILL_RUN: not before the window */
	ints_t victims; /* MODE_RUN_NOW: the jobs that must leave those nodes */

	/* What the job gets on those nodes, if its price depends on that. */
	const portion_t *portions; /* as the placer expects; NULL if equal */
	allocation_t exact; /* if it has an allot; its nodes are not set */

	/* After a failure. */
	bool refused; /* by the placer, and not for want of usable nodes */
	refusal_t refusal; /* if also explain */
} selection_t;

/* A job that may be preempted in a way that ends it. */
typedef struct {
	uint32_t id;
	ints_t components; /* its own id, or those of a heterogeneous job */
} preemptee_t;

typedef struct selector selector_t;

struct selector {
	const int *node_ids; /* by index: the model's id, or NONE */
	budget_t budget; /* for all that is asked about the job */

	/* Sets the candidates, and those that the job requires. Both last as
	 * long as the selector. */
	void (*list_nodes)(selector_t *selector, node_scope_t scope,
			   ints_t *nodes, ints_t *required);

	/* Returns how many there are. The first is the first to go. */
	int (*list_preemptees)(selector_t *selector, const preemptee_t **jobs);

	/*
	 * By index: a time before which the job cannot have the node, or 0.
	 * NULL if they are not known. They cost far less than a selection.
	 * Only a selector that serves MODE_WILL_RUN needs this.
	 */
	const time_t *(*free_times)(selector_t *selector);

	/*
	 * Returns whether it found nodes. It may disregard the room, which the
	 * scheduler checks. When the scheduler says yes, its answer is the
	 * last selection.
	 */
	bool (*select)(selector_t *selector, const selector_args_t *args,
		       selection_t *result);
};

/* place_charge() for the nodes of the selector's last selection. */
bool selection_charge(const model_t *model, const request_t *request,
		      const selector_t *selector, const selection_t *result,
		      const int64_t *room, charge_t *charge,
		      refusal_t *refusal);

/* A placement's portions by a selection's nodes, in the arena; or NULL. */
portion_t *selection_sort_portions(arena_t *arena,
				   const placement_t *placement);

/*
 * whole_nodes.c: Selects whole nodes by the placer alone, for a start now. It
 * preempts no job, and has no free times.
 */

typedef struct {
	int id; /* the model's, or NONE */
	uint64_t weight;
	bool is_hidden; /* from NODES_OFFERED */
} whole_node_t;

typedef struct {
	selector_t selector;
	arena_t *arena; /* for the lists that it hands out */
	const model_t *model;
	const topology_t *topology; /* indexed, or NULL */
	shape_t shape;
	whole_node_t *nodes; /* by index */
	int node_count;
	ints_t chosen; /* by the last selection */
} whole_node_selector_t;

/* Makes the selector from the fields after it, which the caller has set. */
void whole_node_selector_init(whole_node_selector_t *selector);

/* What a selection would choose from. The caller destroys them. */
candidates_t *whole_node_candidates(whole_node_selector_t *selector,
				    const selector_args_t *args);

/*
 * job_test.c: One job's tries at the selector. Whatever the selector says, a
 * try succeeds only with nodes that the room can pay for.
 */

typedef struct {
	sched_t *sched;
	const sched_job_t *job;
	selector_t *selector;
	time_t now;
	selector_args_t args; /* the caller may change the window and explain */
	selection_t result; /* of the last try */

	int64_t *room;
	bool is_screened; /* that room has passed job_test_screen() */
	candidates_t *screen; /* all the candidates, once they are needed */
	ints_t candidates;
	ints_t required;
} job_test_t;

/* The room starts as an empty cluster's. job_test_clear() frees it all. */
void job_test_init(job_test_t *test, sched_t *sched, const sched_job_t *job,
		   selector_t *selector, select_mode_t mode, node_scope_t scope,
		   time_t now);
void job_test_clear(job_test_t *test);

/* Sets the room for the tries that follow; a NULL view is an empty cluster. */
void job_test_set_room(job_test_t *test, const viewpoint_t *view);

/*
 * Keeps those tries off the nodes of the plans in view: of all, or of those
 * that hold their nodes. A NULL view frees every node.
 */
void job_test_avoid_plans(job_test_t *test, const viewpoint_t *view, bool all);

/* Whether every candidate is in the layer. */
bool job_test_is_within(job_test_t *test, int layer);

/* The least that any of them could cost the job, of a MODE_3 demand. */
int64_t job_test_least_total(job_test_t *test, const demand_t *demand);

/* False if the layers cannot supply the job, whatever is free on the nodes. */
bool job_test_screen(job_test_t *test);

/* Returns whether there are nodes; the result says which, or why not. */
bool job_test_select(job_test_t *test);

/* Whether the last nodes are still allowed, and the room can pay for them. */
bool job_test_still_fits(job_test_t *test);

/* What the last nodes cost; the caller clears it. */
charge_t job_test_charge(const job_test_t *test);

/* Whether a layer refused the last try, which must have been explained. */
bool job_test_lacked_room(const job_test_t *test);

/*
 * full_layers.c: The times that a layer around all of a job's candidates rules
 * out, such as a site's cap, whatever nodes the job gets.
 */

typedef struct {
	full_spans_t *at; /* for each such layer */
	int count;
} full_layers_t;

/* From view->start on. They are in the arena. */
full_layers_t full_layers_find(arena_t *arena, job_test_t *test,
			       const viewpoint_t *view);

/* No start from that one on, and before the result, is possible. */
time_t full_layers_first_clear(const full_layers_t *full_layers, time_t start);

/* future_start.c: When a job can start, with nodes and layers both in view. */

typedef struct {
	time_t start; /* the earliest that is wanted, or 0 */
	time_t end; /* the latest, or 0 */
	bool avoid_plans; /* the selector's candidates include planned nodes */
} window_t;

/* The first time in it at which enough nodes may be free, by count; or 0. */
time_t future_start_bound(const job_test_t *test, const window_t *window);

/*
 * Returns whether it found a start; the selection then has its time, nodes and
 * room. It is the earliest, unless it sets *cut_short: after some tries the
 * search takes ever larger steps, and with no budget left goes to the last
 * time.
 */
bool future_start_find(job_test_t *test, const window_t *window,
		       bool *cut_short);

/* preempt.c: Taking layered resources from jobs that end for it. */

/*
 * The only search for victims, whether for room or for nodes: by bisection, how
 * many from the front of Slurm's order must go, or NONE if enough are too few.
 * With no budget left it may be more than need be.
 */
int preempt_fewest(int too_few, int enough, const budget_t *budget,
		   bool (*fits_without)(void *context, int count),
		   void *context);

/* The set of held claims that preemption could free, in the arena. */
ints_t preempt_all_holders(const job_test_t *test, arena_t *arena);

/*
 * Tries a refused job again with those claims freed. On success, sets victims,
 * which the caller xfrees, to the jobs that must go besides the selector's own;
 * the nodes could do without none of them. A failure leaves the selection's
 * result as it was.
 */
bool preempt_for_room(job_test_t *test, ints_t *victims);

#endif
