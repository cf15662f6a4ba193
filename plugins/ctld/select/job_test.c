/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Puts Slurm's three questions to the scheduler: can it run now, when, ever. */
#include "ctld/select/select.h"
#include "cons_tres/cons_tres.h"
#include "ctld/power/power.h"
#include "ctld/sync/sync.h"
#include "sched/sched.h"

typedef struct {
	sched_t *sched;
	job_record_t *record;
	sched_job_t job;
	quote_t quote;
	cons_tres_selector_t selector;
	time_t now;
} select_call_t;

static void note_wait(job_record_t *job, run_verdict_t *verdict)
{
	refusal_t *refusal = &verdict->refusal;
	wait_t wait = { refusal->text, .shortfall = refusal->shortfall,
			.planned_for = verdict->planned_for };

	wait.at_layer = verdict->refused && refusal->kind == REFUSED_LAYER &&
			refusal->shortfall.layer != NONE;
	wait.terms = wait.at_layer && *refusal->terms ? refusal->terms : NULL;
	wait.price = refusal->price;
	if (verdict->kind == WAIT_FOR_PLAN)
		snprintf(refusal->text, sizeof(refusal->text),
			 "needs nodes that are planned for job %u",
			 verdict->planned_for);
	else if (!verdict->refused || refusal->kind == REFUSED_NODES)
		wait.text = NULL;
	/* During a wait for a tight place, that is why nodes are short. */
	if (wait.text || verdict->kind == RUN_NOW ||
	    !record_awaits_tight(job->system_comment))
		job_set_waiting(job, wait.text ? &wait : NULL);
}

/* Slurm checks its limits next. They count what is only observed too. */
static void offer_totals(select_call_t *test)
{
	request_t request;
	charge_t charge;

	job_named_request(test->record, &request);
	request_complete(site.model, test->record->system_comment, &request);
	request_plan_in_full(&request);
	request.quote = test->selector.quote;
	selection_charge(site.model, &request, &test->selector.selector,
			 &test->selector.last, NULL, &charge, NULL);
	totals_offer(test->record, &charge);
	charge_clear(&charge);
}

static int run_now(select_call_t *test)
{
	run_verdict_t verdict;

	sched_run_now(test->sched, &test->job, &test->selector.selector,
		      test->now, &verdict);
	if (verdict.kind == RUN_NOW && !verdict.victims.count &&
	    !test->selector.last.victims.count && observe_is_on() &&
	    observe_try_elsewhere(test->sched, test->record, &test->job,
				  &test->selector.selector,
				  &test->selector.last, test->now))
		sched_run_now(test->sched, &test->job, &test->selector.selector,
			      test->now, &verdict);
	if (verdict.kind == RUN_NOW && totals_are_tracked())
		offer_totals(test);
	cons_tres_selector_finish(&test->selector, verdict.kind == RUN_NOW,
				  &verdict.victims);
	xfree(verdict.victims.at);
	note_wait(test->record, &verdict);
	if (verdict.kind == RUN_NOW)
		verdict.tight.until = 0;
	job_tight_note(test->record, &test->job, &verdict.tight,
		       verdict.kind == WAIT_FOR_TIGHT);
	if (verdict.kind == RUN_NOW) {
		job_sync_expect_start(test->record);
		return SLURM_SUCCESS;
	}
	if (verdict.kind == WAIT_FOR_PLAN || verdict.kind == WAIT_FOR_TIGHT)
		return ESLURM_NODES_BUSY;
	return verdict.kind == WAIT_FOR_LAYER ? ESLURM_LICENSES_UNAVAILABLE
					      : test->selector.error;
}

static int will_run(select_call_t *test, const will_run_data_t *window)
{
	will_run_t answer = sched_will_run(test->sched, &test->job,
					   &test->selector.selector,
					   window ? window->start : 0,
					   window ? window->end : 0, test->now);

	if (answer.start && totals_are_tracked())
		offer_totals(test);
	cons_tres_selector_finish(&test->selector, answer.start, NULL);
	if (test->job.cycle)
		job_tight_note(test->record, &test->job, &answer.tight, false);
	if (answer.start)
		test->record->start_time = answer.start;
	else if (answer.skip_to)
		backfill_skip_to(test->record, test->selector.args->nodes,
				 answer.skip_to);
	else
		return test->selector.error;
	return SLURM_SUCCESS;
}

static int can_ever_run(select_call_t *test)
{
	bool can = sched_can_ever_run(test->sched, &test->job,
				      &test->selector.selector, test->now);

	cons_tres_selector_finish(&test->selector, can, NULL);
	return can ? SLURM_SUCCESS : test->selector.error;
}

