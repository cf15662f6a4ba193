/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/select/select.h"

typedef struct {
	job_test_t *test;
	arena_t *arena;
	preemptee_t *jobs; /* that hold a charge, the first to go first */
	int count;
	int tried; /* how many from the front the last try took */
	bool *taken; /* by job */
	ints_t completing;
} holders_t;

static bool holds_charge(const ledger_t *ledger, const preemptee_t *job)
{
	for (int i = 0; i < job->components.count; i++) {
		if (ledger_find(ledger, CLAIM_HELD, job->components.at[i]))
			return true;
	}
	return false;
}

static void list_holders(holders_t *holders, const job_test_t *test)
{
	const preemptee_t *all;
	int count = test->selector->list_preemptees(test->selector, &all);

	for (int i = 0; i < count; i++) {
		if (holds_charge(test->sched->ledger, &all[i]))
			*ARENA_PUSH(holders->arena, holders->jobs,
				    holders->count) = all[i];
	}
}

static void add_ids(arena_t *arena, ints_t *to, const ints_t *ids)
{
	for (int i = 0; i < ids->count; i++)
		ints_push(arena, to, ids->at[i]);
}

ints_t preempt_all_holders(const job_test_t *test, arena_t *arena)
{
	holders_t holders = { .arena = arena };
	ints_t ids = { 0 };

	list_holders(&holders, test);
	for (int i = 0; i < holders.count; i++)
		add_ids(arena, &ids, &holders.jobs[i].components);
	ints_to_set(&ids);
	return ids;
}

/* These are as good as gone: nobody is preempted in their stead. */
static void list_completing(holders_t *holders)
{
	const ledger_t *ledger = holders->test->sched->ledger;

	FOR_CLAIMS (claim, ledger, CLAIM_HELD) {
		if (claim->completing)
			ints_push(holders->arena, &holders->completing,
				  (int) claim->owner);
	}
}

static void free_the_taken(const holders_t *holders)
{
	job_test_t *test = holders->test;
	viewpoint_t view =
		sched_viewpoint(test->sched, test->job, 0, test->now);
	arena_t *arena = arena_create();
	ints_t freed = { 0 };

	add_ids(arena, &freed, &holders->completing);
	for (int i = 0; i < holders->count; i++) {
		if (holders->taken[i])
			add_ids(arena, &freed, &holders->jobs[i].components);
	}
	ints_to_set(&freed);
	view.freed = &freed;
	job_test_set_room(test, &view);
	arena_destroy(arena);
}

static bool try_first(void *context, int count)
{
	holders_t *holders = context;

	holders->tried = count;
	for (int i = 0; i < holders->count; i++)
		holders->taken[i] = i < count;
	free_the_taken(holders);
	return job_test_select(holders->test);
}

int preempt_fewest(int too_few, int enough, const budget_t *budget,
		   bool (*fits_without)(void *context, int count),
		   void *context)
{
	if (!fits_without(context, enough))
		return NONE;
	BISECT(too_few, enough, middle, !budget_is_spent(budget),
	       fits_without(context, middle));
	return enough;
}

/* Returns its length, or NONE. The test's last try is with that prefix. */
static int take_shortest_prefix(holders_t *holders)
{
	int count = preempt_fewest(NONE, holders->count,
				   &holders->test->selector->budget, try_first,
				   holders);

	return count == NONE || holders->tried == count ||
			       try_first(holders, count)
		       ? count
		       : NONE;
}

/* Finds the prefix as if the nodes were idle; takes all if it is too short. */
static bool take_likely_prefix(holders_t *holders)
{
	job_test_t *test = holders->test;
	int count;

	test->args.mode = MODE_TEST_ONLY;
	count = take_shortest_prefix(holders);
	test->args.mode = MODE_RUN_NOW;
	return count != NONE &&
	       (try_first(holders, count) ||
		(count < holders->count && try_first(holders, holders->count)));
}

static void add_held(const ledger_t *ledger, const preemptee_t *job, int sign,
		     int64_t *by_layer)
{
	for (int i = 0; i < job->components.count; i++) {
		const claim_t *claim =
			ledger_find(ledger, CLAIM_HELD, job->components.at[i]);

		for (int j = 0;
		     claim && !claim->completing && j < claim->charge.count;
		     j++)
			by_layer[claim->charge.at[j].layer] +=
				sign * claim->charge.at[j].amount;
	}
}

/* Counts the holder as if it ran for ever, which can only keep it a victim. */
static bool spare_by_count(const holders_t *holders, int holder,
			   const charge_t *charge)
{
	const job_test_t *test = holders->test;

	add_held(test->sched->ledger, &holders->jobs[holder], -1, test->room);
	for (int i = 0; i < charge->count; i++) {
		if (charge->at[i].amount >
		    MAX(test->room[charge->at[i].layer], 0)) {
			add_held(test->sched->ledger, &holders->jobs[holder], 1,
				 test->room);
			return false;
		}
	}
	return true;
}

static bool spare(holders_t *holders, int holder, const charge_t *charge)
{
	holders->taken[holder] = false;
	if (holders->count > MOST_HOLDERS_TRIED)
		return spare_by_count(holders, holder, charge);
	free_the_taken(holders);
	return job_test_still_fits(holders->test);
}

/* Returns whether any holder is still taken. */
static bool spare_the_rest(holders_t *holders, ints_t *victims)
{
	ints_t on_nodes = { 0 };
	bool any = false;
	charge_t charge;

	add_ids(holders->arena, &on_nodes, &holders->test->result.victims);
	ints_to_set(&on_nodes);
	for (int i = 0; i < holders->count; i++)
		holders->taken[i] |=
			ints_has(&on_nodes, (int) holders->jobs[i].id);
	free_the_taken(holders);
	charge = job_test_charge(holders->test);
	for (int i = holders->count - 1; i >= 0; i--) {
		int id = (int) holders->jobs[i].id;

		if (holders->taken[i] && !ints_has(&on_nodes, id) &&
		    !spare(holders, i, &charge)) {
			holders->taken[i] = true;
			victims->at[victims->count++] = id;
		}
		any |= holders->taken[i];
	}
	charge_clear(&charge);
	free_the_taken(holders);
	return any;
}

bool preempt_for_room(job_test_t *test, ints_t *victims)
{
	holders_t holders = { .test = test, .arena = arena_create() };
	selection_t refused = test->result;
	bool found = false;

	list_holders(&holders, test);
	if (holders.count) {
		holders.taken = ARENA_NEW(holders.arena, bool, holders.count);
		victims->at = xcalloc(holders.count, sizeof(int));
		list_completing(&holders);
		test->args.explain = false;
		found = holders.count > MOST_HOLDERS_TRIED
				? take_likely_prefix(&holders)
				: take_shortest_prefix(&holders) != NONE;
		/* With no victim, it would start before its room is free. */
		found = found && spare_the_rest(&holders, victims);
		test->args.explain = true;
	}
	if (!found)
		test->result = refused;
	arena_destroy(holders.arena);
	return found;
}
