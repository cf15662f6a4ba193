/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/rules/rules.h"

enum {
	LEAF_OUT,
	LEAF_OPEN,
	LEAF_IN /* it counts as used */
};

/* Here a leaf is the tree's. The supply's leaves are base blocks. */
typedef struct {
	arena_t *arena;
	search_t *search;
	supply_t *supply;
	const topology_t *tree;
	goal_t goal;
	int max_leaves;
	int64_t need;
	int64_t allowed; /* steps */
	int64_t spent;

	bool *usable; /* by run, as given */
	ranking_t ranking; /* the same; saved when it is first needed */
	int64_t *worth; /* by leaf, whatever the caps */
	int64_t richest;
	char *state; /* by leaf */
	int *given; /* by leaf: scratch space, left 0 */

	int level; /* of the switch in hand */
	ints_t leaves; /* under it, the richest first */

	solution_t loose; /* the tightest blocks anywhere */
	solution_t trial;
	solution_t kept;
	reach_t reach; /* of that */
} fabric_t;

static const ints_t *leaves_of(const fabric_t *fabric, int run)
{
	const supply_t *supply = fabric->supply;

	return membership_sets(
		&fabric->tree->members,
		node_of(supply->candidates, supply->runs[run].node_run));
}

static void weigh_leaves(fabric_t *fabric)
{
	const supply_t *supply = fabric->supply;

	for (int i = 0; i < supply->run_count; i++) {
		const usable_run_t *run = &supply->runs[i];
		const ints_t *leaves = leaves_of(fabric, i);

		fabric->usable[i] = run->usable;
		for (int j = 0; run->usable && j < leaves->count; j++) {
			int64_t *worth = &fabric->worth[leaves->at[j]];

			*worth += run->node_run->count * MAX(run->worth, 1);
			fabric->richest = MAX(fabric->richest, *worth);
		}
	}
	fabric->spent += supply->run_count / 4;
}

/* One of the run's leaves with at least that state; by choice, one in use. */
static int leaf_for(const fabric_t *fabric, int run, int state)
{
	const ints_t *leaves = leaves_of(fabric, run);
	int found = NONE;

	for (int i = 0; i < leaves->count; i++) {
		int leaf = leaves->at[i];

		if (fabric->state[leaf] >= state &&
		    (found == NONE || fabric->given[leaf]))
			found = leaf;
	}
	return found;
}

/* The leaves that a solution uses, those that give it most first. */
static ints_t leaves_in_use(fabric_t *fabric, const solution_t *solution,
			    int state)
{
	entry_t *order = ARENA_NEW(fabric->arena, entry_t, solution->count);
	ints_t used = { ARENA_NEW(fabric->arena, int, solution->count), 0 };

	for (int i = 0; i < solution->count; i++) {
		int leaf = leaf_for(fabric, solution->takings[i].run, state);

		if (!fabric->given[leaf])
			order[used.count++].item = leaf;
		fabric->given[leaf] += solution->takings[i].count;
	}
	for (int i = 0; i < used.count; i++) {
		order[i].key = INT_MAX - fabric->given[order[i].item];
		fabric->given[order[i].item] = 0;
	}
	sort_entries(order, used.count);
	for (int i = 0; i < used.count; i++)
		used.at[i] = order[i].item;
	return used;
}

static bool has_rival(const fabric_t *fabric)
{
	return fabric->kept.found && fabric->reach.level == fabric->level;
}

static bool beats_kept(const fabric_t *fabric, const solution_t *solution,
		       int leaves)
{
	if (!has_rival(fabric))
		return true;
	if (solution->leaves == fabric->kept.leaves &&
	    leaves != fabric->reach.leaves)
		return leaves < fabric->reach.leaves;
	return solution_beats(fabric->supply, solution, &fabric->kept);
}

static void offer(fabric_t *fabric, const solution_t *solution, int leaves)
{
	if (leaves > fabric->max_leaves ||
	    !beats_kept(fabric, solution, leaves))
		return;
	solution_copy(&fabric->kept, solution, fabric->supply);
	fabric->reach = (reach_t) { fabric->level, leaves };
}

static bool run_block_search(fabric_t *fabric, const goal_t *goal)
{
	fabric->search->allowed = fabric->allowed - fabric->spent;
	search_segments(fabric->search, goal);
	fabric->spent += fabric->supply->steps + fabric->supply->leaf_count;
	fabric->supply->steps = 0;
	return fabric->search->best.found;
}

/* Returns false if that leaves out a node that the job requires. */
static bool keep_runs_on(fabric_t *fabric, int state)
{
	supply_t *supply = fabric->supply;
	bool has_required = true;

	for (int i = 0; i < supply->run_count; i++) {
		usable_run_t *run = &supply->runs[i];

		run->usable =
			fabric->usable[i] && leaf_for(fabric, i, state) != NONE;
		has_required &= run->usable || !run->node_run->traits.required;
	}
	fabric->spent += supply->run_count / 4;
	return has_required;
}

