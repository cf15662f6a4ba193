/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/rules/rules.h"

/* Of each figure in a home's key. */
#define FIGURE_BITS 20

typedef struct {
	search_t *search;
	supply_t *supply;
	int nodes; /* in all */
	int segment;
	int first; /* leaf */
	int end;
	int home_span;
	bool *usable; /* by run, as it was found */
	ranking_t ranking; /* the same */
} laying_t;

/* Keeps the next segment from the runs that it may not have. */
static void open_leaves(const laying_t *laying, int first, int count,
			bool required_only)
{
	supply_t *supply = laying->supply;

	count = MIN(count, laying->end - first);
	for (int id = first; id < first + count; id++) {
		const leaf_t *leaf = &supply->leaves[id];
		bool is_shut = supply->shape->spread_segments && leaf->taken;

		for (int i = 0; i < leaf->runs.count; i++) {
			usable_run_t *run = &supply->runs[leaf->runs.at[i]];

			run->usable = laying->usable[leaf->runs.at[i]] &&
				      !is_shut &&
				      (!required_only ||
				       run->node_run->traits.required);
		}
	}
	rank_range(supply, first, count);
}

static bool find_segment(const laying_t *laying, int first, int count,
			 bool pays)
{
	int nodes = laying->supply->nodes + laying->segment;
	goal_t next = { nodes, nodes, INT_MAX, .partial = true,
			.unpaid = !pays };

	search_blocks(laying->search, &next, first, count);
	return laying->search->best.found;
}

static bool owes_layers(const supply_t *supply)
{
	return !supply->depth ||
	       supply_unpaid(supply, supply->stack, supply->depth);
}

/* One that pays the job's MODE_1 layers is best, until one has. */
static bool take_segment(const laying_t *laying, int first, int count)
{
	if (!(owes_layers(laying->supply) &&
	      find_segment(laying, first, count, true)) &&
	    !find_segment(laying, first, count, false))
		return false;
	solution_replay(&laying->search->best, laying->supply);
	return true;
}

static int left_in(const usable_run_t *run)
{
	return run->node_run->count - run->taken;
}

/* Pins up to a segment of required nodes on those leaves; returns how many. */
static int pin_required(const laying_t *laying, int first, int count)
{
	search_t *search = laying->search;
	const supply_t *supply = laying->supply;
	int pinned = 0;

	search->pin_count = 0;
	for (int id = first; id < MIN(first + count, laying->end); id++) {
		const ints_t *runs = &supply->leaves[id].runs;

		for (int i = 0; i < runs->count; i++) {
			const usable_run_t *run = &supply->runs[runs->at[i]];
			int nodes = MIN(left_in(run), laying->segment - pinned);

			if (!run->node_run->traits.required || !nodes)
				continue;
			search->pins[search->pin_count++] =
				(taking_t) { runs->at[i], id, nodes };
			pinned += nodes;
		}
	}
	return pinned;
}

/* With the required nodes of the whole home, or of ever fewer of its leaves. */
static bool take_required_segment(const laying_t *laying, int leaf)
{
	int span = laying->home_span, home = leaf / span * span;
	bool found = false;

	if (pin_required(laying, home, span) == laying->segment) {
		laying->search->pin_count = 0;
		open_leaves(laying, home, span, true);
		found = take_segment(laying, home, span);
	}
	if (!found) {
		open_leaves(laying, home, span, false);
		pin_required(laying, home, span);
		found = take_segment(laying, home, span);
	}
	for (int count = span / 2; count && !found; count /= 2) {
		pin_required(laying, leaf, MIN(count, home + span - leaf));
		found = take_segment(laying, home, span);
	}
	laying->search->pin_count = 0;
	return found;
}

static bool take_required(const laying_t *laying)
{
	const supply_t *supply = laying->supply;

	for (int i = 0; i < supply->required.count; i++) {
		const usable_run_t *run = &supply->runs[supply->required.at[i]];
		int leaf = run->leaves->at[0];

		while (left_in(run)) {
			if (leaf < laying->first || leaf >= laying->end ||
			    supply->nodes >= laying->nodes ||
			    !take_required_segment(laying, leaf))
				return false;
		}
	}
	return true;
}

