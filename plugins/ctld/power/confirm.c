/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/power/power.h"
#include "compat/spank_env.h"
#include "cons_tres/nodes/nodes.h"
#include "ctld/sync/sync.h"

/* Each node gets the whole order. */
#define MOST_ASKED 512

/* Between looks at a node with a held job, and at any other. */
#define HELD_SECONDS 5
#define IDLE_SECONDS 60

/* After a silence; and after a job's end, for its epilog to come first. */
#define RETRY_SECONDS 5

typedef struct {
	time_t due; /* when to ask it, or 0 */
	bool wants_reach;
	bool has_held_job;
	bool is_absent; /* it has no plugin that answers */
	bool is_silent; /* it did not answer the last time */
	time_t boot; /* of its slurmd, when it was last listed */
	time_t asked_boot; /* the same, when that ended in any way */
	time_t unconfirmed; /* no job since has had an answer; or 0 */
	uint64_t listing; /* the last that had it */
} watched_node_t;

typedef struct {
	arena_t *arena;
	watched_node_t *nodes; /* by the model's id */
	device_reach_t *reaches; /* the same */
	int count;
	int unknown; /* nodes with rates that have never answered */
	ints_t changed; /* jobs to ask about once their prologs end */
	uint64_t listings; /* of due nodes, so far */
	time_t last_held_look;
	time_t last_idle_look;
} confirm_state_t;

static confirm_state_t state;

bool confirm_is_on(void)
{
	return state.arena;
}

static bool is_rated(int id)
{
	return id != NONE && id < state.count &&
	       rates_of(&site.model->resources[site.model->enforced], id);
}

/* NULL if the node has no rates to enforce. */
static watched_node_t *watched_at(int index)
{
	int id = site_node_ids()[index];

	return is_rated(id) ? &state.nodes[id] : NULL;
}

static void apply_reaches(void)
{
	reach_apply(site.model, state.reaches);
	hardware_forget();
	xfree(site.reach);
	site.reach = reach_write(site.model, state.reaches);
	state.unknown = 0;
	for (int id = 0; id < state.count; id++)
		state.unknown += is_rated(id) && state.reaches[id].cpu == NONE;
}

void confirm_close(void)
{
	arena_destroy(state.arena);
	xfree(state.changed.at);
	xfree(site.reach);
	state = (confirm_state_t) { 0 };
}

void confirm_open(void)
{
	size_t size;
	char *saved;

	if (site.model->enforced == NONE)
		return;
	saved = state_file_read(REACH_FILE, &size);
	state.arena = arena_create();
	state.count = reach_node_count(site.model);
	state.reaches = reach_read(state.arena, site.model, saved);
	state.nodes = ARENA_NEW(state.arena, watched_node_t, state.count);
	for (int id = 0; id < state.count; id++)
		state.nodes[id] = (watched_node_t) { 1, true };
	apply_reaches();
	xfree(saved);
}

static void ask_at(watched_node_t *node, time_t when)
{
	node->due = node->due ? MIN(node->due, when) : when;
}

void confirm_note_change(const job_record_t *job)
{
	ints_t *changed = &state.changed;

	if (!confirm_is_on() || compat_is_replay())
		return;
	*XPUSH(changed->at, changed->count) = (int) job->job_id;
}

void confirm_note_end(const job_record_t *job)
{
	watched_node_t *node;

	for (int i = 0; confirm_is_on() && job->node_bitmap &&
			next_node_bitmap(job->node_bitmap, &i);
	     i++) {
		if ((node = watched_at(i)) && node->has_held_job)
			ask_at(node, time(NULL) + RETRY_SECONDS);
	}
}

/* A node that was silent has its next try coming already. */
void confirm_note_order(const job_record_t *job)
{
	watched_node_t *node;

	for (int i = 0;
	     confirm_is_on() && next_node_bitmap(job->node_bitmap, &i); i++) {
		if ((node = watched_at(i)) && !node->is_silent)
			ask_at(node, time(NULL));
	}
}

static bool is_reachable(const node_record_t *node)
{
	return node->slurmd_start_time && !IS_NODE_NO_RESPOND(node) &&
	       !IS_NODE_POWERED_DOWN(node) && !IS_NODE_POWERING_DOWN(node);
}

bool confirm_is_imminent(bitstr_t *nodes)
{
	const node_record_t *node;

	for (int i = 0; state.unknown && (node = next_node_bitmap(nodes, &i));
	     i++) {
		const watched_node_t *watched =
			is_reachable(node) ? watched_at(i) : NULL;

		if (watched && watched->asked_boot != node->slurmd_start_time &&
		    state.reaches[watched - state.nodes].cpu == NONE)
			return true;
	}
	return false;
}

/* No part of a job runs before that. */
static bool is_past_prolog(const job_record_t *job)
{
	return (IS_JOB_RUNNING(job) || IS_JOB_SUSPENDED(job)) &&
	       job->node_bitmap && !IS_JOB_CONFIGURING(job) &&
	       job->state_reason != WAIT_PROLOG;
}

