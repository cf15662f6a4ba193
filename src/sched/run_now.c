/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/sched.h"
#include "sched/backfill/backfill.h"

static bool find_nodes(job_test_t *test, run_verdict_t *verdict)
{
	viewpoint_t view =
		sched_viewpoint(test->sched, test->job, 0, test->now);

	job_test_set_room(test, &view);
	/* Backfill keeps off planned nodes by itself. */
	if (!test->job->cycle)
		job_test_avoid_plans(test, &view, false);
	return job_test_select(test) ||
	       (test->job->request.count &&
		preempt_for_room(test, &verdict->victims));
}

static bool find_nodes_again(job_test_t *test, run_verdict_t *verdict)
{
	xfree(verdict->victims.at);
	verdict->victims.count = 0;
	test->args.explain = false;
	return find_nodes(test, verdict);
}

/* After a loose try has succeeded. */
static bool find_tight_nodes(job_test_t *test, run_verdict_t *verdict)
{
	if (!tight_note_loose(test, test->now, &verdict->tight))
		return true;
	tight_restrict(test, &verdict->tight);
	if (find_nodes_again(test, verdict))
		return true;
	test->args.tight = NULL;
	/* Backfill would kill the components that it has already started. */
	return test->job->cycle && test->job->het_job_id &&
	       find_nodes_again(test, verdict);
}

/* What the victims give up is kept for this job. */
static void plan_preemption(job_test_t *test)
{
	claim_t draft = plan_draft(test, test->now);

	draft.plan.preempting = true;
	plan_store(test->sched, &draft);
	if (backfill_is_turn_of(test->sched, test->job))
		backfill_close_turn(test->sched, true);
	/* A limit may yet keep it from preempting. */
	test->sched->reviewed = 0;
}

/* The first job ahead whose plan has the layer; with NONE, the last nodes. */
static uint32_t first_plan_on(const job_test_t *test, int layer)
{
	viewpoint_t view =
		sched_viewpoint(test->sched, test->job, 0, test->now);
	const claim_t *first = NULL;

	FOR_CLAIMS (claim, test->sched->ledger, CLAIM_PLANNED) {
		bool takes =
			layer == NONE && claim->plan.holds_nodes &&
			ints_overlap(&claim->plan.nodes, &test->result.nodes);

		for (int i = 0; i < claim->charge.count; i++)
			takes |= claim->charge.at[i].layer == layer;
		if (takes && claim_is_in_view(&view, claim) &&
		    (!first || claim->start < first->start))
			first = claim;
	}
	return first ? first->owner : 0;
}

/* Tries once more on all nodes, for the true reason. Returns the job ahead. */
static uint32_t find_plan_in_the_way(job_test_t *test)
{
	viewpoint_t view =
		sched_viewpoint(test->sched, test->job, 0, test->now);

	if (!test->args.excluded.count)
		return 0;
	job_test_set_room(test, &view);
	job_test_avoid_plans(test, NULL, false);
	return job_test_select(test) ? first_plan_on(test, NONE) : 0;
}

/*
 * Whether a layer provably keeps the job off its whole partition, even if that
 * were idle; if so, sets the refusal. The count alone is cheap enough to take
 * for every job that waits.
 */
static bool is_over_a_cap(const job_test_t *refused, bool count_only,
			  refusal_t *refusal)
{
	bool over;
	job_test_t test;

	job_test_init(&test, refused->sched, refused->job, refused->selector,
		      MODE_TEST_ONLY, NODES_ALL, refused->now);
	test.args.is_rough = true;
	over = !(count_only ? job_test_screen(&test)
			    : job_test_select(&test)) &&
	       job_test_lacked_room(&test) && test.result.refusal.proven;
	if (over)
		*refusal = test.result.refusal;
	job_test_clear(&test);
	return over;
}

/* Only a job that is being submitted may be turned away for a cap. */
static run_kind_t judge_refusal(job_test_t *test, run_verdict_t *verdict)
{
	const sched_job_t *job = test->job;

	if ((verdict->planned_for = find_plan_in_the_way(test)))
		return WAIT_FOR_PLAN;
	verdict->refused = test->result.refused;
	verdict->refusal = test->result.refusal;
	if (job_test_lacked_room(test)) {
		if (job->is_new &&
		    is_over_a_cap(test, false, &verdict->refusal))
			return WAIT_FOR_NODES;
		if (verdict->refusal.shortfall.layer != NONE)
			verdict->planned_for = first_plan_on(
				test, verdict->refusal.shortfall.layer);
		return WAIT_FOR_LAYER;
	}
	if (job->is_new || !job->request.count ||
	    !is_over_a_cap(test, true, &verdict->refusal))
		return WAIT_FOR_NODES;
	verdict->refused = true;
	return WAIT_FOR_LAYER;
}

void sched_run_now(sched_t *sched, const sched_job_t *job, selector_t *selector,
		   time_t now, run_verdict_t *verdict)
{
	job_test_t test;

	*verdict = (run_verdict_t) { .kind = RUN_NOW,
				     .tight = tight_note(job, now) };
	job_test_init(&test, sched, job, selector, MODE_RUN_NOW, NODES_OFFERED,
		      now);
	if (!find_nodes(&test, verdict))
		verdict->kind = judge_refusal(&test, verdict);
	else if (!find_tight_nodes(&test, verdict))
		verdict->kind = WAIT_FOR_TIGHT;
	else if (job->request.count &&
		 (verdict->victims.count || test.result.victims.count))
		plan_preemption(&test);
	job_test_clear(&test);
	if (verdict->kind != RUN_NOW && job->request.count && !job->cycle)
		early_plan_update(sched, job, selector,
				  verdict->kind == WAIT_FOR_LAYER ||
					  verdict->kind == WAIT_FOR_TIGHT,
				  now);
}
