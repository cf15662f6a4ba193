/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A small cluster as plain data, and what the rules say of it by trying every
 * set of nodes at every release time. Shares no code with the scheduler. A set
 * of nodes is a bit mask.
 */
#ifndef STRATA_UNIT_CLUSTER_H
#define STRATA_UNIT_CLUSTER_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define C_NODES 8
#define C_ALL ((1U << C_NODES) - 1)
#define C_JOBS 512
#define C_RESERVATIONS 16

/* Power is MODE_3, in two racks and a hall; a link is MODE_2, in the racks. */
enum {
	RACK_A,
	RACK_B,
	HALL,
	LINK_A,
	LINK_B,
	C_LAYERS
};

typedef enum {
	GONE,
	PENDING,
	RUNNING,
	COMPLETING
} c_state_t;

/* One of the partitions that a job waits in. */
typedef struct {
	uint32_t nodes; /* 0: there is no such partition */
	int tier;
} c_partition_t;

typedef struct {
	int size;
	int power; /* on each node */
	int share; /* in its place: percent of each node's rate */
	int link;
	time_t limit;
	time_t runs_for; /* 0: its whole limit */
	int priority;
	int tasks; /* of an array, that still wait */
	c_partition_t partitions[2];
	int reservation; /* counted from 1, or 0 */
	uint32_t het_job_id;
	bool no_reserve;
	bool is_held;
	bool is_limited; /* by its QOS, once nodes are chosen */

	uint32_t id;
	c_state_t state;
	int tier; /* that it runs in */
	uint32_t nodes;
	time_t submitted;
	time_t start;
	time_t leaves; /* its present state */
	long last_queue; /* the partition that it was last tried in */
	bool is_eligible;
	bool is_reserved;
} c_job_t;

typedef struct {
	int layer; /* of power */
	int amount;
	time_t start;
	time_t end;
} c_reservation_t;

typedef struct {
	const c_job_t *job;
	uint32_t nodes;
	time_t start;
} c_plan_t;

typedef struct {
	time_t now;
	int caps[C_LAYERS];
	uint32_t down;
	bool preempts;
	c_job_t jobs[C_JOBS]; /* by id, from 1 */
	int job_count;
	c_reservation_t reservations[C_RESERVATIONS];
	int reservation_count;
} cluster_t;

/* What one job must respect. */
typedef struct {
	const c_job_t *job;
	c_plan_t plans[C_JOBS];
	int plan_count;
	bool freed[C_JOBS]; /* by id: it is to be preempted */
} c_outlook_t;

/* Each rack has nodes of both rates. */
#define C_DEAR_NODES 0x33
#define C_DEAR_RATE 5
#define C_CHEAP_RATE 2

extern const uint32_t layer_nodes[C_LAYERS];

bool cluster_may_preempt(const cluster_t *cluster, int tier,
			 const c_job_t *victim);

/* Whether every layer can pay for the job on those nodes, from then on. */
bool cluster_can_pay(const cluster_t *cluster, const c_outlook_t *outlook,
		     uint32_t nodes, time_t start);

/* The nodes that are up, and that no job but a freed one has at that time. */
uint32_t cluster_free_at(const cluster_t *cluster, const c_outlook_t *outlook,
			 time_t when);

/* Whether any set of these nodes is free and paid for from that time. */
bool cluster_fits(const cluster_t *cluster, const c_outlook_t *outlook,
		  uint32_t nodes, time_t start);

/* The first such time from start to end, or for ever if that is 0; or 0. */
time_t cluster_earliest(const cluster_t *cluster, const c_outlook_t *outlook,
			uint32_t nodes, time_t start, time_t end);

/* What the started jobs hold in a layer now. */
int cluster_use(const cluster_t *cluster, int layer);

#endif
