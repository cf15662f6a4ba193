/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The fewest bins in a scope, and then the smallest. */
#include "place/search.h"

static void force(search_t *search, int bin)
{
	if (search->is_forced[bin])
		return;
	search->is_forced[bin] = true;
	search->forced.at[search->forced.count++] = bin;
}

static void release(search_t *search, int keep)
{
	while (search->forced.count > keep)
		search->is_forced[search->forced.at[--search->forced.count]] =
			false;
}

static void open_scope(search_t *search)
{
	for (int i = 0; i < search->pin_count; i++)
		force(search, search->pins[i].bin);
	search->open.count = 0;
	for (int i = 0; i < search->scope.count; i++) {
		int bin = search->scope.at[i];

		if (search->is_forced[bin])
			continue;
		search->position[bin] = search->open.count;
		search->open.at[search->open.count++] = bin;
	}
	search->supply->steps += search->scope.count / 4;
}

static int64_t worth_needed(const search_t *search)
{
	int64_t need = search_need(search);

	for (int i = 0; i < search->forced.count; i++)
		need -= bin_yield(search, search->forced.at[i]);
	return need;
}

static void set_floor(search_t *search)
{
	ints_t ranks = { search->floor.ranks, search->forced.count };

	for (int i = 0; i < ranks.count; i++)
		ranks.at[i] = -search->supply->bins[search->forced.at[i]].rank;
	ints_sort(&ranks);
	for (int i = 0; i < ranks.count; i++)
		ranks.at[i] = -ranks.at[i];
	search->floor.bins = ranks.count;
	search->floor.found = true;
}

/*
 * Forces the bins that would be tightest if each gave its whole yield. Nothing
 * can be tighter, so if they do supply the job the search is over.
 */
static bool force_ideal(search_t *search)
{
	int64_t need = worth_needed(search), *below = search->sums;
	int limit = search->open.count, left = 0;

	below[0] = 0;
	for (int i = 0; i < limit; i++)
		below[i + 1] = below[i] + bin_yield(search, search->open.at[i]);
	if (below[limit] < need)
		return false;
	while (below[limit] - below[limit - left] < need)
		left++;
	for (; left; left--) {
		int low = left;

		while (low < limit) {
			int middle = (low + limit) / 2;

			if (below[middle] - below[middle - left] >= need)
				limit = middle;
			else
				low = middle + 1;
		}
		force(search, search->open.at[--limit]);
		need -= below[limit + 1] - below[limit];
	}
	set_floor(search);
	return true;
}

static void minimise_bins(search_t *search)
{
	int too_few = search->floor.bins - 1;

	while (too_few + 1 < search->local.bins) {
		int bins = (too_few + search->local.bins) / 2;

		if (!cover(search, search->open.count, bins))
			too_few = bins;
	}
}

/* The lowest position that the largest open bin can have; NONE if unneeded. */
static int lowest_top(search_t *search, int bins)
{
	int top = search->top, too_low = NONE, stride = 1;

	while (too_low + 1 < top && search_within(search, TIGHTEN_BUDGET)) {
		int probe = MAX(top - stride, too_low + 1);

		if (cover(search, probe + 1, bins)) {
			top = search->top;
			stride = MIN(2 * stride, MAX(1, (top - too_low) / 2));
		} else {
			too_low = probe;
			stride = MAX(1, (top - too_low) / 2);
		}
	}
	return top;
}

static int64_t supply_at(const search_t *search, int position)
{
	return search->supply->bins[search->open.at[position]].supply;
}

/* Settles the bins from the largest down, after a cover that succeeded. */
static void descend(search_t *search, int limit, int bins)
{
	int top = lowest_top(search, bins), kept = search->forced.count;

	/* Bins of one size can differ in the caps that they share. */
	for (int at = top; at != NONE && at < limit &&
			   supply_at(search, at) == supply_at(search, top);
	     at++) {
		if (at > top &&
		    (!solution_compare(search->supply, &search->local,
				       &search->floor) ||
		     !search_within(search, TIE_BUDGET)))
			break;
		force(search, search->open.at[at]);
		if (search_within(search, TIGHTEN_BUDGET) &&
		    cover(search, at, bins))
			descend(search, at, bins);
		release(search, kept);
	}
}

static void search_bins(search_t *search)
{
	int pinned = search->forced.count;
	int bins =
		search->best.found ? search->best.bins : search->goal.max_bins;

	if (!force_ideal(search) || search->floor.bins > bins ||
	    !solution_beats(search->supply, &search->floor, &search->best) ||
	    cover(search, 0, bins))
		return;
	release(search, pinned);
	if (!cover(search, search->open.count, bins) || search->goal.any)
		return;
	minimise_bins(search);
	if (cover(search, search->open.count, search->local.bins))
		descend(search, search->open.count, search->local.bins);
}

/* The search took whole bins in turn; within them, some nodes are preferred. */
static void refill(search_t *search)
{
	supply_t *supply = search->supply;
	solution_t *local = &search->local;
	int *bins = search->open.at;

	for (int i = 0; i < local->bins; i++)
		bins[i] = supply->ranked.at[local->ranks[i]];
	if (fill(search, bins, local->bins, local->bins) &&
	    (search->goal.partial || supply_meets_needs(supply)))
		solution_capture(local, supply, search->base);
	supply_undo(supply, search->base);
}

void tighten(search_t *search)
{
	search->local.found = search->floor.found = false;
	open_scope(search);
	search_bins(search);
	release(search, 0);
	if (search->local.found && search->local.bins > 1 &&
	    !search->goal.segment)
		refill(search);
}