/* Offers the tightest blocks on the leaves with at least that state, and
 * returns their leaves; or none. */
static ints_t try_leaves(fabric_t *fabric, int state)
{
	supply_t *supply = fabric->supply;
	goal_t goal = fabric->goal;
	ints_t used = { 0 };
	bool found;

	if (!fabric->ranking.leaves)
		fabric->ranking = ranking_save(supply);
	if (has_rival(fabric))
		goal.max_leaves = fabric->kept.leaves;
	if ((found = keep_runs_on(fabric, state))) {
		rank_leaves(supply);
		found = run_block_search(fabric, &goal);
	}
	for (int i = 0; i < supply->run_count; i++)
		supply->runs[i].usable = fabric->usable[i];
	ranking_restore(supply, &fabric->ranking);
	if (!found)
		return used;
	/* A block's fit goes by all that it has, under any switch. */
	solution_replay(&fabric->search->best, supply);
	solution_capture(&fabric->trial, supply, 0);
	supply_undo(supply, 0);
	used = leaves_in_use(fabric, &fabric->trial, state);
	offer(fabric, &fabric->trial, used.count);
	return used;
}

/* Whether only a better fit could still be found on this level. */
static bool is_tightest(const fabric_t *fabric)
{
	return has_rival(fabric) &&
	       fabric->kept.leaves <= fabric->loose.leaves &&
	       fabric->reach.leaves <=
		       MAX(divide_up(fabric->need, fabric->richest),
			   1 + !!fabric->level);
}

static bool may_go_on(fabric_t *fabric)
{
	int64_t budget = has_rival(fabric)
				 ? MIN(BEST_FIT_BUDGET, fabric->allowed)
				 : fabric->allowed;

	if (fabric->goal.any && fabric->kept.found)
		return false;
	if (is_tightest(fabric))
		return fabric->spent < FABRIC_FIT_BUDGET;
	fabric->search->cut_short |= fabric->spent >= budget;
	return fabric->spent < budget;
}

/* The most leaves with which so many base blocks, or more, would be a gain. */
static int leaves_to_beat(const fabric_t *fabric, int blocks)
{
	return has_rival(fabric) && blocks >= fabric->kept.leaves
		       ? fabric->reach.leaves - 1
		       : fabric->max_leaves;
}

/* Whether the leaves that are in, and so many more, are rich enough. */
static bool may_suffice(fabric_t *fabric, int more)
{
	int64_t lack = fabric->need;

	for (int i = 0; i < fabric->leaves.count; i++) {
		int leaf = fabric->leaves.at[i];

		if (fabric->state[leaf] == LEAF_IN ||
		    (fabric->state[leaf] == LEAF_OPEN && more-- > 0))
			lack -= fabric->worth[leaf];
	}
	fabric->spent += 1 + fabric->leaves.count / 4;
	return lack <= 0;
}

/*
 * What beats a solution lacks one of its leaves. So each branch has the first
 * few of those in, and the next one out.
 */
static void branch(fabric_t *fabric, int state, int in)
{
	ints_t open = try_leaves(fabric, state);
	int blocks = fabric->trial.leaves, count = 0;

	for (int i = 0; i < open.count; i++) {
		if (fabric->state[open.at[i]] == LEAF_OPEN)
			open.at[count++] = open.at[i];
	}
	for (int i = 0; i < count; i++)
		fabric->state[open.at[i]] = LEAF_IN;
	while (count--) {
		int more = leaves_to_beat(fabric, blocks) - in - count;

		fabric->state[open.at[count]] = LEAF_OUT;
		if (more >= 0 && may_go_on(fabric) && may_suffice(fabric, more))
			branch(fabric, more ? LEAF_OPEN : LEAF_IN, in + count);
		fabric->state[open.at[count]] = LEAF_OPEN;
	}
}

static void set_states(fabric_t *fabric, const ints_t *leaves, int state)
{
	for (int i = 0; i < leaves->count; i++)
		fabric->state[leaves->at[i]] = (char) state;
}

static void list_leaves(fabric_t *fabric, const ints_t *leaves)
{
	entry_t *order = xcalloc(leaves->count, sizeof(*order));

	for (int i = 0; i < leaves->count; i++)
		order[i] = (entry_t) { fabric->richest -
					       fabric->worth[leaves->at[i]],
				       leaves->at[i] };
	sort_entries(order, leaves->count);
	fabric->leaves.count = leaves->count;
	for (int i = 0; i < leaves->count; i++)
		fabric->leaves.at[i] = order[i].item;
	xfree(order);
}

static void search_switch(fabric_t *fabric, const unit_t *unit)
{
	ints_t richest = { fabric->leaves.at, fabric->max_leaves };

	list_leaves(fabric, &unit->leaves);
	/* Under --switches, branching may take long to come to these. */
	if (!has_rival(fabric) && richest.count < unit->leaves.count) {
		set_states(fabric, &richest, LEAF_IN);
		if (may_suffice(fabric, 0))
			try_leaves(fabric, LEAF_IN);
	}
	set_states(fabric, &unit->leaves, LEAF_OPEN);
	if (may_suffice(fabric, fabric->max_leaves) && may_go_on(fabric))
		branch(fabric, LEAF_OPEN, 0);
	set_states(fabric, &unit->leaves, LEAF_OUT);
}

