/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_POWER_POWER_H
#define STRATA_POWER_POWER_H

#include "format/format.h"
#include "ledger/ledger.h"

#include "src/common/xhash.h"

/* sensor.c: When a node's sensor has a new sample, and how often it has one. */

typedef struct {
	time_t poll_time; /* by the node's clock, so only differences count */
	uint32_t watts;
	time_t seen; /* when that sample first came */
	time_t gaps[3]; /* between the last samples, the latest first; or 0 */
} sensor_t;

/* Takes what Slurm has of the node. Returns whether it is a new sample. */
bool sensor_take(sensor_t *sensor, uint32_t watts, time_t poll_time,
		 time_t now);

/* Its own period, or that of Slurm's polls if that is longer. */
time_t sensor_period(const sensor_t *sensor, time_t poll_period);

/* Whether its sample is too old to count. */
bool sensor_is_stale(const sensor_t *sensor, time_t poll_period, time_t now);

/*
 * meter.c: Turns the nodes' readings into the claims of the jobs on them, and
 * into evidence for shedding. A claim errs high, since it only holds back
 * starts. Evidence errs low, since it ends jobs. Amounts are watts, and above
 * idle unless it says otherwise. Nothing here fails, reads a clock or locks.
 */

/* For so long, a sensor that averages may still show a job that has stopped. */
#define METER_SETTLE_SECONDS 60

typedef struct metered_job metered_job_t;

/*
 * What a job may draw on one node. Unless it is throttled, each is its price.
 */
typedef struct {
	int now;
	int least; /* at its minimum share */
	int asked;
} allowance_t;

/* One job on one node. */
typedef struct alloc {
	metered_job_t *job;
	struct alloc *next; /* on that node */
	int node;
	int planned; /* the price that the ledger has */
	bool is_throttled;
	allowance_t allowed;
	time_t fell; /* when that last did */
	int price; /* that, and what of a fall the sensor has yet to show */
	int least; /* to which trust may take it */
	int draw; /* NONE while the node is unmetered */
	int proven; /* of that, what is its own and no lower share would end */
	bool is_alone; /* it had the node to itself for that reading */
	int peak;
	int claim;
	time_t watched; /* seconds of its run that readings have covered */
} alloc_t;

typedef enum {
	ACTIVITY_RUNNING,
	ACTIVITY_SUSPENDED,
	ACTIVITY_LEAVING,
} activity_t;

struct metered_job {
	uint32_t id;
	alloc_t *allocs;
	int count;
	activity_t activity;
	time_t since; /* it has run without a break */
	bool has_changed;
	int reported; /* the caller's: the highest claim above its price */
};

/* What each node adds to the layers that have it. */
typedef enum {
	TALLY_MEASURED, /* with idle; an unmetered node at what it counts as */
	TALLY_STRAY, /* what it draws beyond its jobs' claims */
	TALLY_PROVEN_STRAY, /* of that, what shedding may count */
	TALLY_PROVEN, /* with idle: what is left once leaving jobs have gone */
	TALLY_JOBLESS, /* of that, what would be left with no job at all */
	TALLIES,
} meter_tally_t;

typedef struct {
	alloc_t *allocs;
	sensor_t sensor;
	int idle;
	int off; /* its powered_down, or 0 without one */
	int watts; /* in all; 0 while it is unmetered */
	int above; /* the last reading, less the claims of jobs now gone */
	int jobless; /* proven, with no job running */
	int residue; /* what stopped jobs may still add to a reading */
	time_t stopped; /* when the last of those did */
	bool is_off;
	uint64_t round; /* that last had a new reading */
	uint64_t visited; /* the last round that looked */
	int64_t tallies[TALLIES];
} metered_node_t;