/* A job with no cut matters only where it meets one that has. */
static void ask_nodes_of(const job_record_t *job, time_t now)
{
	bool is_held = job_variable(job, CUT_VARIABLE);

	for (int i = 0; next_node_bitmap(job->node_bitmap, &i); i++) {
		watched_node_t *node = watched_at(i);

		if (!node || !(node->has_held_job |= is_held))
			continue;
		ask_at(node, now);
		if (!node->unconfirmed || job->start_time < node->unconfirmed)
			node->unconfirmed = job->start_time;
	}
}

static void review_changed(time_t now)
{
	int kept = 0;

	ints_to_set(&state.changed);
	for (int i = 0; i < state.changed.count; i++) {
		const job_record_t *job = find_job_record(state.changed.at[i]);

		if (job && is_past_prolog(job))
			ask_nodes_of(job, now);
		else if (job && IS_JOB_RUNNING(job))
			state.changed.at[kept++] = state.changed.at[i];
	}
	state.changed.count = kept;
}

/* A few ids are far quicker to look at than a bitmap of the whole cluster. */
static bool is_on_listed_node(const job_record_t *job,
			      const throttled_job_t *throttled, bitstr_t *nodes)
{
	if (!throttled || throttled->node_count != (int) job->node_cnt)
		return bit_overlap_any(job->node_bitmap, nodes);
	FOR_EACH (const throttled_node_t, node, throttled->nodes,
		  throttled->node_count) {
		if (node->id < state.count &&
		    state.nodes[node->id].listing == state.listings)
			return true;
	}
	return false;
}

static void list_job(inquiry_t *inquiry, const job_record_t *job,
		     bitstr_t *nodes)
{
	const throttled_job_t *throttled =
		throttle_find(throttling_get(), job->job_id);
	const node_record_t *node;

	if (!job_holds_charge(job) || !job->node_bitmap ||
	    !is_on_listed_node(job, throttled, nodes))
		return;
	/* It may have started under the controller before. */
	if (IS_JOB_RUNNING(job) && !is_past_prolog(job))
		confirm_note_change(job);
	for (int i = 0; is_past_prolog(job) &&
			(node = next_node_bitmap(job->node_bitmap, &i));
	     i++) {
		asked_node_t *asked;

		if (!bit_test(nodes, i))
			continue;
		asked = &inquiry->nodes[names_find(&inquiry->names,
						   node->name)];
		*ARENA_PUSH(inquiry->arena, asked->jobs, asked->job_count) =
			(asked_job_t) { job->job_id, job->start_time,
					IS_JOB_SUSPENDED(job),
					throttled ? throttled->note.share : 0 };
		state.nodes[asked->id].has_held_job |=
			!!job_variable(job, CUT_VARIABLE);
	}
}

/* Reading a reach takes many messages, so nodes that need none go apart. */
static bool joins(inquiry_t *inquiry, const watched_node_t *node)
{
	if (!inquiry->names.count) {
		inquiry->wants_reach = node->wants_reach;
		inquiry->is_retry = node->is_silent;
	}
	return inquiry->wants_reach == node->wants_reach &&
	       inquiry->is_retry == node->is_silent &&
	       inquiry->names.count < MOST_ASKED;
}

/* A node that Slurm has given up on is listed once, to be counted as silent. */
static bool is_due(const watched_node_t *watched, const node_record_t *node,
		   time_t now)
{
	if (IS_NODE_NO_RESPOND(node) && !IS_NODE_POWERING_UP(node) &&
	    !watched->is_silent)
		return true;
	return watched->due && watched->due <= now &&
	       (is_reachable(node) || watched->unconfirmed);
}

bool confirm_list_due(inquiry_t *inquiry)
{
	bitstr_t *nodes = bit_alloc(MAX(node_record_count, 1));
	time_t now = time(NULL);
	const node_record_t *node;

	state.listings++;
	review_changed(now);
	for (int i = 0; (node = next_node(&i)); i++) {
		watched_node_t *watched = watched_at(i);

		if (watched && watched->boot != node->slurmd_start_time) {
			watched->boot = node->slurmd_start_time;
			watched->wants_reach = true;
			ask_at(watched, now);
		}
		if (!watched || !is_due(watched, node, now) ||
		    !joins(inquiry, watched))
			continue;
		inquiry_add_node(inquiry, node, (int) (watched - state.nodes),
				 is_reachable(node));
		bit_set(nodes, i);
		watched->listing = state.listings;
		watched->due = 0;
		watched->has_held_job = false;
	}
	FOR_LIST (const job_record_t, job,
		  inquiry->names.count ? job_list : NULL)
		list_job(inquiry, job, nodes);
	FREE_NULL_BITMAP(nodes);
	return inquiry->names.count;
}

