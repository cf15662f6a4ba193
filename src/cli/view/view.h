/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CLI_VIEW_VIEW_H
#define STRATA_CLI_VIEW_VIEW_H

#include "cli/common/common.h"
#include "cli/slurm_conf/slurm_conf.h"
#include "compat/compat.h"
#include "format/format.h"
#include "throttle/throttle.h"

/* view.c: A cluster as the strata command sees it: from files, or live. */

/* How a job's price on its dearest node is made up. */
typedef struct {
	int resource;
	int amount;
	const char *terms;
} price_note_t;

/* The share at which throttled jobs are counted. */
typedef enum {
	AT_SHARE, /* the one that each has now */
	AT_PLANNED,
	AT_MINIMUM,
	SHARE_BASES,
} share_basis_t;

typedef struct {
	uint32_t id;
	const char *name;
	const char *user;
	const char *state;
	const char *reason;
	const char *comment;
	const char *qos;
	const char *partition;
	ints_t node_ids; /* of a job that is charged */
	bool pending;
	bool has_nodes;
	bool is_completing;
	bool is_suspended;
	bool has_preempt_mode;
	bool may_requeue;
	bool is_metered; /* so it has the meter's note */
	uint32_t leader; /* of a heterogeneous job; otherwise its own id */
	uint32_t priority;
	uint32_t cpus;
	uint32_t nodes; /* the fewest, if pending */
	time_t time_limit; /* or 0 */
	const char *licences; /* of a pending job, or NULL */
	time_t start; /* expected, if pending; or 0 */
	time_t end;
	const char *reservation; /* or NULL */
	charge_t charge; /* in the view's arena */
	charge_t held; /* the same, as the meter and nodes have left them */
	charge_t held_at[SHARE_BASES]; /* held is one of these */
	meter_note_t meter;
	share_range_t range;
	throttle_note_t throttle;
	const int *unheld; /* these two by its nodes, or NULL */
	const int *overdraws;
	price_note_t *prices;
	int price_count;
} job_t;

typedef struct {
	const job_t *job;
	int64_t amount;
} holder_t;

/* What a reservation or a limit takes from one layer. */
typedef struct {
	const char *reservation;
	int layer;
	time_t start;
	time_t end; /* or 0 */
	int64_t amount;
	int64_t limit; /* its count; NONE for a reservation */
} layer_window_t;

typedef struct {
	int64_t capacity;
	int64_t used;
	int64_t charged; /* to the visible jobs */
	int64_t measured; /* with idle; NONE without a meter */
	int64_t stray; /* of what is used: drawn beyond all jobs' claims */
	int64_t awake; /* of that, what nodes idle at above powered_down */
	bool is_unmetered; /* it should have a reading of its own */
	int64_t proven_stray; /* of that, what shedding may count */
	int64_t reserved; /* now; jobs inside a reservation are also in used */
	int64_t unspent; /* of that, what no visible job draws on */
	int64_t overrun; /* held past time limits */
	int64_t waiting_jobs;
	int64_t waiting_demand;
	const layer_window_t *next_window; /* or NULL */
	holder_t *holders; /* the visible ones, largest first */
	int holder_count;
} layer_use_t;

typedef struct {
	bool known; /* to Slurm, or to the files if there is no slurm.conf */
	bool busy; /* or down */
	bool is_down; /* or drained, or reserved */
	bool is_out; /* down, drained or not responding */
	bool is_shared; /* busy, but only by jobs that leave part of it */
	bool is_asleep; /* or going to sleep */
	bool is_off; /* it counts as powered down */
	bool is_unheld; /* it has not held a visible job to its share */
	uint64_t weight; /* a node that must be woken is the heaviest */
	node_line_t hardware;
	int cpus_used;
	const char *gres_used; /* or NULL */
} presence_t;

/* One that has not ended. */
typedef struct {
	const char *name;
	charge_t charge; /* in the view's arena */
	time_t start;
	time_t end;
} reservation_t;

typedef struct {
	arena_t *arena;
	model_t *model;
	names_t other_files; /* here, that differ from the controller's */
	time_t now;
	bool live;
	bool is_in_force; /* the model is the controller's own */
	const char *fault; /* why it has the last good resource file */
	bool resources_hidden; /* so the model has none */
	bool nodes_hidden; /* these three by PrivateData */
	bool jobs_hidden;
	bool limits_hidden;
	bool rows_have_limits;
	bool is_least_loaded; /* these two of SelectTypeParameters */
	grain_t grain;
	int kill_wait;
	const char *topology_param; /* or NULL */
	int unmetered; /* nodes */
	int node_count;
	layer_use_t *layers;
	presence_t *nodes; /* by the model's id */
	job_t *jobs;
	int job_count;
	int reservation_count;
	reservation_t *reservations;
	limit_t *stored; /* the limits that have not ended */
	int stored_count;
	limit_t *limits; /* their windows, for over a week if they repeat */
	int limit_count;
	int window_count;
	layer_window_t *windows; /* of those two, earliest first */
} view_t;

