/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/view/view.h"

static void add_window(view_t *view, layer_window_t window)
{
	*ARENA_PUSH(view->arena, view->windows, view->window_count) = window;
}

/* A job inside a reservation draws on it, and is not counted twice. */
static void note_unspent(view_t *view, const reservation_t *reservation)
{
	int64_t *spent = xcalloc(view->model->layer_count + 1, sizeof(*spent));

	FOR_EACH (const job_t, job, view->jobs, view->job_count) {
		if (xstrcmp(job->reservation, reservation->name))
			continue;
		for (int i = 0; i < job->held.count; i++)
			spent[job->held.at[i].layer] += job->held.at[i].amount;
	}
	FOR_EACH (const debit_t, debit, reservation->charge.at,
		  reservation->charge.count) {
		view->layers[debit->layer].reserved += debit->amount;
		view->layers[debit->layer].unspent +=
			MAX(debit->amount - spent[debit->layer], 0);
	}
	xfree(spent);
}

static void add_reservation(view_t *view, const reservation_t *reservation,
			    time_t now)
{
	for (int i = 0; i < reservation->charge.count; i++)
		add_window(view,
			   (layer_window_t) {
				   reservation->name,
				   reservation->charge.at[i].layer,
				   reservation->start, reservation->end,
				   reservation->charge.at[i].amount, NONE });
	if (reservation->charge.count && reservation->start <= now)
		note_unspent(view, reservation);
}

static void add_limit(view_t *view, const limit_t *limit)
{
	int64_t capacity;

	if (limit->layer == NONE)
		return;
	capacity = view->model->layers[limit->layer].capacity;
	if (limit_is_in_force(limit, time(NULL)))
		view->layers[limit->layer].capacity =
			MIN(view->layers[limit->layer].capacity,
			    limit_capacity(view->model, limit));
	add_window(view,
		   (layer_window_t) {
			   limit->reservation, limit->layer, limit->start,
			   limit->end < LIMIT_ENDLESS ? limit->end : 0,
			   capacity == UNLIMITED
				   ? UNLIMITED
				   : MAX(capacity - limit_capacity(view->model,
								   limit),
					 0),
			   limit->count });
}

static int earliest_first(const void *left, const void *right)
{
	const layer_window_t *a = left, *b = right;
	int order = ORDER(a->start, b->start);

	if (!order)
		order = strcmp(a->reservation, b->reservation);
	return order ? order : ORDER(a->layer, b->layer);
}

void windows_of_limits(view_t *view, time_t now)
{
	limit_t window;

	view->limit_count = 0;
	FOR_EACH (const limit_t, limit, view->stored, view->stored_count) {
		for (time_t after = now;
		     after < now + WEEK + DAY &&
		     limit_next_window(limit, after, &window);
		     after = window.end)
			*ARENA_PUSH(view->arena, view->limits,
				    view->limit_count) = window;
	}
}

void windows_find(view_t *view, time_t now)
{
	windows_of_limits(view, now);
	for (int i = 0; i < view->reservation_count; i++)
		add_reservation(view, &view->reservations[i], now);
	for (int i = 0; i < view->limit_count; i++)
		add_limit(view, &view->limits[i]);
	if (view->window_count)
		qsort(view->windows, view->window_count, sizeof(layer_window_t),
		      earliest_first);
	for (int i = view->window_count - 1;
	     i >= 0 && view->windows[i].start > now; i--)
		view->layers[view->windows[i].layer].next_window =
			&view->windows[i];
}

const char *window_text(const view_t *view, const layer_window_t *window)
{
	const layer_t *layer = &view->model->layers[window->layer];
	const resource_t *resource = &view->model->resources[layer->resource];
	arena_t *arena = view->arena;
	const char *what =
		window->limit == NONE
			? arena_printf(
				  arena,
				  "Reservation %s sets aside %s of %s/%s",
				  plain(arena, window->reservation),
				  amount_text(window->amount, resource->unit)
					  .text,
				  resource->name, layer->name)
			: arena_printf(
				  arena, "A limit holds %s/%s to %s",
				  resource->name, layer->name,
				  amount_text(window->limit, resource->unit)
					  .text);

	return arena_printf(arena, "%s from %s until %s", what,
			    time_text(arena, window->start),
			    window->end ? time_text(arena, window->end)
					: "it is cleared");
}

void window_put(json_object *list, const view_t *view,
		const layer_window_t *window)
{
	const layer_t *layer = &view->model->layers[window->layer];
	json_object *object = append_object(list);

	put_text(object, "reservation", window->reservation);
	put_text(object, "resource",
		 view->model->resources[layer->resource].name);
	put_text(object, "layer", layer->name);
	put_time(object, "start", window->start);
	put_time(object, "end", window->end);
	put_number(object, "amount", window->amount);
	put_known(object, "limit", window->limit);
}
