/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/select/select.h"

void job_test_init(job_test_t *test, sched_t *sched, const sched_job_t *job,
		   selector_t *selector, select_mode_t mode, node_scope_t scope,
		   time_t now)
{
	*test = (job_test_t) {
		.sched = sched, .job = job, .selector = selector, .now = now
	};
	if (job->request.count)
		test->room = xmalloc_nz((sched->model->layer_count + 1) *
					sizeof(int64_t));
	test->args = (selector_args_t) { .mode = mode,
					 .scope = scope,
					 .request = &job->request,
					 .room = test->room,
					 .explain = mode != MODE_WILL_RUN };
	job_test_set_room(test, NULL);
}

void job_test_clear(job_test_t *test)
{
	candidates_destroy(test->screen);
	xfree(test->args.excluded.at);
	xfree(test->room);
}

void job_test_set_room(job_test_t *test, const viewpoint_t *view)
{
	test->is_screened = false;
	if (test->room && view)
		room_over(test->sched->ledger, view, test->room);
	else if (test->room)
		room_when_empty(test->sched->model, test->room);
}

static void exclude(job_test_t *test, const int *nodes, int count)
{
	ints_t *excluded = &test->args.excluded;

	if (!count)
		return;
	xrealloc_nz(excluded->at, (excluded->count + count) * sizeof(int));
	memcpy(excluded->at + excluded->count, nodes, count * sizeof(int));
	excluded->count += count;
}

void job_test_avoid_plans(job_test_t *test, const viewpoint_t *view, bool all)
{
	test->args.excluded.count = 0;
	if (!view)
		return;
	FOR_CLAIMS (claim, test->sched->ledger, CLAIM_PLANNED) {
		if ((all || claim->plan.holds_nodes) &&
		    claim_is_in_view(view, claim))
			exclude(test, claim->plan.nodes.at,
				claim->plan.nodes.count);
	}
}

static void list_candidates(job_test_t *test)
{
	selector_t *selector = test->selector;

	if (test->screen)
		return;
	selector->list_nodes(selector, test->args.scope, &test->candidates,
			     &test->required);
	test->screen = candidates_create(test->sched->model, NULL,
					 &test->job->request);
	candidates_share_budget(test->screen, &selector->budget);
	if (!test->required.count)
		candidates_add_alike(test->screen, &test->candidates,
				     selector->node_ids, &(traits_t) { 0 });
	for (int i = 0; test->required.count && i < test->candidates.count;
	     i++) {
		int index = test->candidates.at[i];
		traits_t traits = { .required =
					    ints_has(&test->required, index) };

		candidates_add(test->screen, index, selector->node_ids[index],
			       &traits);
	}
}

bool job_test_is_within(job_test_t *test, int layer)
{
	list_candidates(test);
	return candidates_are_within(test->screen, layer);
}

int64_t job_test_least_total(job_test_t *test, const demand_t *demand)
{
	list_candidates(test);
	return candidates_least_total(test->screen, demand,
				      MAX(test->job->min_nodes, 1));
}

/* Every legal placement has a subset that passes this. */
bool job_test_screen(job_test_t *test)
{
	const sched_job_t *job = test->job;
	shape_t shape = { job->min_nodes, job->max_nodes, job->max_nodes };
	selection_t *result = &test->result;

	result->refused = false;
	if (!job->request.count || !job->max_nodes || test->is_screened)
		return true;
	list_candidates(test);
	result->refused =
		place_test(test->screen, &shape, test->room) == PLACE_NO_FIT;
	if (result->refused && test->args.explain) {
		place_explain(test->screen, &shape, test->room,
			      &result->refusal);
		result->refusal.proven = true;
	}
	return test->is_screened = !result->refused;
}

charge_t job_test_charge(const job_test_t *test)
{
	charge_t charge;

	selection_charge(test->sched->model, &test->job->request,
			 test->selector, &test->result, test->room, &charge,
			 NULL);
	return charge;
}

static bool room_can_pay(job_test_t *test)
{
	charge_t charge;

	if (!test->job->request.count)
		return true;
	test->result.refused = !selection_charge(
		test->sched->model, &test->job->request, test->selector,
		&test->result, test->room, &charge, &test->result.refusal);
	charge_clear(&charge);
	return !test->result.refused;
}

bool job_test_still_fits(job_test_t *test)
{
	for (int i = 0; i < test->args.excluded.count; i++) {
		if (ints_has(&test->result.nodes, test->args.excluded.at[i]))
			return false;
	}
	return room_can_pay(test);
}

bool job_test_lacked_room(const job_test_t *test)
{
	return test->result.refused &&
	       test->result.refusal.kind == REFUSED_LAYER;
}

static bool is_at_fault(const job_test_t *test, const shortfall_t *shortfall,
			int index)
{
	const resource_t *resource =
		&test->sched->model->resources[shortfall->resource];
	const ints_t *layers = membership_sets(&resource->members,
					       test->selector->node_ids[index]);

	if (ints_has(&test->required, index))
		return false;
	if (shortfall->layer == NONE)
		return !layers->count;
	return resource->mode == MODE_1 ||
	       ints_has(layers, shortfall->layer - resource->first);
}

/* Excludes what made the last nodes too dear. False if nothing can go. */
static bool narrow(job_test_t *test)
{
	const shortfall_t *shortfall = &test->result.refusal.shortfall;
	resource_mode_t mode =
		test->sched->model->resources[shortfall->resource].mode;
	const demand_t *demand =
		request_find(&test->job->request, shortfall->resource);
	int amount = MAX(demand_is_rated(demand) ? test->result.refusal.price
						 : demand->amount,
			 1);
	bool none_fits = shortfall->layer == NONE ||
			 (mode != MODE_1 && !demand_is_rated(demand) &&
			  shortfall->room < amount);
	const ints_t *suspects =
		none_fits ? &test->candidates : &test->result.nodes;
	int64_t excess =
		none_fits || mode != MODE_3
			? INT64_MAX
			: divide_up(shortfall->need - shortfall->room, amount);
	int before = test->args.excluded.count;

	for (int i = suspects->count - 1; i >= 0 && excess > 0; i--) {
		if (!is_at_fault(test, shortfall, suspects->at[i]))
			continue;
		exclude(test, &suspects->at[i], 1);
		excess--;
	}
	return test->args.excluded.count > before;
}

bool job_test_select(job_test_t *test)
{
	selector_t *selector = test->selector;
	int avoided = test->args.excluded.count;
	selection_t dear = { 0 };
	bool found = false;

	if (!budget_is_spent(&selector->budget) && !job_test_screen(test))
		return false;
	for (int round = 0;
	     round <= MOST_NARROWINGS &&
	     selector->select(selector, &test->args, &test->result);
	     round++) {
		if ((found = room_can_pay(test)))
			break;
		dear = test->result;
		if (!narrow(test) ||
		    (round && budget_is_spent(&selector->budget)))
			break;
	}
	test->args.excluded.count = avoided;
	/* Nodes are scarce only because the layer ruled them out. */
	if (!found && dear.refused)
		test->result = dear;
	return found;
}