/* Returns whether its reach has changed. */
static bool take_answer(const inquiry_t *inquiry, const asked_node_t *asked)
{
	watched_node_t *node = &state.nodes[asked->id];
	device_reach_t *reach = &state.reaches[asked->id], before = *reach;

	node->asked_boot = node->boot;
	node->unconfirmed = 0;
	if ((node->is_silent = asked->result == RELAY_SILENT)) {
		ask_at(node, time(NULL) + RETRY_SECONDS);
		return false;
	}
	if (asked->result == RELAY_ABSENT && !node->is_absent)
		error("Strata: node %s does not confirm its limits, so jobs there count at their full rate; restart its slurmd with this version of prep/strata",
		      site.model->nodes.at[asked->id]);
	node->is_absent = asked->result == RELAY_ABSENT;
	if (!inquiry->wants_reach && !node->is_absent)
		return false;
	node->wants_reach = false;
	*reach = (device_reach_t) {
		(int64_t) asked->numbers[ANSWER_CPU_REACH] * CPU_REACH_UNIT,
		(int64_t) asked->numbers[ANSWER_GPU_REACH] * GPU_REACH_UNIT
	};
	return reach->cpu != before.cpu || reach->gpu != before.gpu;
}

/* The job may have been requeued since it was listed, and run anew. */
static void tell_throttle(const asked_node_t *asked, const asked_job_t *job,
			  int lost)
{
	throttled_job_t *throttled = throttle_find(throttling_get(), job->id);
	const job_record_t *record =
		throttled ? find_job_record(job->id) : NULL;

	if (record && record->start_time == job->start)
		throttle_hear(throttled, asked->id, job->share, lost);
}

/* A node that is silent keeps the claims of the jobs that it has confirmed. */
static void list_reports(const inquiry_t *inquiry, const asked_node_t *asked,
			 unheld_reports_t *reports)
{
	time_t unconfirmed = state.nodes[asked->id].unconfirmed;

	for (int i = 0; i < asked->job_count; i++) {
		const asked_job_t *job = &asked->jobs[i];
		int watts = asked->result == RELAY_CONNECTED
				    ? asked->numbers[ANSWER_FIRST_JOB + i]
				    : ANSWER_MOST;
		bool keeps_claim = asked->result == RELAY_SILENT &&
				   (!unconfirmed || job->start < unconfirmed);

		watts = watts == ANSWER_MOST ? MOST_AMOUNT : watts;
		if (!keeps_claim)
			*ARENA_PUSH(inquiry->arena, reports->at,
				    reports->count) =
				(unheld_report_t) { job->id, job->start,
						    asked->id, watts };
		tell_throttle(asked, job, keeps_claim ? NONE : watts);
	}
}

/* A job is recounted once, however many of its nodes have answered. */
static void recount_throttled(const inquiry_t *inquiry)
{
	ints_t ids = { 0 };

	FOR_EACH (const asked_node_t, asked, inquiry->nodes,
		  inquiry->names.count) {
		FOR_EACH (const asked_job_t, job, asked->jobs,
			  asked->job_count) {
			if (job->share)
				ints_push(inquiry->arena, &ids, (int) job->id);
		}
	}
	ints_to_set(&ids);
	FOR_EACH (const int, id, ids.at, ids.count)
		throttling_recount(*id);
}

void confirm_take_answers(const inquiry_t *inquiry)
{
	unheld_reports_t reports = { 0 };
	bool has_changed = false, was_unknown = state.unknown;

	for (int i = 0; i < inquiry->names.count; i++) {
		list_reports(inquiry, &inquiry->nodes[i], &reports);
		has_changed |= take_answer(inquiry, &inquiry->nodes[i]);
	}
	recount_throttled(inquiry);
	if (has_changed) {
		apply_reaches();
		state_file_write(REACH_FILE, site.reach, strlen(site.reach));
		job_sync_sched()->releases++;
	}
	if (unheld_take(&reports) || has_changed ||
	    (was_unknown && inquiry->wants_reach)) {
		last_job_update = time(NULL);
		queue_job_scheduler();
	}
}

bool confirm_list_watched(inquiry_t *inquiry)
{
	time_t now = time(NULL);
	bool takes_idle = labs(now - state.last_idle_look) >= IDLE_SECONDS;
	const node_record_t *node;

	if (labs(now - state.last_held_look) < HELD_SECONDS)
		return false;
	state.last_held_look = now;
	state.last_idle_look = takes_idle ? now : state.last_idle_look;
	for (int i = 0; (node = next_node(&i)); i++) {
		const watched_node_t *watched = watched_at(i);

		if (watched && !watched->is_absent && !watched->is_silent &&
		    is_reachable(node) && (watched->has_held_job || takes_idle))
			inquiry_add_node(inquiry, node,
					 (int) (watched - state.nodes), true);
	}
	return inquiry->names.count;
}

void confirm_take_news(const inquiry_t *inquiry)
{
	for (int i = 0; i < inquiry->names.count; i++) {
		watched_node_t *node = &state.nodes[inquiry->nodes[i].id];

		if (inquiry->nodes[i].result == RELAY_CONNECTED)
			continue;
		node->is_silent = inquiry->nodes[i].result == RELAY_SILENT;
		node->wants_reach |= !node->is_silent;
		ask_at(node, time(NULL));
	}
}