typedef enum {
	SEE_USABLE_NODES,
	SEE_ALL_NODES, /* those of hidden partitions too */
} node_sight_t;

/* An empty cluster in the arena. The view owns the model until it is closed. */
view_t *view_create(arena_t *arena, model_t *model);
void view_close(view_t *view);

/* Says that the resources are hidden, and returns STATUS_FAULT. */
int view_refuse_private(void);

/* Gives a node an id and a presence, if it has none. */
presence_t *view_node(view_t *view, const char *name);

/* The model's ids of a hostlist's nodes; false after saying why. */
bool view_expand(view_t *view, const char *hosts, ints_t *ids);

/* The nodes as one hostlist, in the view's arena. */
const char *view_hosts(const view_t *view, const ints_t *ids);

/* Moves a charge into the view's arena. */
charge_t view_keep(view_t *view, charge_t *charge);

/* Lists the prices of a request that has them, in the view's arena. */
int view_note_prices(const view_t *view, const request_t *request, int nodes,
		     price_note_t **notes);

/* open.c: Makes the view that a command works on. */

/*
 * Live, unless the command has --config. Returns NULL after saying why;
 * otherwise the caller closes the view.
 */
view_t *view_open(const command_t *command, node_sight_t sight);

/* loaded_config.c: What the controller has loaded, whatever the files say. */

/*
 * Starts libslurm, and makes a live view that has only the model. Says which
 * files differ. Returns NULL after saying why.
 */
view_t *loaded_config_open(arena_t *arena);

/* live.c: Fills a view as squeue and scontrol would, with a user's rights. */

/*
 * Asks the controller, through libslurm, which must have been started. Returns
 * false after saying why.
 */
bool live_read(view_t *view, node_sight_t sight);

/* What the layer's row says now, or NONE. */
int64_t live_capacity(const model_t *model, int layer);

/* live_jobs.c: The jobs of a live view, and what each holds. */
void live_add_jobs(view_t *view, const job_info_msg_t *jobs);

/* From here on jobs, holders and layers count so. At first it is AT_SHARE. */
void live_count_at(view_t *view, share_basis_t basis);

/* shares.c: The shares of throttled jobs. */

/*
 * The controller's throttle, over the visible jobs that have claims in a
 * ledger at their planned prices. The caller destroys it.
 */
throttle_t *shares_throttle(const view_t *view, const ledger_t *ledger);

/* Sets each job's held_at, from its planned claim in held. */
void shares_find_claims(view_t *view);

/*
 * What the job's share adds to its planned price of a resource, or takes off.
 */
int64_t shares_added(const view_t *view, const job_t *job, int resource);

/* Of the visible jobs that run. */
typedef struct {
	int jobs;
	int slowed;
	int lowest; /* share */
	time_t credit;
} share_sums_t;

share_sums_t shares_sum(const view_t *view);

/* Both do nothing for a job that is not throttled. Putting adds "throttle". */
void print_share(const view_t *view, const job_t *job);
void put_share(json_object *report, const view_t *view, const job_t *job);

/* reservations.c: What reservations and limits take from layers, and when. */

/* Sets the view's limits from those that are stored. */
void windows_of_limits(view_t *view, time_t now);

/* Lists the view's windows, and sets each layer's unspent and next_window. */
void windows_find(view_t *view, time_t now);

/* Such as "Reservation grid sets aside 50 of power/hall from ... until ...". */
const char *window_text(const view_t *view, const layer_window_t *window);

void window_put(json_object *list, const view_t *view,
		const layer_window_t *window);

/* charges.c: Charges and their holders, as several subcommands print them. */

void print_charge(const model_t *model, const charge_t *charge);
void put_charge(json_object *report, const model_t *model,
		const charge_t *charge);
void put_holder(json_object *list, const holder_t *holder);

/* Adds the object "limit", and returns it. */
json_object *put_limit(json_object *report, const model_t *model,
		       const shortfall_t *shortfall);

/* prices.c: How prices are made up, from the terms of doc/formats.md. */

void print_prices(const view_t *view, const price_note_t *notes, int count);

/* Adds the list "prices". */
void put_prices(json_object *report, const view_t *view,
		const price_note_t *notes, int count);

/* room.c: The view as a ledger, so that room is worked out as in slurmctld. */

/* What the user cannot see is held for ever. There are no plans. */
void view_fill_ledger(const view_t *view, bool with_reservations,
		      ledger_t *ledger);

/* room_over() for the job. A duration of 0 has no end. */
void view_room(const view_t *view, const ledger_t *ledger, const job_t *job,
	       time_t start, time_t duration, int64_t *room);

#endif
