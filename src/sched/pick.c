/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/pick.h"

#include "sched/earliest.h"

/* For pickers that know nothing of layers, such as those of rings and tori. */
#define MOST_NARROWINGS 64

time_t pick_not_before(picker_t *picker, const sched_job_t *job,
		       pick_scope_t scope, time_t start, time_t end)
{
	const time_t *free_at = picker->free_times(picker);
	ints_t nodes, required;

	if (!free_at)
		return start;
	end = job->now_only ? start : end;
	picker->list_nodes(picker, scope, &nodes, &required);
	if (required.count)
		start = earliest_by_count(free_at, &required, required.count,
					  start, end);
	return start ? earliest_by_count(free_at, &nodes, job->min_nodes, start,
					 end)
		     : 0;
}

void pick_init(pick_t *pick, sched_t *sched, const sched_job_t *job,
	       picker_t *picker, pick_mode_t mode, pick_scope_t scope,
	       time_t now)
{
	*pick = (pick_t) {
		.sched = sched, .job = job, .picker = picker, .now = now
	};
	if (job->request.count)
		pick->room = xmalloc_nz((sched->model->layer_count + 1) *
					sizeof(int64_t));
	pick->args = (pick_args_t) { .mode = mode,
				     .scope = scope,
				     .request = &job->request,
				     .room = pick->room,
				     .explain = mode != PICK_FUTURE };
	pick_set_room(pick, NULL);
}

void pick_clear(pick_t *pick)
{
	candidates_destroy(pick->screen);
	xfree(pick->args.excluded.at);
	xfree(pick->room);
}

void pick_set_room(pick_t *pick, const viewpoint_t *view)
{
	pick->is_screened = false;
	if (pick->room && view)
		room_over(pick->sched->ledger, view, pick->room);
	else if (pick->room)
		room_when_empty(pick->sched->model, pick->room);
}

static void exclude(pick_t *pick, const int *nodes, int count)
{
	ints_t *excluded = &pick->args.excluded;

	if (!count)
		return;
	xrealloc_nz(excluded->at, (excluded->count + count) * sizeof(int));
	memcpy(excluded->at + excluded->count, nodes, count * sizeof(int));
	excluded->count += count;
}

void pick_avoid_plans(pick_t *pick, const viewpoint_t *view, bool all)
{
	const ledger_t *ledger = pick->sched->ledger;

	pick->args.excluded.count = 0;
	for (int i = 0; view && i < ledger_count(ledger, CLAIM_PLANNED); i++) {
		const claim_t *claim = ledger_at(ledger, CLAIM_PLANNED, i);

		if ((all || claim->plan.holds_nodes) &&
		    claim_is_in_view(view, claim))
			exclude(pick, claim->plan.nodes.at,
				claim->plan.nodes.count);
	}
}

static void list_nodes(pick_t *pick)
{
	if (!pick->candidates.at)
		pick->picker->list_nodes(pick->picker, pick->args.scope,
					 &pick->candidates, &pick->required);
}

static void list_candidates(pick_t *pick)
{
	picker_t *picker = pick->picker;

	if (pick->screen)
		return;
	list_nodes(pick);
	pick->screen = candidates_create(pick->sched->model, NULL,
					 &pick->job->request);
	candidates_share_budget(pick->screen, &picker->budget);
	if (!pick->required.count)
		candidates_add_alike(pick->screen, &pick->candidates,
				     picker->node_ids, &(traits_t) { 0 });
	for (int i = 0; pick->required.count && i < pick->candidates.count;
	     i++) {
		int index = pick->candidates.at[i];
		traits_t traits = { .required =
					    ints_has(&pick->required, index) };

		candidates_add(pick->screen, index, picker->node_ids[index],
			       &traits);
	}
}

bool pick_is_within(pick_t *pick, int layer)
{
	list_candidates(pick);
	return candidates_are_within(pick->screen, layer);
}

int64_t pick_least_total(pick_t *pick, const demand_t *demand)
{
	list_candidates(pick);
	return candidates_least_total(pick->screen, demand,
				      MAX(pick->job->min_nodes, 1));
}

/* Nodes spread evenly over the candidates often fit, which spares a search. */
static bool spread_nodes_fit(pick_t *pick)
{
	const model_t *model = pick->sched->model;
	const request_t *request = &pick->job->request;
	ints_t ids = { NULL, MAX(pick->job->min_nodes, 1) };
	bool fits;

	list_nodes(pick);
	if (pick->required.count || ids.count > pick->candidates.count ||
	    request_varies(model, request))
		return false;
	ids.at = xmalloc_nz(ids.count * sizeof(int));
	for (int64_t i = 0; i < ids.count; i++)
		ids.at[i] = pick->picker->node_ids
				    [pick->candidates
					     .at[i * pick->candidates.count /
						 ids.count]];
	fits = charge_fits(model, request, &ids, pick->room, NULL);
	xfree(ids.at);
	return fits;
}

