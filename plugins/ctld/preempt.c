/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/preempt.h"

typedef struct {
	attempt_t *attempt;
	arena_t *arena;
	job_record_t **jobs; /* in Slurm's order of preference */
	int count;
	bool *taken; /* by job */
	ints_t ending;
} victims_t;

typedef struct {
	arena_t *arena;
	ints_t *ids;
} holders_t;

static int add_holder(void *item, void *context)
{
	const job_record_t *job = item;
	holders_t *holders = context;

	if (ledger_find(books_ledger(), CLAIM_HELD, job->job_id))
		ints_push(holders->arena, holders->ids, (int) job->job_id);
	return 0;
}

/* Slurm preempts a heterogeneous job whole, through its leader. */
static void add_holders(job_record_t *job, arena_t *arena, ints_t *ids)
{
	holders_t holders = { arena, ids };

	if (job->het_job_list)
		list_for_each_ro(job->het_job_list, add_holder, &holders);
	else
		add_holder(job, &holders);
}

static bool frees_charge(job_record_t *job)
{
	uint16_t mode = slurm_job_preempt_mode(job);

	return mode == PREEMPT_MODE_CANCEL || mode == PREEMPT_MODE_REQUEUE;
}

static int add_candidate(void *item, void *context)
{
	victims_t *victims = context;
	ints_t held = { 0 };

	add_holders(item, victims->arena, &held);
	if (held.count && frees_charge(item))
		*ARENA_PUSH(victims->arena, victims->jobs, victims->count) =
			item;
	return 0;
}

static void list_candidates(victims_t *victims, list_t *preemptable)
{
	if (preemptable)
		list_for_each_ro(preemptable, add_candidate, victims);
	victims->taken = ARENA_NEW(victims->arena, bool, victims->count);
}

ints_t preempt_all_holders(const attempt_t *attempt, arena_t *arena)
{
	victims_t victims = { .arena = arena };
	ints_t ids = { 0 };

	list_candidates(&victims, attempt->call.preemptable);
	for (int i = 0; i < victims.count; i++)
		add_holders(victims.jobs[i], arena, &ids);
	ints_to_set(&ids);
	return ids;
}

/* Completing jobs are as good as gone: nobody is preempted in their stead. */
static void set_room(const victims_t *victims)
{
	viewpoint_t view = books_viewpoint(victims->attempt->call.job, 0);
	arena_t *arena = arena_create();
	ints_t freed = books_ending(arena);

	for (int i = 0; i < victims->count; i++) {
		if (victims->taken[i])
			add_holders(victims->jobs[i], arena, &freed);
	}
	ints_to_set(&freed);
	view.freed = &freed;
	room_over(books_ledger(), &view, victims->attempt->room);
	arena_destroy(arena);
}

static bool try_first(victims_t *victims, int count)
{
	for (int i = 0; i < victims->count; i++)
		victims->taken[i] = i < count;
	set_room(victims);
	attempt_discard(victims->attempt);
	return attempt_run(victims->attempt) == SLURM_SUCCESS;
}

static bool take_shortest_prefix(victims_t *victims)
{
	int too_few = NONE, enough = victims->count;
	bool current = try_first(victims, enough);

	if (!current)
		return false;
	while (too_few + 1 < enough) {
		int middle = (too_few + enough) / 2;

		current = try_first(victims, middle);
		*(current ? &enough : &too_few) = middle;
	}
	return current || try_first(victims, enough);
}

static int is_same(void *a, void *b)
{
	return a == b;
}

/* cons_tres has listed those that must make way on the nodes. */
static void spare_the_rest(victims_t *victims, list_t *list)
{
	bool *on_nodes = ARENA_NEW(victims->arena, bool, victims->count);

	for (int i = 0; i < victims->count; i++) {
		on_nodes[i] = list_find_first(list, is_same, victims->jobs[i]);
		victims->taken[i] |= on_nodes[i];
	}
	for (int i = victims->count - 1; i >= 0; i--) {
		if (!victims->taken[i] || on_nodes[i])
			continue;
		victims->taken[i] = false;
		set_room(victims);
		victims->taken[i] = !attempt_fits(victims->attempt);
		if (victims->taken[i])
			list_append(list, victims->jobs[i]);
	}
	set_room(victims);
}

static int ends_a_job(void *job, void *unused)
{
	(void) unused;
	return frees_charge(job);
}

int preempt_for_room(attempt_t *attempt)
{
	victims_t victims = { .attempt = attempt, .arena = arena_create() };
	list_t **list = attempt->call.victims;
	pick_context_t refused = attempt->trial;
	bool found = false;

	list_candidates(&victims, attempt->call.preemptable);
	attempt->trial.explain = false;
	if (list && victims.count && take_shortest_prefix(&victims)) {
		if (!*list)
			*list = list_create(NULL);
		spare_the_rest(&victims, *list);
		/* With no victim, Slurm would start it at once. */
		found = list_find_first(*list, ends_a_job, NULL);
		if (!found)
			attempt_discard(attempt);
	}
	attempt->trial = refused;
	arena_destroy(victims.arena);
	return found ? SLURM_SUCCESS : SLURM_ERROR;
}
