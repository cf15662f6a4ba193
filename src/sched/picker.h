/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The scheduler's one way to the nodes: given this room, these candidates and
 * this window, which nodes and when? A picker serves one job. The plugins
 * implement it with cons_tres, and node_picker.h with the placer alone.
 *
 * Nodes go by the picker's own indexes. Every list that a picker hands out is
 * its own; a pick's lasts until the next pick.
 */
#ifndef STRATA_SCHED_PICKER_H
#define STRATA_SCHED_PICKER_H

#include "place/place.h"

typedef enum {
	PICK_NOW,
	PICK_FUTURE,
	PICK_EVER, /* as if every node were idle */
} pick_mode_t;

typedef enum {
	NODES_OFFERED, /* by the caller of the scheduler */
	NODES_UP, /* of the job's partition, busy or not */
	NODES_ALL, /* of the job's partition, that suit it */
	NODES_LISTED, /* in the job's partition, even those that do not */
	NODES_SCOPES,
} pick_scope_t;

typedef struct {
	pick_mode_t mode;
	pick_scope_t scope;
	const request_t *request;
	const int64_t *room; /* by layer; NULL if the request is empty */
	ints_t excluded; /* in any order, with repeats */
	time_t start; /* PICK_FUTURE: the earliest start */
	time_t end; /* and the latest, or 0 */
	bool explain;
	bool is_rough; /* any nodes do, and a start may be too early */
	const tight_limit_t *tight; /* NULL, or with a step */
	tight_limit_t *measure; /* if set, place_measure() fills it in */
} pick_args_t;

typedef struct {
	ints_t nodes; /* a set */
	time_t start; /* PICK_FUTURE: not before the window */
	ints_t victims; /* PICK_NOW: the jobs that must leave those nodes */

	/* What the job gets on those nodes, if its price depends on that. */
	const portion_t
		*portions; /* as the placer expects, or NULL for equal ones */
	allocation_t exact; /* if it has an allot; its nodes are not set */

	/* After a failure. */
	bool refused; /* by the placer, and not for want of usable nodes */
	refusal_t refusal; /* if also explain */
} pick_result_t;

/* A job that may be preempted in a way that ends it. */
typedef struct {
	uint32_t id;
	ints_t components; /* its own id, or those of a heterogeneous job */
} preemptee_t;

typedef struct picker picker_t;

struct picker {
	const int *node_ids; /* by index: the model's id, or NONE */
	budget_t budget; /* for all that is asked about the job */

	/* Sets the candidates, and those that the job requires. Both last as
	 * long as the picker. */
	void (*list_nodes)(picker_t *picker, pick_scope_t scope, ints_t *nodes,
			   ints_t *required);

	/* Returns how many there are. The first is the first to go. */
	int (*list_preemptees)(picker_t *picker, const preemptee_t **jobs);

	/*
	 * By index: a time before which the job cannot have the node, or 0.
	 * NULL if they are not known. They cost far less than a pick.
	 */
	const time_t *(*free_times)(picker_t *picker);

	/*
	 * Returns whether it found nodes. It may disregard the room, which the
	 * scheduler checks. When the scheduler says yes, its answer is the
	 * last pick.
	 */
	bool (*pick)(picker_t *picker, const pick_args_t *args,
		     pick_result_t *result);
};

/* place_charge() for the nodes of the picker's last pick. */
bool pick_result_charge(const model_t *model, const request_t *request,
			const picker_t *picker, const pick_result_t *result,
			const int64_t *room, charge_t *charge,
			refusal_t *refusal);

/* A placement's portions in the order of a result's nodes, in the arena; or
 * NULL. */
portion_t *pick_sort_portions(arena_t *arena, const placement_t *placement);

#endif
