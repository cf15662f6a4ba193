/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A window slides over the candidates, so a search is linear in them. */
#include "place/rules/rules.h"

/* Positions start..end-1 of the candidates, which the caps can pay for. */
typedef struct {
	search_t *search;
	int start;
	int end;
	int start_run;
	int end_run;
	int required; /* nodes that it lacks */
	int hits[MOST_DEMANDS]; /* its nodes that hit, or owe, each demand */
	int owes[MOST_DEMANDS];
} stretch_t;

static int end_of_run(const supply_t *supply, int run)
{
	return supply->runs[run].node_run->first +
	       supply->runs[run].node_run->count;
}

static void count_node(stretch_t *stretch, int run, int sign)
{
	supply_t *supply = stretch->search->supply;
	const usable_run_t *own = &supply->runs[run];

	supply_book(supply, run, sign);
	supply->steps++;
	stretch->required -= own->node_run->traits.required ? sign : 0;
	for (uint64_t rest = own->owes; rest; rest &= rest - 1) {
		int demand = __builtin_ctzll(rest);

		stretch->owes[demand] += sign;
		stretch->hits[demand] += own->hits >> demand & 1 ? sign : 0;
	}
}

static bool can_grow(const stretch_t *stretch)
{
	const supply_t *supply = stretch->search->supply;
	const int *indexes = supply->candidates->indexes;
	const usable_run_t *run = &supply->runs[stretch->end_run];

	if (stretch->end_run == supply->run_count || !run->usable ||
	    run->node_run->first > stretch->end ||
	    supply->nodes == stretch->search->goal.most ||
	    search_goal_is_met(stretch->search) ||
	    (supply->nodes &&
	     indexes[stretch->end] != indexes[stretch->end - 1] + 1))
		return false;
	for (int i = 0; i < run->caps.count; i++) {
		if (supply->slots[run->caps.at[i]] < run->costs.at[i])
			return false;
	}
	return true;
}

static void grow(stretch_t *stretch)
{
	while (can_grow(stretch)) {
		count_node(stretch, stretch->end_run, 1);
		stretch->end_run +=
			++stretch->end ==
			end_of_run(stretch->search->supply, stretch->end_run);
	}
}

/* Moves the start to the next node of any run. */
static void advance(stretch_t *stretch)
{
	const supply_t *supply = stretch->search->supply;

	if (stretch->start < stretch->end)
		count_node(stretch, stretch->start_run, -1);
	if (++stretch->start == end_of_run(supply, stretch->start_run) &&
	    ++stretch->start_run < supply->run_count)
		stretch->start =
			supply->runs[stretch->start_run].node_run->first;
	if (stretch->end <= stretch->start) {
		stretch->end = stretch->start;
		stretch->end_run = stretch->start_run;
	}
}

static bool is_legal(const stretch_t *stretch)
{
	const request_t *request = stretch->search->supply->candidates->request;

	for (int i = 0; i < request->count; i++) {
		if (stretch->owes[i] && !stretch->hits[i])
			return false;
	}
	return !stretch->required && search_goal_is_met(stretch->search);
}

/* Puts the stretch on the supply's stack, to make a solution of it. */
static void capture(stretch_t *stretch)
{
	search_t *search = stretch->search;
	supply_t *supply = search->supply;

	search->skip = stretch->start -
		       supply->runs[stretch->start_run].node_run->first;
	for (int run = stretch->start_run;
	     run < supply->run_count && supply->runs[run].taken; run++) {
		int count = supply->runs[run].taken;

		supply_book(supply, run, -count);
		supply_take(supply, run, 0, count);
	}
	solution_capture(&search->best, supply, 0);
	supply_undo(supply, 0);
}

void search_contiguous(search_t *search, const goal_t *goal)
{
	const supply_t *supply = search->supply;
	int first = supply->runs[0].node_run->first;
	stretch_t stretch = { search, first, first };

	search_begin(search, goal);
	/* A stretch stops at the goal, perhaps short of a required node. */
	search->cut_short |= goal->most > goal->least;
	for (int i = 0; i < supply->required.count; i++)
		stretch.required +=
			supply->runs[supply->required.at[i]].node_run->count;
	for (; stretch.start_run < supply->run_count; advance(&stretch)) {
		grow(&stretch);
		if (is_legal(&stretch)) {
			capture(&stretch);
			return;
		}
	}
}

int contiguous_floor(const supply_t *supply)
{
	const ints_t *required = &supply->required;
	const int *indexes = supply->candidates->indexes;

	if (!required->count)
		return 1;
	return indexes[end_of_run(supply, required->at[required->count - 1]) -
		       1] -
	       indexes[supply->runs[required->at[0]].node_run->first] + 1;
}
