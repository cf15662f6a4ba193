/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ledger/ledger.h"

typedef struct {
	arena_t *arena;
	const viewpoint_t *view;
	time_t last;
	time_t *times;
	int count;
} listing_t;

/* What changes a layer's use besides the ends of held claims, in order. */
typedef struct {
	entry_t *times;
	int64_t *changes; /* by item of the times */
	int count;
} profile_t;

static bool competes(const model_t *model, const claim_t *claim,
		     const request_t *request)
{
	for (int i = 0; i < claim->charge.count; i++) {
		if (request_find(
			    request,
			    model->layers[claim->charge.at[i].layer].resource))
			return true;
	}
	return false;
}

static bool ends_in_range(const listing_t *listing, const claim_t *claim)
{
	time_t end = claim_end(listing->view, claim);

	return end > listing->view->start && end <= listing->last &&
	       claim_binds(listing->view, claim);
}

static void list_end(listing_t *listing, const claim_t *claim)
{
	*ARENA_PUSH(listing->arena, listing->times, listing->count) =
		claim_end(listing->view, claim);
}

static void list_release(void *listing, const release_t *release)
{
	if (ends_in_range(listing, release->owner))
		list_end(listing, release->owner);
}

/* Whoever pays a MODE_3 layer pays those around it too. */
static void list_releases(listing_t *listing, const ledger_t *ledger,
			  const resource_t *resource)
{
	const viewpoint_t *view = listing->view;

	for (int layer = resource->first;
	     layer < resource->first + resource->count; layer++) {
		if (resource->mode != MODE_3 ||
		    ledger_model(ledger)->layers[layer].parent == NONE)
			releases_visit(ledger_releases(ledger, layer),
				       view->start > view->now ? view->start
							       : 0,
				       listing->last, list_release, listing);
	}
}

int starts_list(arena_t *arena, const ledger_t *ledger, const viewpoint_t *view,
		time_t last, const request_t *request, bool every_plan,
		time_t **times)
{
	const model_t *model = ledger_model(ledger);
	listing_t listing = { arena, view, MIN(last, FOREVER - 1) };

	*ARENA_PUSH(arena, listing.times, listing.count) = view->start;
	for (int i = 0; i < request->count; i++)
		list_releases(&listing, ledger,
			      &model->resources[request->at[i].resource]);
	for (int kind = CLAIM_PLANNED; kind < CLAIM_KINDS; kind++) {
		FOR_CLAIMS (claim, ledger, kind) {
			if (ends_in_range(&listing, claim) &&
			    ((every_plan && kind == CLAIM_PLANNED) ||
			     competes(model, claim, request)))
				list_end(&listing, claim);
		}
	}
	*times = listing.times;
	return sort_distinct(*times, listing.count);
}

static int64_t amount_in(const claim_t *claim, int layer)
{
	/* A charge has each layer once, and the widest last. */
	for (int i = claim->charge.count - 1; i >= 0; i--) {
		if (claim->charge.at[i].layer == layer)
			return claim->charge.at[i].amount;
	}
	return 0;
}

static void add_change(profile_t *profile, time_t time, int64_t change)
{
	profile->times[profile->count] = (entry_t) { time, profile->count };
	profile->changes[profile->count++] = change;
}

static void add_claim(profile_t *profile, const viewpoint_t *view,
		      const claim_t *claim, int64_t amount)
{
	time_t start = MAX(claim_start(view, claim), view->start),
	       end = claim_end(view, claim);

	if (end <= start || !amount)
		return;
	add_change(profile, start, amount);
	add_change(profile, end, -amount);
}

/*
 * Reservations, unlike limits, overlap with their jobs; leaving them out only
 * bars less.
 */
static profile_t profile_of(const ledger_t *ledger, const viewpoint_t *view,
			    int layer)
{
	int freed = view->freed ? view->freed->count : 0;
	int most = 2 * (ledger_count(ledger, CLAIM_PLANNED) +
			ledger_count(ledger, CLAIM_RESERVED) + freed + 1);
	profile_t profile = { xmalloc_nz(most * sizeof(entry_t)),
			      xmalloc_nz(most * sizeof(int64_t)), 0 };

	add_change(&profile, view->start, 0);
	FOR_CLAIMS (claim, ledger, CLAIM_PLANNED) {
		if (claim_binds(view, claim))
			add_claim(&profile, view, claim,
				  amount_in(claim, layer));
	}
	FOR_CLAIMS (claim, ledger, CLAIM_RESERVED) {
		if (claim->is_limit)
			add_claim(&profile, view, claim,
				  amount_in(claim, layer));
	}
	for (int i = 0; i < freed; i++) {
		const claim_t *claim =
			ledger_find(ledger, CLAIM_HELD, view->freed->at[i]);

		if (claim)
			add_claim(&profile, view, claim,
				  -amount_in(claim, layer));
	}
	add_change(&profile, FOREVER, 0);
	sort_entries(profile.times, profile.count - 1);
	return profile;
}

/* When the held claims first take no more than most. */
static time_t held_down_to(const ledger_t *ledger, const viewpoint_t *view,
			   int layer, int64_t most)
{
	if (most < 0)
		return FOREVER;
	if (ledger_used(ledger)[layer] <= most)
		return 0;
	return MAX(releases_down_to(ledger_releases(ledger, layer), most),
		   view->now + 1);
}

full_spans_t starts_full_spans(arena_t *arena, const ledger_t *ledger,
			       const viewpoint_t *view, debit_t need)
{
	int64_t spare =
		ledger_model(ledger)->layers[need.layer].capacity - need.amount;
	profile_t profile = profile_of(ledger, view, need.layer);
	full_spans_t spans = { .length = view->end - view->start };

	for (int i = 0; i + 1 < profile.count; i++) {
		time_t from = profile.times[i].key,
		       to = profile.times[i + 1].key;

		spare -= profile.changes[profile.times[i].item];
		if (from < to)
			to = MIN(to,
				 held_down_to(ledger, view, need.layer, spare));
		if (from >= to)
			continue;
		if (spans.count && spans.at[spans.count - 1].end == from)
			spans.at[spans.count - 1].end = to;
		else
			*ARENA_PUSH(arena, spans.at, spans.count) =
				(struct full_span) { from, to };
	}
	xfree(profile.times);
	xfree(profile.changes);
	return spans;
}

time_t starts_first_clear(const full_spans_t *spans, time_t start)
{
	for (int i = 0;
	     i < spans->count && spans->at[i].start < start + spans->length;
	     i++)
		start = MAX(start, spans->at[i].end);
	return start;
}
