/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Drives the scheduler over a cluster_t with a fake clock, as the adapters do
 * over Slurm's records. Every answer is judged by cluster.h, and the invariants
 * are checked after every step; a fault fails the test.
 */
#ifndef STRATA_UNIT_DRIVER_H
#define STRATA_UNIT_DRIVER_H

#include "timed_nodes.h"
#include "cluster.h"
#include "sched/sched.h"
#include "support.h"

#define EPOCH 1000000
#define MINUTES(count) ((time_t) (count) * 60)

typedef struct {
	long starts, preemptions, forecasts, cut_short, plans_kept,
		waits_for_plan;
} driver_counts_t;

typedef struct {
	cluster_t cluster;
	model_t *model;
	int layers[C_LAYERS]; /* the model's */
	sched_t *sched;
	time_t epilog; /* how long a job completes */

	/* Backfill's. The table has the nodes that it has reserved. */
	time_t cycle;
	uint32_t turn;
	bool in_cycle;
	c_plan_t table[C_JOBS];
	int table_count;

	driver_counts_t counts;
} driver_t;

/* One entry of a scheduler's queue, and the selector that serves it. */
typedef struct {
	selector_t selector;
	driver_t *driver;
	c_job_t *job;
	const c_partition_t *partition;
	uint32_t offered;
	sched_job_t described;
	bool is_blind; /* the selector disregards the room */

	timed_node_t nodes[C_NODES];
	timed_selector_t inner;
	preemptee_t preemptees[C_NODES];
	int ids[C_NODES];
	int victims[C_NODES];
	ints_t on_nodes; /* the last selection's victims */
} queue_entry_t;

/* caps is by layer of cluster.h. */
driver_t *driver_create(const int *caps, const sched_config_t *config);
void driver_destroy(driver_t *driver);

/* Fills in what is left 0: all nodes, an hour, and a place at the end. */
c_job_t *driver_submit(driver_t *driver, c_job_t job);
void driver_reserve(driver_t *driver, c_reservation_t reservation);

/* Ends, cancels or preempts a job. */
void driver_stop(driver_t *driver, c_job_t *job);

/* Moves the clock on, through every end on the way. */
void driver_wait(driver_t *driver, time_t seconds);

/* Also reviews the plans, as an adapter does before each question. */
void entry_open(queue_entry_t *entry, driver_t *driver, c_job_t *job,
		const c_partition_t *partition, uint32_t offered);
void entry_close(queue_entry_t *entry);
uint32_t entry_chosen(const queue_entry_t *entry);

/* Asks whether it can run now, and starts it or stops its victims. */
run_kind_t driver_try(driver_t *driver, c_job_t *job,
		      const c_partition_t *partition, uint32_t offered);

/* Asks when it can run, and on which nodes; 0 if never. */
time_t driver_forecast(driver_t *driver, c_job_t *job,
		       const c_partition_t *partition, uint32_t *nodes,
		       time_t start, time_t end);

/* After a review; NULL if it has none. */
const claim_t *driver_plan(driver_t *driver, const c_job_t *job, int task);

#endif