/* A job that asks for nothing meets the ledger only in planned nodes. */
static void catch_up(select_call_t *test, uint16_t mode)
{
	bool asks = test->job.request.count || observe_is_on();
	queue_t queue = sched_job_queue();

	if (test->job.cycle)
		sched_follow_backfill(test->sched, &queue, &test->job);
	if (mode == SELECT_MODE_TEST_ONLY ||
	    (!asks && mode != SELECT_MODE_RUN_NOW))
		return;
	if (asks)
		job_sync();
	if (sched_has_plans(test->sched))
		sched_review_plans(test->sched, &queue, &test->job, test->now);
}

static void bound_shed_price(select_call_t *test)
{
	int price = record_read_shed(test->record->system_comment).price, fits;

	if (price <= 1 || site.model->meter.resource == NONE)
		return;
	fits = shed_price_that_fits(test->sched, &test->job,
				    &test->selector.selector, price, test->now);
	test->selector.has_picked = false;
	if (fits == price)
		return;
	info("Strata: %pJ could never start at the %d W a node that it drew, and pays %d W",
	     test->record, price, fits);
	job_set_shed_price(test->record, fits);
	job_request(test->record, &test->job.request);
	test->job.request.quote = test->selector.quote;
}

static int test_afresh(sched_t *sched, const job_test_args_t *args)
{
	select_call_t test;

	test.sched = sched;
	test.record = args->job;
	test.now = time(NULL);
	sched_job_describe_test(args, &test.job);
	job_tight_describe(&sched->config, args, &test.job);
	catch_up(&test, args->mode);
	cons_tres_selector_init(&test.selector, args);
	if (rates_exist(site.model)) {
		job_quote(args->job, &test.quote);
		test.selector.quote = test.job.request.quote = &test.quote;
	}
	cons_tres_selector_take_sizes(&test.selector, test.job.request.count);
	if (args->mode != SELECT_MODE_TEST_ONLY)
		bound_shed_price(&test);
	if (args->mode == SELECT_MODE_RUN_NOW)
		return run_now(&test);
	return args->mode == SELECT_MODE_WILL_RUN
		       ? will_run(&test, args->window)
		       : can_ever_run(&test);
}

/* A moment later it would be priced at its share, and now only in full. */
static bool awaits_a_node(const job_test_args_t *args)
{
	const demand_t *demand;
	request_t request;

	if (args->mode != SELECT_MODE_RUN_NOW || !confirm_is_on())
		return false;
	job_named_request(args->job, &request);
	demand = request_find(&request, site.model->enforced);
	return (site.model->throttle.plan_at ||
		(demand && demand->share != 100)) &&
	       confirm_is_imminent(args->nodes);
}

static int test_job(sched_t *sched, const job_test_args_t *args)
{
	uint64_t key = repeat_key(args);
	int rc;

	if (repeat_answer(key, args, &rc))
		return rc;
	rc = test_afresh(sched, args);
	repeat_note(key, args, rc);
	return rc;
}

/* A reservation picks its nodes as a job with no id, even in start-up. */
static int test_reservation(const job_test_args_t *given)
{
	static const request_t nothing;
	job_test_args_t fewest = *given, *args = &fewest;
	selector_args_t pick = { .mode = MODE_WILL_RUN, .request = &nothing };
	cons_tres_selector_t selector;
	selection_t result;
	bool found;

	if (args->mode != SELECT_MODE_WILL_RUN)
		return stock_test(args);
	/* From 26.05 Slurm asks for all it may, which spreads the cores. */
	fewest.req_nodes = fewest.min_nodes;
	cons_tres_selector_init(&selector, args);
	found = selector.selector.select(&selector.selector, &pick, &result);
	cons_tres_selector_finish(&selector, found, NULL);
	return found ? SLURM_SUCCESS : selector.error;
}

int strata_select_job_test(job_test_args_t *args)
{
	job_record_t *job = args->job;
	int rc;

	if (!job->details)
		return EINVAL;
	args->memory = job->details->pn_min_memory;
	site_lock();
	job_restore_request(job);
	if (!job->job_id)
		rc = test_reservation(args);
	else if (!job_sync_sched() || awaits_a_node(args) ||
		 (args->mode == SELECT_MODE_RUN_NOW && readings_are_imminent()))
		rc = ESLURM_NODES_BUSY;
	else if ((args->mode == SELECT_MODE_RUN_NOW ||
		  (job->bit_flags & BACKFILL_TEST)) &&
		 licenses_hold_if_unservable(job))
		rc = ESLURM_LICENSES_UNAVAILABLE;
	else
		rc = test_job(job_sync_sched(), args);
	site_unlock();
	return rc;
}