static bool pay_layers(const laying_t *laying)
{
	int count = laying->end - laying->first;

	if (laying->supply->nodes >= laying->nodes ||
	    !owes_layers(laying->supply))
		return true;
	open_leaves(laying, laying->first, count, false);
	return take_segment(laying, laying->first, count);
}

static int64_t append_figure(int64_t key, int64_t figure)
{
	return key << FIGURE_BITS | MIN(figure, (1 << FIGURE_BITS) - 1);
}

/*
 * Finds the home's next segment. The key is largest for the fewest leaves, then
 * the least supply on them, then the best rank at the outset.
 */
static bool rate_home(const laying_t *laying, entry_t *home)
{
	const supply_t *supply = laying->supply;
	const solution_t *best = &laying->search->best;
	int64_t sum = 0, key;
	int largest;

	open_leaves(laying, home->item, laying->home_span, false);
	if (!find_segment(laying, home->item, laying->home_span, false))
		return false;
	for (int i = 0; i < best->leaves; i++)
		sum += supply->leaves[supply->ranked.at[best->ranks[i]]].supply;
	largest = supply->ranked.at[best->ranks[0]];
	key = append_figure(append_figure(0, best->leaves), sum);
	home->key = -append_figure(
		key, MAX(laying->ranking.leaves[largest].rank, 0));
	return true;
}

/* A segment changes other homes only by the caps, so their keys can wait. */
static bool take_the_rest(const laying_t *laying)
{
	entry_t *heap;
	int count = 0;

	if (laying->supply->nodes >= laying->nodes)
		return true;
	heap = xcalloc(
		divide_up(laying->end - laying->first, laying->home_span),
		sizeof(*heap));
	for (int leaf = laying->first; leaf < laying->end;
	     leaf += laying->home_span) {
		heap[count].item = leaf;
		count += rate_home(laying, &heap[count]);
	}
	heap_build(heap, count);
	while (count && laying->supply->nodes < laying->nodes) {
		if (!rate_home(laying, heap))
			heap[0] = heap[--count];
		else if (heap_top_holds(heap, count))
			solution_replay(&laying->search->best, laying->supply);
		heap_sift_down(heap, count, 0);
	}
	xfree(heap);
	return laying->supply->nodes >= laying->nodes;
}

static void put_back(laying_t *laying)
{
	supply_t *supply = laying->supply;

	supply_undo(supply, 0);
	for (int i = 0; i < supply->run_count; i++)
		supply->runs[i].usable = laying->usable[i];
	ranking_restore(supply, &laying->ranking);
	xfree(laying->ranking.leaves);
	xfree(laying->usable);
}

void place_large_segments(search_t *search, const goal_t *goal, int first,
			  int count, solution_t *result)
{
	supply_t *supply = search->supply;
	int segment = supply->shape->segment;
	laying_t laying = {
		.search = search,
		.supply = supply,
		.nodes = goal->least,
		.segment = segment,
		.first = first,
		.end = MIN(first + count, supply->leaf_count),
		.home_span = block_span(supply->topology,
					block_level(supply->topology, segment)),
		.usable = xcalloc(supply->run_count, sizeof(bool)),
		.ranking = ranking_save(supply),
	};
	solution_t whole = { 0 };

	for (int i = 0; i < supply->run_count; i++)
		laying.usable[i] = supply->runs[i].usable;
	supply->steps += (supply->run_count + supply->leaf_count) / 4;
	if (take_required(&laying) && pay_layers(&laying) &&
	    take_the_rest(&laying) && supply_meets_needs(supply) &&
	    !owes_layers(supply))
		solution_capture(&whole, supply, 0);
	put_back(&laying);
	/* Its ranks must be those of the whole supply. */
	if (whole.found) {
		solution_replay(&whole, supply);
		solution_capture(&whole, supply, 0);
		supply_undo(supply, 0);
	}
	if (whole.leaves <= goal->max_leaves &&
	    solution_beats(supply, &whole, result))
		solution_copy(result, &whole, supply);
}