/* Tries the switches that are rich enough, the poorest first. */
static void search_level(fabric_t *fabric, const ints_t *switches)
{
	entry_t *order = ARENA_NEW(fabric->arena, entry_t, switches->count);
	int count = 0;

	for (int i = 0; i < switches->count; i++) {
		const ints_t *leaves =
			&fabric->tree->units[switches->at[i]].leaves;
		int64_t worth = 0;

		for (int j = 0; j < leaves->count; j++)
			worth += fabric->worth[leaves->at[j]];
		if (worth >= fabric->need)
			order[count++] = (entry_t) { worth, switches->at[i] };
	}
	sort_entries(order, count);
	for (int i = 0; i < count && may_go_on(fabric); i++)
		search_switch(fabric, &fabric->tree->units[order[i].item]);
}

static bool is_under(const fabric_t *fabric, const solution_t *solution,
		     const unit_t *unit)
{
	for (int i = 0; i < solution->count; i++) {
		if (!ints_overlap(leaves_of(fabric, solution->takings[i].run),
				  &unit->leaves))
			return false;
	}
	return true;
}

/* The tightest blocks anywhere are often under a low switch as they are. */
static void offer_loose(fabric_t *fabric, const ints_t *switches)
{
	for (int i = 0; i < switches->count; i++) {
		const unit_t *unit = &fabric->tree->units[switches->at[i]];

		if (!is_under(fabric, &fabric->loose, unit))
			continue;
		fabric->level = unit->level;
		set_states(fabric, &unit->leaves, LEAF_OPEN);
		offer(fabric, &fabric->loose,
		      leaves_in_use(fabric, &fabric->loose, LEAF_OPEN).count);
		set_states(fabric, &unit->leaves, LEAF_OUT);
		return;
	}
}

/* How many of the switches, which are in order, are below the level. */
static int count_below(const fabric_t *fabric, const ints_t *switches,
		       int level)
{
	int count = 0;

	while (count < switches->count &&
	       fabric->tree->units[switches->at[count]].level < level)
		count++;
	return count;
}

static void search_levels(fabric_t *fabric)
{
	ints_t rest = fabric->tree->scopes;

	if (fabric->goal.max_levels)
		rest.count =
			count_below(fabric, &rest, fabric->goal.max_levels);
	offer_loose(fabric, &rest);
	while (rest.count) {
		ints_t level = rest;

		fabric->level = fabric->tree->units[rest.at[0]].level;
		if (is_tightest(fabric) ||
		    (fabric->kept.found && fabric->reach.level < fabric->level))
			return;
		level.count = count_below(fabric, &rest, fabric->level + 1);
		search_level(fabric, &level);
		rest = (ints_t) { rest.at + level.count,
				  rest.count - level.count };
	}
}

static void open_fabric(fabric_t *fabric)
{
	const supply_t *supply = fabric->supply;
	int units = fabric->tree->unit_count;

	fabric->max_leaves =
		supply->shape->max_leaves ? supply->shape->max_leaves : INT_MAX;
	fabric->need =
		supply->scarcest == NONE
			? fabric->goal.least
			: (int64_t)
				  supply->shape->tres_needed[supply->scarcest];
	fabric->arena = arena_create();
	fabric->usable = ARENA_NEW(fabric->arena, bool, supply->run_count);
	fabric->worth = ARENA_NEW(fabric->arena, int64_t, units);
	fabric->state = ARENA_NEW(fabric->arena, char, units);
	fabric->given = ARENA_NEW(fabric->arena, int, units);
	fabric->leaves.at = ARENA_NEW(fabric->arena, int, units);
	weigh_leaves(fabric);
}

static bool is_one_node(const solution_t *solution)
{
	return solution->count == 1 && solution->takings[0].count == 1;
}

reach_t search_fabric(search_t *search, const goal_t *goal)
{
	supply_t *supply = search->supply;
	fabric_t fabric = { .search = search,
			    .supply = supply,
			    .tree = supply->candidates->fabric,
			    .goal = *goal,
			    .allowed = search->allowed,
			    .reach = { 0, 1 } };

	if (run_block_search(&fabric, goal) && !is_one_node(&search->best)) {
		solution_copy(&fabric.loose, &search->best, supply);
		open_fabric(&fabric);
		search_levels(&fabric);
		solution_copy(&search->best, &fabric.kept, supply);
		/* A node under no switch is a fabric by itself. */
		fabric.goal.most = 1;
		if (!fabric.kept.found && goal->least == 1)
			run_block_search(&fabric, &fabric.goal);
	}
	supply->steps += fabric.spent;
	xfree(fabric.ranking.leaves);
	arena_destroy(fabric.arena);
	return fabric.reach;
}