/* Read only, but for overdraw.c. */
typedef struct {
	const model_t *model;
	ledger_t *ledger;
	time_t period; /* of Slurm's polls */
	ints_t resources; /* the metered one, and its followers */
	metered_node_t *nodes;
	int node_count;
	int unmetered;
	xhash_t *jobs;
	ints_t changed; /* ids of jobs */
	int booked; /* of those, how many the ledger has had */
	uint64_t round;

	/* By layer. */
	int64_t *tallies[TALLIES];
	uint64_t *over_since; /* a round, or 0 */
	int64_t *over_by; /* the least since then, without stopped jobs */
	int64_t *scratch;
	arena_t *arena;
} meter_t;

/*
 * NULL if no resource has a meter. The ledger must outlive it. With a history,
 * a job may have stopped on any node just before.
 */
meter_t *meter_create(ledger_t *ledger, time_t period, bool has_history,
		      time_t now);
void meter_destroy(meter_t *meter);

/* A job with a held claim, and a debit in each metered layer it touches. */
typedef struct {
	uint32_t id;
	const ints_t *nodes;
	const int *prices; /* by those */
	const int *leasts;
	time_t since; /* it started, or last resumed */
	const meter_note_t *stored; /* by the controller before, or NULL */
	bool keeps_trust; /* which a restart ends, and a reconfigure does not */
} meter_entry_t;

/*
 * Adds a job, or describes it anew; it keeps its history on the nodes that
 * stay. Returns it, with its claim set. It is valid until it is forgotten.
 */
metered_job_t *meter_track(meter_t *meter, const meter_entry_t *entry,
			   time_t now);

/* These two do nothing for a job that is not there, or with no meter. */
void meter_set_activity(meter_t *meter, uint32_t id, activity_t activity,
			time_t now);
void meter_forget(meter_t *meter, uint32_t id, time_t now);

/* A throttled job's share has changed what it may draw on that node. */
void meter_allow(meter_t *meter, alloc_t *alloc, allowance_t allowed,
		 time_t now);

/* NULL if there is none, or no meter. */
metered_job_t *meter_find(const meter_t *meter, uint32_t id);

/* What Slurm last heard from a node. */
typedef struct {
	uint32_t watts; /* in all; 0 if there are none */
	time_t poll_time;
	int64_t most; /* that can be true */
	int full; /* what a job would pay for the whole node */
	bool is_completing;
	bool is_off;
} reading_t;

/* A round is each node's reading, meter_next_changed() to NULL, and an end. */
void meter_read(meter_t *meter, int node, const reading_t *reading, time_t now);
metered_job_t *meter_next_changed(meter_t *meter);
void meter_end_round(meter_t *meter);

typedef enum {
	BY_CLAIM,
	BY_PROOF
} meter_basis_t;

/* Sets the amounts of the job's charge in the metered layers. */
void meter_apply(meter_t *meter, const metered_job_t *job, meter_basis_t basis,
		 charge_t *charge);

typedef struct {
	int64_t price;
	int64_t claim;
	int64_t draw; /* with unmetered nodes at their price; NONE if all are */
	int peak;
	int highest_claim; /* on a node where that is above its price, or 0 */
	int overdraw; /* the same, of what is proven on a node of its own */
	bool overdraws; /* that, or it draws on a node that it pays 0 for */
} alloc_sums_t;

alloc_sums_t meter_sum(const metered_job_t *job);

/* Appends the job's note to its record. */
void meter_write_note(const meter_t *meter, const metered_job_t *job,
		      char **record);

/* overdraw.c: When the meter proves that a layer draws more than its count. */

/*
 * Call it after each round. Fills excess, by layer, with what must be shed
 * by both readings, besides the jobs that are leaving, and returns whether
 * there is any. A limit counts only if it was made to shed.
 */
bool overdraw_find(meter_t *meter, const limit_t *limits, int count, time_t now,
		   int64_t *excess);

/*
 * readings.c: The file in which a site's monitoring gives its layers' readings.
 */

typedef struct {
	int line;
	const char *layer; /* as it is written */
	int64_t watts; /* in all */
	time_t time;
	const char *fault; /* static text; if set, only the first two are */
} layer_reading_t;

