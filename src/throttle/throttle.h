/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_THROTTLE_THROTTLE_H
#define STRATA_THROTTLE_THROTTLE_H

#include "power/power.h"

/*
 * The ledger has each job at its planned price. The throttle keeps what the
 * job's share has really been granted, and decides the shares. Shares are whole
 * percents of the rate. Nothing here fails, reads a clock or locks.
 */

/* fill.c: The one rule for shares: max-min fairness, by progressive filling. */

/*
 * What a job costs one layer. It rises evenly by swing from its minimum share
 * to 100%, and stops at most.
 */
typedef struct {
	int layer;
	int64_t least;
	int64_t swing;
	int64_t most;
} share_cost_t;

int64_t share_cost_at(const share_cost_t *cost, int minimum, int share);

typedef struct {
	int minimum;
	int asked;
	int top; /* it goes no higher just now */
	bool is_exempt;

	/* An index of a job; those that have the same stop together. */
	int group;
	const share_cost_t *costs; /* each layer once */
	int count;
} share_job_t;

/*
 * Sets shares, by job. All rise together, each by the same fraction of its
 * range, and a job stops when its next point would overfill a layer. Exempt
 * jobs rise first. In a layer that is over at the minimum, all stay there.
 * room is by layer. It takes 100 steps for each cost.
 */
void shares_fill(const share_job_t *jobs, int count, const int64_t *room,
		 int layers, int *shares);

/* jobs.c: The jobs that have a range, and what their nodes have confirmed. */

typedef enum {
	CONTACT_AWAITED, /* it has not yet been heard on this job */
	CONTACT_ANSWERS,
	CONTACT_SILENT,
} contact_t;

/* One job on one node. Amounts are watts. */
typedef struct {
	int id;
	int least; /* these three as in the job's range */
	int swing;
	int most;
	int lost; /* of the swing, on devices that do not obey */
	int over; /* that the meter sees it draw beyond its share */
	int trusted; /* the most that the meter expects of it */
	int held; /* the highest share that the node may be at */
	contact_t contact;
} throttled_node_t;

typedef enum {
	STAGE_DELAYED, /* its launch waits for others to give watts back */
	STAGE_RUNNING,
	STAGE_SUSPENDED,
	STAGE_LEAVING,
} job_stage_t;

/* Read only, but where it says otherwise. */
typedef struct {
	uint32_t id;
	uint32_t leader; /* of its heterogeneous job, or its own id */
	share_range_t range; /* without its arrays */
	throttled_node_t *nodes; /* by their ids */
	int node_count;
	job_stage_t stage;
	throttle_note_t note; /* given is the caller's */
	time_t may_rise;
	int slot;

	/* The caller's. Changes set the first, and a new share the second. */
	bool has_changed;
	bool has_order;
	bool lacks_time; /* for a credit, so that it counts as exempt */
	bool awaits_launch;

	/* By the layers of the enforced resource and its followers. */
	share_cost_t *costs;
	int64_t *granted;
	int64_t *booked; /* in the ledger */
	int count;
} throttled_job_t;

typedef struct {
	const model_t *model;
	const ledger_t *ledger;
	meter_t *meter; /* of the enforced resource, or NULL */
	xhash_t *by_id;
	throttled_job_t **jobs;
	int count;
	int delayed; /* jobs */
	bool has_changes; /* some job has; the caller clears it */
	time_t due; /* when to set the shares again; the caller may make it 0 */

	/* By layer. */
	int64_t *granted;
	int64_t *booked;

	/* It is over until nodes confirm what they were told. */
	bool *is_falling;
	share_cost_t *scratch;
	int64_t *scratch_granted;
} throttle_t;

/* The ledger, and the meter if it is not NULL, must outlive it. */
throttle_t *throttle_create(const ledger_t *ledger, meter_t *meter);
void throttle_destroy(throttle_t *throttle);

/* A job with a held claim. The arrays are by its nodes. */
typedef struct {
	uint32_t id;
	uint32_t leader;
	const ints_t *nodes;
	share_range_t range;
	const int *lost; /* these two may be NULL */
	const int *over;
	throttle_note_t note;
	int held; /* the highest share that its nodes may be at */
} throttle_entry_t;

/*
 * Adds a running job, or describes it anew; it then keeps its note, and what is
 * known of the nodes that stay. It is valid until it is forgotten.
 */
throttled_job_t *throttle_track(throttle_t *throttle,
				const throttle_entry_t *entry, time_t now);

/* These two accept a NULL throttle, and a job that it does not have. */
throttled_job_t *throttle_find(const throttle_t *throttle, uint32_t id);
void throttle_forget(throttle_t *throttle, uint32_t id);

void throttle_set_stage(throttle_t *throttle, throttled_job_t *job,
			job_stage_t stage, time_t now);

/*
 * A node has been told that share, and has answered with what it cannot take
 * off; or with lost at NONE has not. Call throttle_recount() after the last.
 */
void throttle_hear(throttled_job_t *job, int node, int share, int lost);

/* claims.c: What each job's share claims of each layer. */

/* After a change to the job's nodes, its meter's readings or its claim. */
void throttle_recount(throttle_t *throttle, throttled_job_t *job, time_t now);

/*
 * What the layer's throttled jobs claim beyond their planned prices, or below.
 */
static inline int64_t throttle_surplus(const throttle_t *throttle, int layer)
{
	return throttle->granted[layer] - throttle->booked[layer];
}

/*
 * The same by layer, in the arena: as it is, or if all were at their minimum.
 */
int64_t *throttle_surpluses(arena_t *arena, const throttle_t *throttle,
			    bool at_minimum);

/* Sets the amounts of a copy of the job's charge, to what that share costs. */
void throttle_apply(const throttled_job_t *job, int share, charge_t *charge);

/*
 * steps.c: Moves the shares toward the rule's: down before up, and up slowly.
 */

#define THROTTLE_RISE_POINTS 10
#define THROTTLE_RISE_SECONDS 10

/* Shares fall so long before a limit or a reservation begins. */
#define THROTTLE_LEAD_SECONDS 20

/* By the jobs' slots: what the rule gives them then. The caller xfrees them. */
int *throttle_targets(const throttle_t *throttle, time_t when);

/*
 * Whether a job that has just been tracked would take watts that others have.
 */
bool throttle_must_delay(const throttle_t *throttle, const throttled_job_t *job,
			 time_t now);

/*
 * Lowers shares, ends the delay of jobs for which there is room, and raises
 * shares into what is left. Sets when it is next due.
 */
void throttle_step(throttle_t *throttle, time_t now);

/* The steps of so many seconds, with nodes that obey at once. For a replay. */
void throttle_settle(throttle_t *throttle, time_t seconds, time_t now);

#endif
