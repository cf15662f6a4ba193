/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/sampled/sampled.h"

/* As in cons_tres, another order of the victims may spare some of them. */
#define DEFAULT_REORDERS 1

typedef struct {
	job_record_t *job;
	ints_t nodes; /* of all its components, with repeats */
} victim_t;

typedef struct {
	arena_t *arena;
	victim_t *at; /* the first to go first */
	int count;
	node_times_t ranks; /* by node: now, plus the victims that must go */
	time_t now;
	const job_test_args_t *call;
	handover_t *context;

	bitstr_t *chosen;
	bool is_confirmed; /* cons_tres has found that those do */
} victims_t;

bool victims_are_many(const job_test_args_t *call)
{
	return call->preemptable &&
	       (int64_t) list_count(call->preemptable) * node_record_count >=
		       FEWEST_VICTIM_NODES &&
	       sample_applies(call) && !sample_needs_licences(call->job);
}

static victim_t victim_of(arena_t *arena, job_record_t *job)
{
	victim_t victim = { job };

	FOR_COMPONENTS (part, job) {
		for (int i = 0; IS_JOB_RUNNING(part) && part->node_bitmap &&
				next_node_bitmap(part->node_bitmap, &i);
		     i++)
			ints_push(arena, &victim.nodes, i);
	}
	return victim;
}

/* The search for a future start then finds the fewest victims in order. */
static void rank_nodes(victims_t *victims)
{
	time_t *free_at = ARENA_NEW(victims->arena, time_t, node_record_count);
	int *leaving = xcalloc(node_record_count, sizeof(int));
	const node_record_t *node;

	for (int rank = 0; rank < victims->count; rank++) {
		const ints_t *nodes = &victims->at[rank].nodes;

		for (int i = 0; i < nodes->count; i++) {
			free_at[nodes->at[i]] = victims->now + 1 + rank;
			leaving[nodes->at[i]]++;
		}
	}
	for (int i = 0; (node = next_node(&i)); i++) {
		if (leaving[i] < node->run_job_cnt + node->sus_job_cnt)
			free_at[i] = NEVER_FREE;
	}
	xfree(leaving);
	victims->ranks = (node_times_t) { free_at, true };
}

/* The same for a job that shares nodes, where the ranks are lower bounds. */
static void rank_shares(victims_t *victims)
{
	departures_t early = { victims->arena, .others_stay = true };

	for (int rank = 0; rank < victims->count; rank++)
		departures_add(&early, victims->at[rank].job,
			       victims->now + 1 + rank);
	victims->ranks = free_times_after(victims->call, &early);
}

/* How many must go, or NONE. With inexact ranks, that is a lower bound. */
static int find_by_ranks(victims_t *victims, bool is_exact, bool *answered)
{
	job_test_args_t call = *victims->call;
	handover_t *context = victims->context;
	int rc = SLURM_ERROR;

	call.preemptable = NULL;
	call.window = &(will_run_data_t) { 0, victims->now + victims->count };
	offer_again(&call);
	context->start = victims->now;
	(is_exact ? rank_nodes : rank_shares)(victims);
	context->node_times = victims->ranks;
	*answered =
		(is_exact ? sample_test : sample_bound)(&call, context, &rc);
	context->node_times = (node_times_t) { 0 };
	return *answered && rc == SLURM_SUCCESS
		       ? (int) (call.job->start_time - victims->now)
		       : NONE;
}

static int overlap(const victim_t *victim, bitstr_t *nodes)
{
	int count = 0;

	for (int i = 0; i < victim->nodes.count; i++)
		count += bits_test(nodes, victim->nodes.at[i]);
	return count;
}

/* Those of the first so many that are on the nodes. */
static list_t *victims_on(const victims_t *victims, int count, bitstr_t *nodes)
{
	list_t *jobs = list_create(NULL);

	for (int i = 0; i < count; i++) {
		if (overlap(&victims->at[i], nodes))
			list_append(jobs, victims->at[i].job);
	}
	return jobs;
}

/* One test by cons_tres with the first so many gone; sets the chosen nodes. */
static bool fits_without(const victims_t *victims, int count, bitstr_t *nodes)
{
	job_test_args_t call = *victims->call;
	bool fits;

	call.mode = SELECT_MODE_WILL_RUN;
	call.preemptable = victims_on(victims, count, nodes);
	call.victims = NULL;
	/* No job may end by itself. */
	call.window = &(will_run_data_t) { 0, 1 };
	bit_copybits(call.nodes, nodes);
	fits = stock_test(&call) == SLURM_SUCCESS;
	if (fits)
		bit_copybits(victims->chosen, call.nodes);
	FREE_NULL_LIST(call.preemptable);
	return fits;
}

