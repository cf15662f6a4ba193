/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ledger/ledger.h"

/* Above the id of any of Slurm's reservations. */
#define FIRST_ID 0x40000000

/* To see the limit, to reach the nodes, and for an epilog. */
#define SHED_SECONDS 15

const char *const limit_repeat_names[REPEATS] = { "no", "daily", "weekday",
						  "weekend", "weekly" };

/* A window belongs to the day on which it begins. */
static bool has_window(const limit_t *limit, time_t first, time_t local)
{
	bool is_weekday = (local + WEEK - FIRST_MONDAY) % WEEK < 5 * DAY;

	return limit->repeat == REPEAT_DAILY ||
	       (limit->repeat == REPEAT_WEEKLY
			? (local - first) % WEEK == 0
			: is_weekday == (limit->repeat == REPEAT_WEEKDAY));
}

/* Where the clocks change, a window is as wide as its times can be read. */
bool limit_next_window(const limit_t *limit, time_t after, limit_t *window)
{
	time_t first, local;

	*window = *limit;
	if (!limit->repeat || limit->end <= after)
		return limit->end > after;
	first = clock_local(limit->first);
	local = first +
		MAX((clock_local(after) - limit->length - first) / DAY - 1, 0) *
			DAY;
	while (!has_window(limit, first, local) ||
	       clock_moment(local + limit->length, true) <= after)
		local += DAY;
	window->start = clock_moment(local, false);
	window->end =
		MIN(clock_moment(local + limit->length, true), limit->end);
	if (limit->shed)
		window->shed =
			window->start <= limit->shed_for ? SHED_DONE : SHED_DUE;
	return window->start < window->end;
}

int64_t limit_count_of_share(const model_t *model, const limit_t *limit)
{
	int64_t count = model->layers[limit->layer].count;

	return count == UNLIMITED ? limit->count : count * limit->share / 100;
}

time_t limit_shed_time(const limit_t *limit, int kill_wait)
{
	return limit->start - kill_wait - SHED_SECONDS;
}

int64_t limit_capacity(const model_t *model, const limit_t *limit)
{
	const layer_t *layer = &model->layers[limit->layer];

	return MIN(MAX(limit->count - layer->base - layer->idle, 0),
		   layer->capacity);
}

static void claim_span(ledger_t *ledger, uint32_t id, debit_t cut, time_t start,
		       time_t end)
{
	claim_t draft = {
		CLAIM_RESERVED, id,
		.start = start, .end = end < LIMIT_ENDLESS ? end : FOREVER,
		.resv_id = id,	.is_limit = true
	};

	charge_add(&draft.charge, cut.layer, cut.amount);
	ledger_put(ledger, &draft);
}

/* Claims add up, so a layer's limits are cut into spans that do not overlap. */
static void claim_layer(ledger_t *ledger, const limit_t *limits,
			const entry_t *own, int count, uint32_t *id)
{
	const model_t *model = ledger_model(ledger);
	time_t *times = xcalloc(2 * (size_t) count, sizeof(*times));
	int64_t whole = model->layers[own->key].capacity;
	int edges = 0;

	for (int i = 0; i < count; i++) {
		times[edges++] = MAX(limits[own[i].item].start, 0);
		times[edges++] = MAX(limits[own[i].item].end, 0);
	}
	edges = sort_distinct(times, edges);
	for (int at = 0; at + 1 < edges; at++) {
		int64_t left = whole;

		for (int i = 0; i < count; i++) {
			if (limit_is_in_force(&limits[own[i].item], times[at]))
				left = MIN(left, limit_capacity(
							 model,
							 &limits[own[i].item]));
		}
		if (left < whole)
			claim_span(ledger, (*id)++,
				   (debit_t) { (int) own->key, whole - left },
				   times[at], times[at + 1]);
	}
	xfree(times);
}

void limits_claim(ledger_t *ledger, const limit_t *limits, int count)
{
	entry_t *by_layer = xcalloc(count + 1, sizeof(*by_layer));
	uint32_t id = FIRST_ID;
	int known = 0;

	for (int i = 0; i < count; i++) {
		if (limits[i].layer != NONE)
			by_layer[known++] = (entry_t) { limits[i].layer, i };
	}
	sort_entries(by_layer, known);
	for (int first = 0, end = 0; first < known; first = end) {
		while (end < known && by_layer[end].key == by_layer[first].key)
			end++;
		claim_layer(ledger, limits, by_layer + first, end - first, &id);
	}
	xfree(by_layer);
}
