/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_SCHED_STATE_STATE_H
#define STRATA_SCHED_STATE_STATE_H

#include "ledger/ledger.h"
#include "place/place.h"

/*
 * node_space.c: Some of the nodes that backfill has reserved in one cycle, over
 * time. It may lack any reservation, and so bounds a start only from below.
 */

typedef struct node_space node_space_t;

/* For node indexes below node_count. Destroying NULL does nothing. */
node_space_t *node_space_create(int node_count);
void node_space_destroy(node_space_t *space);

/* A bit for each of the nodes; the caller xfrees them. */
uint64_t *node_space_words(const node_space_t *space, const ints_t *nodes);

/* Reserves the nodes for start..end-1. */
void node_space_add(node_space_t *space, const ints_t *nodes, time_t start,
		    time_t end);

typedef struct {
	const uint64_t *usable; /* the nodes that the job could have */
	const time_t *free_at; /* by index */
	int count; /* that it needs */
	time_t duration;
} space_need_t;

/* A time from start on before which too few nodes stay free; 0 for ever. */
time_t node_space_not_before(const node_space_t *space,
			     const space_need_t *need, time_t start);

/* tight_option.c: The value of --tight, and of strata_tight. */

typedef struct {
	tight_kind_t kind;
	time_t bound; /* seconds, or NONE */
} tight_option_t;

/* Both return NULL, or a fault to be xfreed, which leaves TIGHT_NO. */
char *tight_option_parse(const char *text, tight_option_t *option);
char *tight_option_of_site(const char *scheduler_parameters,
			   tight_option_t *option);

/* no, switch or leaves. */
const char *tight_kind_name(tight_kind_t kind);

/* earliest.c: When enough whole nodes are free, given each node's time. */

/* The candidates that are free by that time; the search destroys them. */
typedef candidates_t *(*free_by_fn)(const void *context, time_t when);

/*
 * Each entry has a time as its key, and the number of nodes that come free then
 * as its item; the entries are overwritten. Returns the first of those times at
 * which the job can be placed, or 0.
 */
time_t earliest_start(entry_t *entries, int count, const shape_t *shape,
		      const int64_t *room, free_by_fn free_by,
		      const void *context);

/* The first time from start on at which so many of the nodes are free; or 0 if
 * it is after end, unless that is 0. */
time_t earliest_by_count(const time_t *free_at, const ints_t *indexes,
			 int nodes, time_t start, time_t end);

/*
 * state.c: The scheduler's state, and its view of a job. The questions put to
 * it are in sched/sched.h. It reads no clock, and
 * takes no lock: the caller keeps other threads out.
 */

/* Slurm's SchedulerParameters; times are in seconds. */
typedef struct {
	time_t bf_window;
	time_t bf_min_age_reserve;
	uint32_t bf_min_prio_reserve;
	bool time_min_as_soft_limit;
	bool bf_topopt_enable; /* backfill may take any of several tries */
	time_t plan_lifetime; /* of a plan that nothing renews */
	tight_option_t tight; /* strata_tight */
	time_t max_switch_wait;
} sched_config_t;

/* A job's wait for a tight place; see plan/tight.c. */
typedef struct {
	tight_option_t option;
	time_t latest; /* a bounded wait ends by then, unless it is 0 */
	time_t since; /* when it could first start loosely, or will; or 0 */
	bool is_inherited; /* from a task of its array that has started */
	bool has_one_queue;
} tight_wait_t;

typedef struct {
	uint32_t id;
	uint32_t het_job_id; /* or 0 */
	int components; /* of that job, that have a request */
	uint32_t resv_id; /* or 0 */
	uint64_t priority; /* a tier in the high half, and Slurm's in the low */
	time_t submit_time;
	uint64_t queue; /* differs for each partition or QOS that it waits in */
	time_t duration;
	int min_nodes;
	int max_nodes;
	bool is_new; /* it is being submitted, and may still be rejected */

	/* What may keep it from having a plan. */
	bool no_reserve;
	bool now_only; /* backfill asks only whether it can start at once */
	time_t eligible_since; /* or 0 */
	uint32_t min_prio_reserve; /* in place of the site's, unless 0 */

	bool yields; /* it may use what is planned, and be preempted for it */

	/* While backfill has it; otherwise 0. See turn.c. */
	time_t cycle;
	uint32_t turn;
	bool is_plain; /* backfill asks once a try, and reserves the answer */
	bool is_reserved; /* in this cycle */

	tight_wait_t tight;
	request_t request; /* with its defaults, and only what binds */
} sched_job_t;

/* What backfill is doing. Only sched/backfill changes it. */
typedef struct {
	/* The turn of the job that it asked about last. */
	time_t cycle;
	uint32_t job_id;
	uint32_t task;
	uint64_t queue;
	uint32_t turn;
	bool is_open; /* what it made of the answer is not known yet */
	bool was_planned;

	/* The last answer of that turn, if it has nodes. */
	claim_t forecast;
	bool has_request;
	bool may_reserve;
	bool is_plain; /* if it reserves anything, it is just that */

	/* The nodes that it has reserved in one cycle. */
	node_space_t *space;
	time_t space_cycle;
	int node_count;
	uint64_t *usable; /* the nodes of one queue */
	uint64_t usable_in;
} backfill_t;

/* Of the job that was asked about last. Private to tight.c. */
typedef struct {
	uint32_t job_id;
	uint64_t queue;
	int min_nodes;
	int max_nodes;
	time_t made;
	tight_limit_t limit;
	time_t cycle; /* these two once it has had a loose start in its turn */
	uint32_t turn;
} measured_t;

typedef struct {
	const model_t *model;
	sched_config_t config;
	ledger_t *ledger;
	uint64_t releases; /* counts the jobs that have ended or shrunk */
	backfill_t backfill;
	measured_t measured;
	time_t next_bound; /* when a wait for a tight place next ends, or 0 */
	time_t reviewed; /* when all plans last were, or 0 */
	time_t early_second; /* and the early forecasts made in it */
	int early_forecasts;
} sched_t;

/* The model must outlive the scheduler. Destroying NULL does nothing. */
sched_t *sched_create(const model_t *model, const sched_config_t *config);
void sched_destroy(sched_t *sched);

/* How the job sees the ledger if it starts then, or now if that is later. */
viewpoint_t sched_viewpoint(const sched_t *sched, const sched_job_t *job,
			    time_t start, time_t now);

#endif
