/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/why/why.h"
#include "cli/place/place.h"
#include "place/place.h"

/* What a reservation leaves counts only if the job is outside all of them. */
static const int64_t *room_now(const view_t *view, const job_t *job)
{
	int64_t *room =
		ARENA_NEW(view->arena, int64_t, view->model->layer_count);

	room_when_empty(view->model, room);
	for (int i = 0; i < view->model->layer_count; i++) {
		const layer_use_t *usage = &view->layers[i];

		room[i] = MIN(room[i], usage->capacity);
		if (room[i] != UNLIMITED && !job->reservation)
			room[i] -= usage->used +
				   (view->jobs_hidden ? 0 : usage->unspent);
	}
	return room;
}

static bool read_request(const view_t *view, const job_t *job,
			 request_t *request, quote_t *quote)
{
	char *fault = request_parse(view->model, job->licences, NULL, request);
	bool is_read = !fault;

	xfree(fault);
	request_add_defaults(view->model, request);
	request_drop_unbinding(view->model, request);
	request->quote = quote;
	return is_read && request->count &&
	       per_node_quote(view, &(node_portion_t) { .cpus = 1 }, request,
			      quote);
}

void untried_job_wait(const view_t *view, const job_t *job, wait_t *wait)
{
	int nodes = (int) MAX(MIN(job->nodes, INT_MAX / 2), 1);
	shape_t shape = { nodes, nodes, nodes };
	const int64_t *room = room_now(view, job);
	candidates_t *candidates;
	refusal_t refusal = { REFUSED_NODES };
	request_t request;
	quote_t quote;

	if (view->nodes_hidden || !read_request(view, job, &request, &quote))
		return;
	candidates = candidates_create(view->model, NULL, &request);
	for (int id = 0; id < view->node_count; id++) {
		if (view->nodes[id].known)
			candidates_add(candidates, id, id, &(traits_t) { 0 });
	}
	if (place_test(candidates, &shape, room) == PLACE_NO_FIT)
		place_explain(candidates, &shape, room, &refusal);
	candidates_destroy(candidates);
	if (refusal.kind == REFUSED_LAYER && refusal.shortfall.layer != NONE)
		*wait = (wait_t) { xstrdup(refusal.text), true,
				   refusal.shortfall };
}
