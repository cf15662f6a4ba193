/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/run_now.h"

#include "sched/backfill.h"
#include "sched/early_plan.h"
#include "sched/plan.h"
#include "sched/preempt.h"

static bool find_nodes(pick_t *pick, run_verdict_t *verdict)
{
	viewpoint_t view =
		sched_viewpoint(pick->sched, pick->job, 0, pick->now);

	pick_set_room(pick, &view);
	/* Backfill keeps off planned nodes by itself. */
	if (!pick->job->cycle)
		pick_avoid_plans(pick, &view, false);
	return pick_nodes(pick) || (pick->job->request.count &&
				    preempt_for_room(pick, &verdict->victims));
}

static bool find_nodes_again(pick_t *pick, run_verdict_t *verdict)
{
	xfree(verdict->victims.at);
	verdict->victims.count = 0;
	pick->args.explain = false;
	return find_nodes(pick, verdict);
}

/* After a loose try has succeeded. */
static bool find_tight_nodes(pick_t *pick, run_verdict_t *verdict)
{
	if (!tight_note_loose(pick, pick->now, &verdict->tight))
		return true;
	tight_restrict(pick, &verdict->tight);
	if (find_nodes_again(pick, verdict))
		return true;
	pick->args.tight = NULL;
	/* Backfill would kill the components that it has already started. */
	return pick->job->cycle && pick->job->het_job_id &&
	       find_nodes_again(pick, verdict);
}

/* What the victims give up is kept for this job. */
static void plan_preemption(pick_t *pick)
{
	claim_t draft = plan_draft(pick, pick->now);

	draft.plan.preempting = true;
	plan_store(pick->sched, &draft);
	if (backfill_is_turn_of(pick->sched, pick->job))
		backfill_close_turn(pick->sched, true);
	/* A limit may yet keep it from preempting. */
	pick->sched->reviewed = 0;
}

static uint32_t first_plan_on(const pick_t *pick, const viewpoint_t *view)
{
	const ledger_t *ledger = pick->sched->ledger;
	const claim_t *first = NULL;

	for (int i = 0; i < ledger_count(ledger, CLAIM_PLANNED); i++) {
		const claim_t *claim = ledger_at(ledger, CLAIM_PLANNED, i);

		if (claim->plan.holds_nodes && claim_is_in_view(view, claim) &&
		    ints_overlap(&claim->plan.nodes, &pick->result.nodes) &&
		    (!first || claim->start < first->start))
			first = claim;
	}
	return first ? first->owner : 0;
}

/* The first job ahead whose plan takes from the layer that refused this one. */
static uint32_t first_plan_in_layer(const pick_t *pick, int layer)
{
	const ledger_t *ledger = pick->sched->ledger;
	viewpoint_t view =
		sched_viewpoint(pick->sched, pick->job, 0, pick->now);
	const claim_t *first = NULL;

	for (int i = 0; i < ledger_count(ledger, CLAIM_PLANNED); i++) {
		const claim_t *claim = ledger_at(ledger, CLAIM_PLANNED, i);

		if ((first && claim->start >= first->start) ||
		    !claim_is_in_view(&view, claim))
			continue;
		for (int j = 0; j < claim->charge.count; j++) {
			if (claim->charge.at[j].layer == layer)
				first = claim;
		}
	}
	return first ? first->owner : 0;
}

/* Tries once more on all nodes, for the true reason. Returns the job ahead. */
static uint32_t find_plan_in_the_way(pick_t *pick)
{
	viewpoint_t view =
		sched_viewpoint(pick->sched, pick->job, 0, pick->now);

	if (!pick->args.excluded.count)
		return 0;
	pick_set_room(pick, &view);
	pick_avoid_plans(pick, NULL, false);
	return pick_nodes(pick) ? first_plan_on(pick, &view) : 0;
}

/*
 * Whether a layer provably keeps the job off its whole partition, even if that
 * were idle; if so, sets the refusal. The count alone is cheap enough to take
 * for every job that waits.
 */
static bool is_over_a_cap(const pick_t *refused, bool count_only,
			  refusal_t *refusal)
{
	bool over;
	pick_t pick;

	pick_init(&pick, refused->sched, refused->job, refused->picker,
		  PICK_EVER, NODES_ALL, refused->now);
	pick.args.is_rough = true;
	over = !(count_only ? pick_screen(&pick) : pick_nodes(&pick)) &&
	       pick_lacked_room(&pick) && pick.result.refusal.proven;
	if (over)
		*refusal = pick.result.refusal;
	pick_clear(&pick);
	return over;
}

/* Only a job that is being submitted may be turned away for a cap. */
static run_kind_t judge_refusal(pick_t *pick, run_verdict_t *verdict)
{
	const sched_job_t *job = pick->job;

	if ((verdict->planned_for = find_plan_in_the_way(pick)))
		return WAIT_FOR_PLAN;
	verdict->refused = pick->result.refused;
	verdict->refusal = pick->result.refusal;
	if (pick_lacked_room(pick)) {
		if (job->is_new &&
		    is_over_a_cap(pick, false, &verdict->refusal))
			return WAIT_FOR_NODES;
		verdict->planned_for = first_plan_in_layer(
			pick, verdict->refusal.shortfall.layer);
		return WAIT_FOR_LAYER;
	}
	if (job->is_new || !job->request.count ||
	    !is_over_a_cap(pick, true, &verdict->refusal))
		return WAIT_FOR_NODES;
	verdict->refused = true;
	return WAIT_FOR_LAYER;
}

void sched_run_now(sched_t *sched, const sched_job_t *job, picker_t *picker,
		   time_t now, run_verdict_t *verdict)
{
	pick_t pick;

	*verdict = (run_verdict_t) { .kind = RUN_NOW,
				     .tight = tight_note(job, now) };
	pick_init(&pick, sched, job, picker, PICK_NOW, NODES_OFFERED, now);
	if (!find_nodes(&pick, verdict))
		verdict->kind = judge_refusal(&pick, verdict);
	else if (!find_tight_nodes(&pick, verdict))
		verdict->kind = WAIT_FOR_TIGHT;
	else if (job->request.count &&
		 (verdict->victims.count || pick.result.victims.count))
		plan_preemption(&pick);
	pick_clear(&pick);
	if (verdict->kind != RUN_NOW && job->request.count && !job->cycle)
		early_plan_update(sched, job, picker,
				  verdict->kind == WAIT_FOR_LAYER ||
					  verdict->kind == WAIT_FOR_TIGHT,
				  now);
}
