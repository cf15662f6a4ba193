/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A small hall as it really is: what its jobs draw, what its sensors make of
 * that, and its devices' limits. It shares no code with the meter.
 */
#ifndef STRATA_UNIT_HALL_H
#define STRATA_UNIT_HALL_H

#include "power/power.h"
#include "slurmd/devices/devices.h"
#include "support.h"

/* Two racks of two nodes, each with two packages. */
#define HALL_NODES 4
#define HALL_LAYERS 3
#define HALL_JOBS 10
#define PACKAGES 2
#define NODE_IDLE 100
#define PACKAGE_RATE 200
#define PACKAGE_LEAST 80
#define POLL_SECONDS 10

/* Polls that the slowest sensor looks back over. */
#define REMEMBERED 8

typedef enum {
	SENSOR_EXACT,
	SENSOR_LATE, /* by one poll */
	SENSOR_AVERAGING, /* over a minute */
	SENSOR_SLOW, /* a sample at every sixth poll, which lags by as much */
	SENSOR_KINDS,
} sensor_kind_t;

typedef struct {
	uint32_t id; /* 0 for a free slot */
	activity_t activity;
	unsigned nodes; /* these two are masks */
	unsigned packages;
	int price; /* these are for each of its nodes */
	int draw;
	int most_drawn;
	int cut; /* for each package */
	int priority;
	int polls_to_go; /* once it is leaving */
	bool draws_on; /* even then */
} hall_job_t;

typedef struct {
	sensor_kind_t sensor;
	int past[REMEMBERED]; /* its true draw above idle, the latest first */
	int rogue; /* what it draws for no job */
	int most_rogue;
	int silent_polls; /* for which its sensor gives nothing new */
	int spike; /* that its next sample has, or 0 */
	int most_spike;
	reading_t reading;
} hall_node_t;

typedef struct {
	hall_job_t jobs[HALL_JOBS];
	hall_node_t nodes[HALL_NODES];
	int64_t counts[HALL_LAYERS]; /* with limits */
	bool has_rates;
	int polls;
} hall_t;

#define FOR_JOBS(hall, job)                                                    \
	for (hall_job_t *job = (hall_job_t *) (hall)->jobs;                    \
	     job < (hall)->jobs + HALL_JOBS; job++)                            \
		if (job->id)

static inline bool layer_has(int layer, int node)
{
	return layer == HALL_LAYERS - 1 || node / 2 == layer;
}

static inline bool job_is_on(const hall_job_t *job, int node)
{
	return job->nodes >> node & 1;
}

/* The packages of the node that jobs have, but for those that are suspended. */
unsigned hall_packages_taken(const hall_t *hall, int node);

/* A poll passes, and sets each node's reading. */
void hall_poll(hall_t *hall, time_t now);

/*
 * The most that any true reading could put on the layer, once the jobs in that
 * mask of slots and all that are leaving have gone. By claims, a job is at no
 * less than its price.
 */
int64_t hall_most_load(const hall_t *hall, int layer, unsigned gone,
		       bool by_claims);

/* Whether running jobs take the layer over its count, and their going would
 * cure that. */
bool hall_has_curable_excess(const hall_t *hall, int layer);

/* In watts, by node times PACKAGES plus package. The driver sets them. */
extern int hall_limits[HALL_NODES * PACKAGES];
extern const device_driver_t hall_driver;

/* What the package's limit should be, if the site has it at that. */
int hall_right_limit(const hall_t *hall, int node, int package, int site_limit);

#endif
