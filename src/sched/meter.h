/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Turns the nodes' readings into the claims of the jobs on them. Amounts are
 * watts, and above idle unless it says otherwise. Nothing here fails, reads a
 * clock or locks.
 */
#ifndef STRATA_SCHED_METER_H
#define STRATA_SCHED_METER_H

#include "ledger/ledger.h"
#include "src/common/xhash.h"

typedef struct metered_job metered_job_t;

/* One job on one node. */
typedef struct stake {
	metered_job_t *job;
	struct stake *next; /* on that node */
	int node;
	int price;
	int least; /* to which trust may take it */
	int draw; /* NONE while the node is unmetered */
	int peak;
	int claim;
	time_t watched; /* seconds of its run that readings have covered */
} stake_t;

struct metered_job {
	uint32_t id;
	stake_t *stakes;
	int count;
	int stored_peak; /* from before a restart */
	time_t since;
	bool has_changed;

	/* The caller's. */
	bool is_suspended;
	bool is_victim;
	int saved_peak;
};

typedef struct {
	stake_t *stakes;
	int idle;
	int watts; /* in all; 0 while it is unmetered */
	int stray; /* what it claims with no job on it */
	time_t poll_time; /* by its own clock, so only a change means anything
			   */
	uint32_t given;
	time_t seen;
	uint64_t round; /* that last had a new reading */
	uint64_t visited; /* the last round that looked */
	bool is_awaited; /* a victim has left since */
} metered_node_t;

/* Read only, but for overdraw.c. */
typedef struct {
	const model_t *model;
	ledger_t *ledger;
	time_t period;
	ints_t resources; /* the metered one, and its followers */
	metered_node_t *nodes;
	int node_count;
	int unmetered;
	xhash_t *jobs;
	ints_t changed; /* ids of jobs */
	uint64_t round;

	/* By layer. */
	int64_t *measured; /* an unmetered node counts as idle */
	int64_t *stray;
	uint64_t *over_since; /* a round, or 0 */
	int64_t *scratch;
	arena_t *arena;
} meter_t;

/* NULL if no resource has a meter. The ledger must outlive it. */
meter_t *meter_create(ledger_t *ledger, time_t period);
void meter_destroy(meter_t *meter);

/* A job that has a held claim, with a debit in each metered layer that it
 * touches. */
typedef struct {
	uint32_t id;
	const ints_t *nodes;
	const int *prices; /* by those */
	const int *leasts;
	int stored_peak;
} meter_entry_t;

/*
 * Adds a job, or describes it anew; it keeps its history on the nodes that
 * stay. Returns it, with its claim set. It is valid until it is forgotten.
 */
metered_job_t *meter_track(meter_t *meter, const meter_entry_t *entry,
			   time_t now);
void meter_forget(meter_t *meter, uint32_t id);

/* NULL if there is none, or no meter. */
metered_job_t *meter_find(const meter_t *meter, uint32_t id);

/* What Slurm last heard from a node. */
typedef struct {
	uint32_t watts; /* in all; 0 if there are none */
	time_t poll_time;
	int64_t most; /* that can be true */
	bool is_down;
	bool is_off;
} reading_t;

/* A round is a reading for each node, meter_next_changed() until NULL, and its
 * end. */
void meter_read(meter_t *meter, int node, const reading_t *reading, time_t now);
metered_job_t *meter_next_changed(meter_t *meter);
void meter_end_round(meter_t *meter);

typedef enum {
	OF_PRICE,
	OF_DRAW, /* 0 where a node is unmetered */
	OF_CLAIM,
} stake_part_t;

/* Sets the amounts of the job's charge in the metered layers. */
void meter_apply(meter_t *meter, const metered_job_t *job, stake_part_t part,
		 charge_t *charge);

typedef struct {
	int64_t price;
	int64_t claim;
	int64_t draw; /* with unmetered nodes at their price; NONE if all are */
	int peak;
	int highest_overdraft; /* the most that it drew above its price on a
				  node, or 0 */
} stake_sums_t;

stake_sums_t meter_sum(const metered_job_t *job);

#endif
