/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Use rises only when a claim starts, so the span's start and the starts inside
 * it are the only moments to measure. The ledger has the held claims' sum at
 * any time; the sweep adds plans and reservations, and takes out exceptions.
 */
#include "ledger/ledger.h"

typedef struct event {
	const claim_t *claim;
	bool is_exception; /* it undoes a held claim */
	struct event *next;
} event_t;

/* A reservation counts as the larger of itself and its jobs' use. */
typedef struct {
	uint32_t id;
	int64_t *reserved;
	int64_t *drawn;
} resv_use_t;

typedef struct {
	const ledger_t *ledger;
	const viewpoint_t *view;
	arena_t *arena;
	time_t *moments;
	int moment_count;
	const claim_t **claims; /* the plans and reservations in view */
	int claim_count;
	event_t **starts; /* by moment */
	event_t **ends;
	resv_use_t *resvs;
	int resv_count;
	int64_t *use; /* besides the held claims' */
	int64_t *peak;
} sweep_t;

static void add_reservation(sweep_t *sweep, uint32_t id)
{
	int layers = ledger_model(sweep->ledger)->layer_count;

	*ARENA_PUSH(sweep->arena, sweep->resvs, sweep->resv_count) =
		(resv_use_t) {
			id,
			ARENA_NEW(sweep->arena, int64_t, layers),
			ARENA_NEW(sweep->arena, int64_t, layers),
		};
}

/* Returns whether any plan or reservation falls in the span. */
static bool find_moments(sweep_t *sweep)
{
	const viewpoint_t *view = sweep->view;
	int count = 0;

	*ARENA_PUSH(sweep->arena, sweep->moments, count) = view->start;
	for (int kind = CLAIM_PLANNED; kind < CLAIM_KINDS; kind++) {
		FOR_CLAIMS (claim, sweep->ledger, kind) {
			if (!claim_is_in_view(view, claim))
				continue;
			*ARENA_PUSH(sweep->arena, sweep->moments, count) =
				MAX(claim_start(view, claim), view->start);
			*ARENA_PUSH(sweep->arena, sweep->claims,
				    sweep->claim_count) = claim;
		}
	}
	sweep->moment_count = sort_distinct(sweep->moments, count);
	return count > 1;
}

/* Only a reservation that a job draws on needs sums of its own. */
static void find_drawn_on(sweep_t *sweep)
{
	ints_t ids = { 0 };

	for (int i = 0; i < sweep->claim_count; i++) {
		if (sweep->claims[i]->kind == CLAIM_PLANNED &&
		    sweep->claims[i]->resv_id)
			ints_push(sweep->arena, &ids,
				  (int) sweep->claims[i]->resv_id);
	}
	if (ledger_count_drawing(sweep->ledger) &&
	    ledger_count(sweep->ledger, CLAIM_RESERVED)) {
		FOR_CLAIMS (claim, sweep->ledger, CLAIM_HELD) {
			if (claim->resv_id &&
			    (!ids.count ||
			     ids.at[ids.count - 1] != (int) claim->resv_id))
				ints_push(sweep->arena, &ids,
					  (int) claim->resv_id);
		}
	}
	ints_to_set(&ids);
	for (int i = 0; ids.count && i < sweep->claim_count; i++) {
		if (sweep->claims[i]->kind == CLAIM_RESERVED &&
		    ints_has(&ids, (int) sweep->claims[i]->resv_id))
			add_reservation(sweep, sweep->claims[i]->resv_id);
	}
}

static int first_moment_from(const sweep_t *sweep, time_t time)
{
	int before = NONE, from = sweep->moment_count;

	BISECT(before, from, middle, true, sweep->moments[middle] >= time);
	return from;
}

static void add_event(sweep_t *sweep, event_t **list, event_t event)
{
	event.next = *list;
	*list = arena_copy(sweep->arena, &event, sizeof(event));
}

static void schedule(sweep_t *sweep, const claim_t *claim, bool is_exception)
{
	int on = first_moment_from(sweep, claim_start(sweep->view, claim));
	int off = first_moment_from(sweep, claim_end(sweep->view, claim));

	if (on >= off)
		return;
	add_event(sweep, &sweep->starts[on], (event_t) { claim, is_exception });
	if (off < sweep->moment_count)
		add_event(sweep, &sweep->ends[off],
			  (event_t) { claim, is_exception });
}

static const resv_use_t *reservation_of(const sweep_t *sweep,
					const claim_t *claim)
{
	for (int i = 0; claim->resv_id && i < sweep->resv_count; i++) {
		if (sweep->resvs[i].id == claim->resv_id)
			return &sweep->resvs[i];
	}
	return NULL;
}

