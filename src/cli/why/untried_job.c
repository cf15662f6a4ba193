/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/why/why.h"
#include "cli/place/place.h"
#include "place/place.h"

static bool read_request(const view_t *view, const job_t *job,
			 request_t *request, quote_t *quote)
{
	bool is_read = request_read(view->model, job->licences, request);

	request_complete(view->model, job->comment, request);
	request_add_waking(view->model, request);
	request_drop_unbinding(view->model, request);
	request->quote = quote;
	return is_read && request->count &&
	       per_node_quote(view, &(node_portion_t) { .cpus = 1 }, request,
			      quote);
}

void untried_job_wait(const view_t *view, const ledger_t *ledger,
		      const job_t *job, wait_t *wait)
{
	int nodes = (int) MAX(MIN(job->nodes, INT_MAX / 2), 1);
	shape_t shape = { nodes, nodes, nodes };
	int64_t *room =
		ARENA_NEW(view->arena, int64_t, view->model->layer_count);
	candidates_t *candidates;
	refusal_t refusal = { REFUSED_NODES };
	request_t request;
	quote_t quote;

	if (view->nodes_hidden || !read_request(view, job, &request, &quote))
		return;
	view_room(view, ledger, job, view->now, 1, room);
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
