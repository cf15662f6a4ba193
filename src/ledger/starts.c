/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ledger/starts.h"

#include "util/sort.h"

/* A layer's use over time, as the changes to it in order. */
typedef struct {
	entry_t *times;
	int64_t *changes; /* by item of the times */
	int count;
} profile_t;

static int count_claims(const ledger_t *ledger)
{
	int count = 0;

	for (int kind = 0; kind < CLAIM_KINDS; kind++)
		count += ledger_count(ledger, kind);
	return count;
}

static bool competes(const model_t *model, const claim_t *claim,
		     const request_t *request)
{
	for (int i = 0; i < claim->charge.count; i++) {
		int resource =
			model->layers[claim->charge.at[i].layer].resource;

		for (int j = 0; j < request->count; j++) {
			if (request->at[j].resource == resource)
				return true;
		}
	}
	return false;
}

int starts_list(const ledger_t *ledger, const viewpoint_t *view,
		const request_t *request, bool every_plan, time_t **times)
{
	const model_t *model = ledger_model(ledger);
	int count = 0;

	*times = xmalloc_nz((count_claims(ledger) + 1) * sizeof(time_t));
	(*times)[count++] = view->start;
	for (int kind = 0; kind < CLAIM_KINDS; kind++) {
		for (int i = ledger_count(ledger, kind) - 1; i >= 0; i--) {
			const claim_t *claim = ledger_at(ledger, kind, i);
			time_t end = claim_end(view, claim);

			if (end > view->start && end < FOREVER &&
			    claim_binds(view, claim) &&
			    ((every_plan && kind == CLAIM_PLANNED) ||
			     competes(model, claim, request)))
				(*times)[count++] = end;
		}
	}
	return sort_distinct_times(*times, count);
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

/* Reservations overlap with their jobs; leaving them out only bars less. */
static profile_t profile_of(const ledger_t *ledger, const viewpoint_t *view,
			    int layer)
{
	int most = 2 * count_claims(ledger) + 1;
	profile_t profile = { xmalloc_nz(most * sizeof(entry_t)),
			      xmalloc_nz(most * sizeof(int64_t)), 0 };

	for (int kind = CLAIM_HELD; kind <= CLAIM_PLANNED; kind++) {
		for (int i = ledger_count(ledger, kind) - 1; i >= 0; i--) {
			const claim_t *claim = ledger_at(ledger, kind, i);
			time_t start =
				MAX(claim_start(view, claim), view->start);
			time_t end = claim_end(view, claim);
			int64_t amount;

			if (end <= start || !claim_binds(view, claim) ||
			    !(amount = amount_in(claim, layer)))
				continue;
			add_change(&profile, start, amount);
			add_change(&profile, end, -amount);
		}
	}
	sort_entries(profile.times, profile.count);
	return profile;
}

void starts_bar(const ledger_t *ledger, const viewpoint_t *view, debit_t need,
		const time_t *times, int count, bool *barred)
{
	int64_t room = ledger_model(ledger)->layers[need.layer].capacity;
	profile_t profile = profile_of(ledger, view, need.layer);
	time_t length = view->end - view->start;

	for (int i = 0, at = 0; i + 1 < profile.count; i++) {
		time_t from = profile.times[i].key;
		time_t to = profile.times[i + 1].key;

		room -= profile.changes[profile.times[i].item];
		if (from == to || room >= need.amount)
			continue;
		for (; at < count && times[at] < to; at++)
			barred[at] |= times[at] + length > from;
	}
	xfree(profile.times);
	xfree(profile.changes);
}