/*
 * Returns how many lines have anything in them. The text is cut up, and the
 * readings point into it. A line with no time gets that one.
 */
int readings_parse(arena_t *arena, char *text, time_t written,
		   layer_reading_t **readings);

/*
 * outside.c: Counts a layer as the more of its claims and its own reading. As
 * with nodes, what holds back starts errs high, and evidence errs low.
 */

/* After its last reading has gone, a layer keeps its excess for so long. */
#define OUTSIDE_KEEP_SECONDS 600

/* What a layer held from a time on, without base, idle and its own excess. */
typedef struct {
	time_t time;
	int64_t booked; /* in the ledger */
	int64_t surplus; /* what shares added to that */
} past_load_t;

typedef struct {
	past_load_t *past;
	int past_count;
	time_t read_at; /* the time of its last good reading, or 0 */
	time_t keeps_until; /* its excess */
	bool is_fresh;
	bool is_named; /* by some line, good or not */
	uint64_t file; /* the last that named it */
	int64_t excess;

	/*
	 * Of the last two readings in a row, the latest first; watts may be 0.
	 */
	int64_t watts[2];

	/* All that the claims can explain; it may be negative. */
	int64_t beyond[2];
} outside_layer_t;

/* Read only. */
typedef struct {
	const model_t *model;
	ledger_t *ledger;
	time_t since; /* the past is known from then on */
	uint64_t file;
	outside_layer_t *layers;
	int64_t *strays;
	bool has_named; /* any layer */
} outside_t;

/*
 * NULL if the meter has no readings. With a history, jobs may have ended just
 * before.
 */
outside_t *outside_create(ledger_t *ledger, bool has_history, time_t now);
void outside_destroy(outside_t *outside);

/* Call it each second. surplus is by layer. */
void outside_note_loads(outside_t *outside, const int64_t *surplus, time_t now);

/*
 * Takes the lines of one file, and sets the fault of each that gives no
 * reading.
 */
void outside_take(outside_t *outside, layer_reading_t *readings, int count,
		  time_t now);

/*
 * Ages the readings, and enters the excesses in the ledger. Returns whether any
 * has changed.
 */
bool outside_update(outside_t *outside, time_t now);

/* Whether the layer should have a reading, and has none that counts. */
bool outside_is_unmetered(const outside_t *outside, int layer);

/*
 * As overdraw_find(), with jobs counted at their claims. least has, by layer,
 * what shares would add to the ledger if all were at their minimum.
 */
bool outside_find_overdraw(const outside_t *outside, const limit_t *limits,
			   int count, const int64_t *least, time_t now,
			   int64_t *excess);

/* shed.c: Which running jobs must go, to bring layers down to their counts. */

/* A job, or one component of a heterogeneous job. */
typedef struct {
	uint32_t id; /* its leader's, for a component */
	charge_t relief; /* what each layer gains if it goes */
	time_t end; /* by its time limit */
	bool is_leaving; /* it is completing */
	bool overdraws; /* these order the jobs, in turn */
	bool is_preemptable;
	uint32_t priority;
	int64_t work; /* that would be lost */
} shed_job_t;

typedef struct {
	uint32_t id;
	int layer; /* one that needs it gone */
} shed_victim_t;

/* What a layer holds: in all, with no job, and of that what is proven. */
typedef struct {
	int64_t used;
	int64_t stray;
	int64_t proven_stray;
} layer_load_t;

/* What must go for a limit. Jobs do not go for what their going cannot cure. */
int64_t shed_excess_for_limit(const model_t *model, const limit_t *limit,
			      layer_load_t load);

/*
 * excess has, by layer, what must be gone at that time. Jobs that will have
 * left by then count toward it. Returns the number of victims, which are in the
 * arena, the first to go first. If all cannot suffice, all that help are
 * listed.
 */
int shed_choose(arena_t *arena, const model_t *model, const shed_job_t *jobs,
		int count, const int64_t *excess, time_t by, time_t now,
		shed_victim_t **victims);

#endif