static void apply(sweep_t *sweep, const event_t *event, int sign)
{
	const claim_t *claim = event->claim;
	const resv_use_t *resv =
		event->is_exception ? NULL : reservation_of(sweep, claim);

	for (int i = 0; i < claim->charge.count; i++) {
		int layer = claim->charge.at[i].layer;
		int64_t change = sign * claim->charge.at[i].amount;

		if (resv) {
			int64_t *reserved = &resv->reserved[layer];
			int64_t *drawn = &resv->drawn[layer];
			int64_t before = MAX(*reserved, *drawn);

			*(claim->kind == CLAIM_RESERVED ? reserved : drawn) +=
				change;
			change = MAX(*reserved, *drawn) - before;
		}
		sweep->use[layer] += event->is_exception ? -change : change;
	}
}

/* Those that are freed; and those in a reservation, as part of it. */
static void schedule_held(sweep_t *sweep)
{
	const ints_t *freed = sweep->view->freed;

	for (int i = 0; freed && i < freed->count; i++) {
		const claim_t *claim =
			ledger_find(sweep->ledger, CLAIM_HELD, freed->at[i]);

		if (claim)
			schedule(sweep, claim, true);
	}
	if (!sweep->resv_count || !ledger_count_drawing(sweep->ledger))
		return;
	FOR_CLAIMS (claim, sweep->ledger, CLAIM_HELD) {
		if (reservation_of(sweep, claim) &&
		    claim_binds(sweep->view, claim)) {
			schedule(sweep, claim, true);
			schedule(sweep, claim, false);
		}
	}
}

static void schedule_all(sweep_t *sweep)
{
	sweep->starts = ARENA_NEW(sweep->arena, event_t *, sweep->moment_count);
	sweep->ends = ARENA_NEW(sweep->arena, event_t *, sweep->moment_count);
	find_drawn_on(sweep);
	schedule_held(sweep);
	for (int i = 0; i < sweep->claim_count; i++)
		schedule(sweep, sweep->claims[i], false);
}

static int64_t use_at(const sweep_t *sweep, int layer, time_t time)
{
	return sweep->use[layer] +
	       (time <= sweep->view->now
			? ledger_used(sweep->ledger)[layer]
			: releases_after(ledger_releases(sweep->ledger, layer),
					 time));
}

static void pass_moment(sweep_t *sweep, int moment)
{
	for (const event_t *event = sweep->ends[moment]; event;
	     event = event->next)
		apply(sweep, event, -1);
	for (const event_t *event = sweep->starts[moment]; event;
	     event = event->next)
		apply(sweep, event, 1);
	for (const event_t *event = sweep->starts[moment]; moment && event;
	     event = event->next) {
		const charge_t *charge = &event->claim->charge;

		for (int i = 0; i < charge->count; i++) {
			int64_t use = use_at(sweep, charge->at[i].layer,
					     sweep->moments[moment]);
			int64_t *peak = &sweep->peak[charge->at[i].layer];

			*peak = MAX(*peak, use);
		}
	}
}

static const int64_t *find_peaks(sweep_t *sweep)
{
	int layers = ledger_model(sweep->ledger)->layer_count;

	sweep->use = ARENA_NEW(sweep->arena, int64_t, layers);
	sweep->peak = ARENA_NEW(sweep->arena, int64_t, layers);
	schedule_all(sweep);
	pass_moment(sweep, 0);
	for (int layer = 0; layer < layers; layer++)
		sweep->peak[layer] = use_at(sweep, layer, sweep->moments[0]);
	for (int moment = 1; moment < sweep->moment_count; moment++)
		pass_moment(sweep, moment);
	return sweep->peak;
}

void room_over(const ledger_t *ledger, const viewpoint_t *view, int64_t *room)
{
	const model_t *model = ledger_model(ledger);
	sweep_t sweep = { .ledger = ledger,
			  .view = view,
			  .arena = arena_create() };
	bool only_now = !find_moments(&sweep) && view->start <= view->now &&
			!view->freed;
	const int64_t *peak =
		only_now ? ledger_used(ledger) : find_peaks(&sweep);

	for (int i = 0; i < model->layer_count; i++) {
		room[i] = model->layers[i].capacity - peak[i];
		if (model->layers[i].disabled)
			room[i] = MIN(room[i], 0);
	}
	arena_destroy(sweep.arena);
}

void room_when_empty(const model_t *model, int64_t *room)
{
	for (int i = 0; i < model->layer_count; i++)
		room[i] = model->layers[i].capacity;
}
