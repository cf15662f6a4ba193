/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One job's tries at the picker. Whatever the picker says, a try succeeds only
 * with nodes that the room can pay for. Private to sched/.
 */
#ifndef STRATA_SCHED_PICK_H
#define STRATA_SCHED_PICK_H

#include "sched/picker.h"
#include "sched/sched.h"

typedef struct {
	sched_t *sched;
	const sched_job_t *job;
	picker_t *picker;
	time_t now;
	pick_args_t args; /* the caller may change the window and explain */
	pick_result_t result; /* of the last try */

	int64_t *room;
	bool is_screened; /* that room has passed pick_screen() */
	candidates_t *screen; /* all the candidates, once they are needed */
	ints_t candidates;
	ints_t required;
} pick_t;

/*
 * A time from start on, before which too few nodes are free, or one that the
 * job requires is not; 0 if that lasts beyond end, unless that is 0.
 */
time_t pick_not_before(picker_t *picker, const sched_job_t *job,
		       pick_scope_t scope, time_t start, time_t end);

/* The room starts as that of an empty cluster. pick_clear() frees it all. */
void pick_init(pick_t *pick, sched_t *sched, const sched_job_t *job,
	       picker_t *picker, pick_mode_t mode, pick_scope_t scope,
	       time_t now);
void pick_clear(pick_t *pick);

/* Sets the room for the tries that follow; a NULL view is an empty cluster. */
void pick_set_room(pick_t *pick, const viewpoint_t *view);

/*
 * Keeps those tries off the nodes of the plans in view: of all, or of those
 * that hold their nodes. A NULL view frees every node.
 */
void pick_avoid_plans(pick_t *pick, const viewpoint_t *view, bool all);

/* Whether every candidate is in the layer. */
bool pick_is_within(pick_t *pick, int layer);

/* The least that any of them could cost the job, of a MODE_3 demand. */
int64_t pick_least_total(pick_t *pick, const demand_t *demand);

/* False if the layers cannot supply the job, whatever is free on the nodes. */
bool pick_screen(pick_t *pick);

/* Returns whether there are nodes; the result says which, or why not. */
bool pick_nodes(pick_t *pick);

/* Whether the last nodes are still allowed, and the room can pay for them. */
bool pick_still_fits(pick_t *pick);

/* What the last nodes cost; the caller clears it. */
charge_t pick_charge(const pick_t *pick);

/* Whether a layer refused the last try, which must have been explained. */
bool pick_lacked_room(const pick_t *pick);

#endif