/* Every legal placement has a subset that passes this. */
bool pick_screen(pick_t *pick)
{
	const sched_job_t *job = pick->job;
	shape_t shape = { job->min_nodes, job->max_nodes, job->max_nodes };
	pick_result_t *result = &pick->result;

	result->refused = false;
	if (!job->request.count || !job->max_nodes || pick->is_screened)
		return true;
	if (!spread_nodes_fit(pick)) {
		list_candidates(pick);
		result->refused = place_test(pick->screen, &shape,
					     pick->room) == PLACE_NO_FIT;
	}
	if (result->refused && pick->args.explain) {
		place_explain(pick->screen, &shape, pick->room,
			      &result->refusal);
		result->refusal.proven = true;
	}
	return pick->is_screened = !result->refused;
}

charge_t pick_charge(const pick_t *pick)
{
	charge_t charge;

	pick_result_charge(pick->sched->model, &pick->job->request,
			   pick->picker, &pick->result, pick->room, &charge,
			   NULL);
	return charge;
}

static bool room_can_pay(pick_t *pick)
{
	charge_t charge;

	if (!pick->job->request.count)
		return true;
	pick->result.refused = !pick_result_charge(
		pick->sched->model, &pick->job->request, pick->picker,
		&pick->result, pick->room, &charge, &pick->result.refusal);
	charge_clear(&charge);
	return !pick->result.refused;
}

bool pick_still_fits(pick_t *pick)
{
	for (int i = 0; i < pick->args.excluded.count; i++) {
		if (ints_has(&pick->result.nodes, pick->args.excluded.at[i]))
			return false;
	}
	return room_can_pay(pick);
}

bool pick_lacked_room(const pick_t *pick)
{
	return pick->result.refused &&
	       pick->result.refusal.kind == REFUSED_LAYER;
}

static bool is_at_fault(const pick_t *pick, const shortfall_t *shortfall,
			int index)
{
	const resource_t *resource =
		&pick->sched->model->resources[shortfall->resource];
	const ints_t *layers = membership_sets(&resource->members,
					       pick->picker->node_ids[index]);

	if (ints_has(&pick->required, index))
		return false;
	if (shortfall->layer == NONE)
		return !layers->count;
	return resource->mode == MODE_1 ||
	       ints_has(layers, shortfall->layer - resource->first);
}

/* Excludes what made the last nodes too dear. False if nothing can go. */
static bool narrow(pick_t *pick)
{
	const shortfall_t *shortfall = &pick->result.refusal.shortfall;
	resource_mode_t mode =
		pick->sched->model->resources[shortfall->resource].mode;
	const demand_t *demand =
		request_find(&pick->job->request, shortfall->resource);
	int amount = MAX(
		demand->share ? pick->result.refusal.price : demand->amount, 1);
	bool none_fits =
		shortfall->layer == NONE ||
		(mode != MODE_1 && !demand->share && shortfall->room < amount);
	const ints_t *suspects =
		none_fits ? &pick->candidates : &pick->result.nodes;
	int64_t excess =
		none_fits || mode != MODE_3
			? INT64_MAX
			: divide_up(shortfall->need - shortfall->room, amount);
	int before = pick->args.excluded.count;

	for (int i = suspects->count - 1; i >= 0 && excess > 0; i--) {
		if (!is_at_fault(pick, shortfall, suspects->at[i]))
			continue;
		exclude(pick, &suspects->at[i], 1);
		excess--;
	}
	return pick->args.excluded.count > before;
}

bool pick_nodes(pick_t *pick)
{
	picker_t *picker = pick->picker;
	int avoided = pick->args.excluded.count;
	pick_result_t dear = { 0 };
	bool found = false;

	if (!budget_is_spent(&picker->budget) && !pick_screen(pick))
		return false;
	for (int round = 0; round <= MOST_NARROWINGS &&
			    picker->pick(picker, &pick->args, &pick->result);
	     round++) {
		if ((found = room_can_pay(pick)))
			break;
		dear = pick->result;
		if (!narrow(pick) ||
		    (round && budget_is_spent(&picker->budget)))
			break;
	}
	pick->args.excluded.count = avoided;
	/* Nodes are scarce only because the layer ruled them out. */
	if (!found && dear.refused)
		pick->result = dear;
	return found;
}