/* The same on all the nodes that their ranks allow. */
static bool fits_anywhere(void *context, int count)
{
	const victims_t *victims = context;
	bitstr_t *nodes = bit_copy(victims->call->offered);
	bool fits;

	for (int i = 0; i < node_record_count; i++) {
		if (victims->ranks.free_at[i] > victims->now + count)
			bit_clear(nodes, i);
	}
	fits = (uint32_t) bit_set_count(nodes) >=
		       MAX(victims->call->min_nodes, 1) &&
	       fits_without(victims, count, nodes);
	victims->context->explain &= !fits;
	FREE_NULL_BITMAP(nodes);
	return fits;
}

/* Whether the nodes that the ranks last gave do. */
static bool foreseen_fit(const victims_t *victims, int count)
{
	bitstr_t *nodes = bit_alloc(bit_size(victims->call->offered));
	bool fits;

	bits_set_all_of(nodes, &victims->context->foreseen);
	victims->context->confirming = true;
	fits = fits_without(victims, count, nodes);
	victims->context->confirming = false;
	FREE_NULL_BITMAP(nodes);
	return fits;
}

/* For any job. Where the bound's own nodes do, no other is examined. */
static int find_from_bound(victims_t *victims, int enough)
{
	bool answered;
	int count = find_by_ranks(victims, false, &answered);

	if (answered && count == NONE)
		return NONE;
	/* Another order of the victims has spared none. */
	if (victims->is_confirmed && count >= enough)
		return enough;
	if (count <= 0 || count > enough || !foreseen_fit(victims, count))
		count = preempt_fewest(MAX(count - 1, 0), enough,
				       victims->context->budget, fits_anywhere,
				       victims);
	victims->is_confirmed |= count != NONE;
	return count;
}

/* Returns how many from the front must go, or NONE; sets the chosen nodes. */
static int find_fewest(victims_t *victims, int enough)
{
	bool answered = false;
	int count = sample_can_wait_for_nodes(victims->call)
			    ? find_by_ranks(victims, true, &answered)
			    : NONE;

	if (count != NONE) {
		bit_copybits(victims->chosen, victims->call->nodes);
		victims->is_confirmed = false;
	}
	return answered ? count : find_from_bound(victims, enough);
}

/* The last that had to go comes first; then those on most chosen nodes. */
static void reorder(victims_t *victims, int count)
{
	bool is_strict = xstrcasestr(slurm_conf.preempt_params, "strict_order");
	entry_t *order = ARENA_NEW(victims->arena, entry_t, count);
	const victim_t *before = arena_copy(victims->arena, victims->at,
					    count * sizeof(victim_t));

	for (int i = 0; i < count; i++)
		order[i] = (entry_t) {
			i == count - 1
				? 0
				: INT_MAX -
					  (is_strict
						   ? 0
						   : overlap(&before[i],
							     victims->chosen)),
			i
		};
	sort_entries(order, count);
	for (int i = 0; i < count; i++)
		victims->at[i] = before[order[i].item];
}

/* Returns how many from the front must go for the chosen nodes, or NONE. */
static int choose_victims(victims_t *victims)
{
	long reorders = compat_option_value(slurm_conf.preempt_params,
					    "reorder_count=", DEFAULT_REORDERS);
	int count = victims->count;

	for (int pass = 0;; pass++) {
		int fewer = find_fewest(victims, count);

		if (fewer == NONE)
			return pass ? count : NONE;
		count = fewer;
		if (count <= 1 || pass > reorders ||
		    budget_is_spent(victims->context->budget))
			return count;
		reorder(victims, count);
	}
}

/* cons_tres has the last word. With no victim, the nodes are being vacated. */
static int confirm(const victims_t *victims, int count)
{
	list_t *jobs = victims_on(victims, count, victims->chosen);
	bool fits = list_count(jobs) &&
		    (victims->is_confirmed || foreseen_fit(victims, count));

	FREE_NULL_LIST(jobs);
	if (!fits)
		return ESLURM_NODES_BUSY;
	FREE_NULL_LIST(*victims->call->victims);
	*victims->call->victims = victims_on(victims, count, victims->chosen);
	bit_copybits(victims->call->nodes, victims->chosen);
	return SLURM_SUCCESS;
}

int victims_test(const job_test_args_t *call, handover_t *context)
{
	victims_t victims = { arena_create(), .now = time(NULL), .call = call,
			      .context = context,
			      .chosen = bit_copy(call->nodes) };
	time_t start = call->job->start_time;
	bool explain = context->explain;
	int count, rc;

	FOR_LIST (job_record_t, job, call->preemptable) {
		if (compat_preemption_ends(job))
			*ARENA_PUSH(victims.arena, victims.at, victims.count) =
				victim_of(victims.arena, job);
	}
	count = victims.count ? choose_victims(&victims) : NONE;
	rc = count == NONE ? SLURM_ERROR : confirm(&victims, count);
	call->job->start_time = start;
	context->explain = explain;
	FREE_NULL_BITMAP(victims.chosen);
	arena_destroy(victims.arena);
	return rc;
}
