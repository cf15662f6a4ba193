/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Takes nodes from given bins, the preferred cells first. */
#include "place/search.h"

bool goal_met(const search_t *search)
{
	const supply_t *supply = search->supply;

	return supply->nodes >= search->goal.least &&
	       (supply->scarcest == NONE || supply_meets_needs(supply));
}

int nodes_wanted(const search_t *search, int cell)
{
	const supply_t *supply = search->supply;
	const uint32_t *tres_avail = supply->cells[cell].lot->traits.tres_avail;
	int64_t wanted = search->goal.least - supply->nodes;

	for (int good = 0; supply->scarcest != NONE && good < PLACE_TRES;
	     good++) {
		int64_t lack = (int64_t) (supply->shape->tres_needed[good] -
					  supply->got[good]);

		if (lack > 0 && tres_avail[good])
			wanted = MAX(wanted, divide_up(lack, tres_avail[good]));
	}
	return (int) MIN(wanted, search->goal.most - supply->nodes);
}

bool take_pins(search_t *search)
{
	supply_t *supply = search->supply;

	for (int i = 0; i < search->pin_count; i++) {
		const taking_t *pin = &search->pins[i];

		if (supply_take(supply, pin->cell, pin->bin, pin->count) <
		    pin->count)
			return false;
	}
	return supply->nodes <= search->goal.most;
}

static int by_value(const void *a, const void *b)
{
	return ORDER(*(const int64_t *) a, *(const int64_t *) b);
}

/* Lists the bins' cells, each with its bin in the low half, in cell order. */
static int gather(search_t *search, const int *bins, int count)
{
	int pairs = 0;

	for (int i = 0; i < count; i++) {
		const ints_t *cells = &search->supply->bins[bins[i]].cells;

		for (int j = 0; j < cells->count; j++)
			search->pairs[pairs++] =
				(int64_t) cells->at[j] << 32 | bins[i];
	}
	if (count > 1)
		qsort(search->pairs, pairs, sizeof(int64_t), by_value);
	search->supply->steps += pairs;
	return pairs;
}

typedef struct {
	search_t *search;
	int bins;
	int groups;
} tally_t;

/* Bins are marked in sums: a bin's own count includes earlier segments. */
static void count_bin(tally_t *tally, int bin)
{
	search_t *search = tally->search;
	int span = search->groups.span;

	if (search->sums[bin])
		return;
	search->sums[bin] = 1;
	tally->bins++;
	if (span && !search->group_use[bin / span]++)
		tally->groups++;
}

static bool may_use(const tally_t *tally, int bin, int max_bins)
{
	const search_t *search = tally->search;
	int span = search->groups.span;

	return search->sums[bin] || (tally->bins < max_bins &&
				     (!span || search->group_use[bin / span] ||
				      tally->groups < search->groups.most));
}

bool fill(search_t *search, const int *bins, int count, int max_bins)
{
	int pairs = gather(search, bins, count), span = search->groups.span;
	tally_t tally = { .search = search };

	if (!take_pins(search))
		return false;
	for (int i = 0; i < count; i++) {
		search->sums[bins[i]] = 0;
		if (span)
			search->group_use[bins[i] / span] = 0;
	}
	for (int i = 0; i < search->pin_count; i++)
		count_bin(&tally, search->pins[i].bin);
	for (int i = 0; i < pairs && !goal_met(search); i++) {
		int cell = (int) (search->pairs[i] >> 32);
		int bin = (int) (search->pairs[i] & INT_MAX);

		if (may_use(&tally, bin, max_bins) &&
		    supply_take(search->supply, cell, bin,
				nodes_wanted(search, cell)))
			count_bin(&tally, bin);
	}
	return goal_met(search) && tally.bins <= max_bins &&
	       (!span || tally.groups <= search->groups.most);
}
