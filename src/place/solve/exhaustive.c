/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/solve/solve.h"

typedef struct {
	int run;
	int leaf;
	int64_t nodes_from; /* in this slot and all later ones */
	int64_t worth_from;
} slot_t;

typedef struct {
	search_t *search;
	slot_t slots[MOST_RUNS_ENUMERATED + 1];
	int count;
	int segment;
	int home_span;
	int leaves;
} enumeration_t;

/* The part of one segment, or of the whole job, that is still to be taken. */
typedef struct {
	int first; /* the slot that it started in, or NONE */
	int last_leaf;
	int groups;
	int left;
} part_t;

static bool list_slots(enumeration_t *walk)
{
	const search_t *search = walk->search;
	const supply_t *supply = search->supply;
	ints_t leaves = { search->open.at, search->scope.count };

	memcpy(leaves.at, search->scope.at, leaves.count * sizeof(int));
	ints_sort(&leaves);
	for (int i = 0; i < leaves.count; i++) {
		const ints_t *runs = &supply->leaves[leaves.at[i]].runs;

		for (int j = 0; j < runs->count; j++) {
			if (!supply->runs[runs->at[j]].usable)
				continue;
			if (walk->count == MOST_RUNS_ENUMERATED)
				return false;
			walk->slots[walk->count++] =
				(slot_t) { .run = runs->at[j],
					   .leaf = leaves.at[i] };
		}
	}
	for (int i = walk->count - 1; i >= 0; i--) {
		slot_t *slot = &walk->slots[i];
		const usable_run_t *run = &supply->runs[slot->run];

		slot->nodes_from = slot[1].nodes_from + run->node_run->count;
		slot->worth_from =
			slot[1].worth_from + run->node_run->count * run->worth;
	}
	return true;
}

static bool try_finish(search_t *search)
{
	supply_t *supply = search->supply;

	if (supply->nodes < search->goal.least || !supply_meets_needs(supply))
		return false;
	supply->steps += supply->depth / 8;
	if (supply_unpaid(supply, supply->stack, supply->depth))
		return false;
	for (int i = 0; i < supply->required.count; i++) {
		const usable_run_t *run = &supply->runs[supply->required.at[i]];

		if (run->taken < run->node_run->count)
			return false;
	}
	solution_capture(&search->trial, supply, 0);
	if (solution_beats(supply, &search->trial, &search->best))
		solution_copy(&search->best, &search->trial, supply);
	return true;
}

static bool may_go_on(search_t *search)
{
	if (search->best.found && search->goal.any)
		return false;
	return search_within(search,
			     search->best.found ? TIE_BUDGET : TIGHTEN_BUDGET);
}

/* Whether no slot from this one on can complete the part. */
static bool hopeless(const enumeration_t *walk, const part_t *part,
		     const slot_t *slot)
{
	const search_t *search = walk->search;
	const supply_t *supply = search->supply;
	int span = search->groups.span, tres = supply->scarcest;

	if (slot->nodes_from <
	    (walk->segment ? part->left : search->goal.least - supply->nodes))
		return true;
	if (tres != NONE && supply->got[tres] + slot->worth_from <
				    supply->shape->tres_needed[tres])
		return true;
	if (part->first == NONE)
		return false;
	if (walk->segment &&
	    slot->leaf / walk->home_span != part->last_leaf / walk->home_span)
		return true;
	return span && part->groups == search->groups.most &&
	       slot->leaf / span != part->last_leaf / span;
}

static bool may_open(const enumeration_t *walk, const part_t *part, int leaf)
{
	const search_t *search = walk->search;

	if (search->supply->leaves[leaf].taken)
		return leaf == part->last_leaf || !walk->segment ||
		       !search->supply->shape->spread_segments;
	return walk->leaves < (search->best.found ? search->best.leaves
						  : search->goal.max_leaves);
}

static void extend(enumeration_t *walk, int from, part_t part);

static void after_taking(enumeration_t *walk, int at, part_t part, int count)
{
	search_t *search = walk->search;
	int span = search->groups.span, leaf = walk->slots[at].leaf;

	if (part.first == NONE ||
	    (span && leaf / span != part.last_leaf / span))
		part.groups++;
	if (part.first == NONE)
		part.first = at;
	part.last_leaf = leaf;
	part.left -= count;
	if (try_finish(search) || search->supply->nodes == search->goal.most)
		return;
	if (part.left)
		extend(walk, at + 1, part);
	else
		extend(walk, part.first,
		       (part_t) { NONE, NONE, 0, walk->segment });
}

static void extend(enumeration_t *walk, int from, part_t part)
{
	supply_t *supply = walk->search->supply;
	int depth = supply->depth;

	for (int at = from;
	     at < walk->count && !hopeless(walk, &part, &walk->slots[at]) &&
	     may_go_on(walk->search);
	     at++) {
		const slot_t *slot = &walk->slots[at];
		bool opens = !supply->leaves[slot->leaf].taken;

		supply->steps++;
		for (int count = part.left;
		     count > 0 && may_open(walk, &part, slot->leaf) &&
		     may_go_on(walk->search);
		     count--) {
			count = supply_take(supply, slot->run, slot->leaf,
					    count);
			if (!count)
				break;
			supply->steps++;
			walk->leaves += opens;
			after_taking(walk, at, part, count);
			walk->leaves -= opens;
			supply_undo(supply, depth);
		}
	}
}

void exhaustive_search(search_t *search, int segment, int home_span)
{
	enumeration_t *walk;

	if (!may_go_on(search))
		return;
	walk = xmalloc(sizeof(*walk));
	search->supply->steps += MOST_RUNS_ENUMERATED;
	walk->search = search;
	walk->segment = segment;
	walk->home_span = home_span;
	if (search->goal.least <= MOST_NODES_ENUMERATED && list_slots(walk))
		extend(walk, 0,
		       (part_t) { NONE, NONE, 0,
				  segment ? segment : search->goal.most });
	else
		search->cut_short = true;
	xfree(walk);
}
