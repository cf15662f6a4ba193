/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The wait for a tight place, with a fake clock, on two leaves of four. */
#include "timed_nodes.h"
#include "sched/backfill/backfill.h"
#include "sched/sched.h"
#include "support.h"

#define NODES 8
#define NOW 1000000
#define BOUND 600
#define TREE                                                                   \
	"SwitchName=a Nodes=n[0-3]\nSwitchName=b Nodes=n[4-7]\nSwitchName=top Switches=a,b\n"
#define POWER                                                                  \
	"- {resource: power, mode: MODE_3, layers: [{nodes: \"n[0-7]\", count: 9}]}"

static model_t *model;
static sched_t *sched;
static sched_job_t job;
static timed_node_t nodes[NODES];
static time_t now;

/* A node of each leaf is busy, so the job could start loosely. */
static void set_up(void)
{
	model = load_good((texts_t) { TREE, NULL, POWER });
	sched = sched_create(model, &(sched_config_t) { .bf_window = 86400,
							.plan_lifetime = 100 });
	job = (sched_job_t) { .id = 1,
			      .duration = 60,
			      .min_nodes = 4,
			      .max_nodes = 4,
			      .tight = { { TIGHT_LEAVES, BOUND },
					 .has_one_queue = true } };
	now = NOW;
	for (int i = 0; i < NODES; i++)
		nodes[i] =
			(timed_node_t) { i, .free_at = i % 4 ? 0
							     : NOW + 5000 + i };
}

static void tear_down(void)
{
	sched_destroy(sched);
	model_destroy(model);
}

static void open_selector(timed_selector_t *selector)
{
	timed_selector_init(selector, model, model_topology(model, NULL),
			    &(shape_t) { 4, 4, 4 }, nodes, NODES);
}

static run_verdict_t try_now(void)
{
	run_verdict_t verdict;
	timed_selector_t selector;

	open_selector(&selector);
	sched_run_now(sched, &job, &selector.selector, now, &verdict);
	timed_selector_clear(&selector);
	job.tight.since = verdict.tight.since;
	return verdict;
}

/* One try of backfill's, in seconds from NOW; NONE if it fails. */
static time_t try_until(time_t start, time_t end)
{
	timed_selector_t selector;
	will_run_t answer;

	open_selector(&selector);
	answer = sched_will_run(sched, &job, &selector.selector, NOW + start,
				end ? NOW + end : 0, now);
	timed_selector_clear(&selector);
	job.tight.since = answer.tight.since;
	return answer.start ? answer.start - NOW : NONE;
}

static time_t run_cycle(void)
{
	job.cycle++;
	return try_until(0, 0);
}

static void fill_until(time_t seconds)
{
	for (int i = 0; i < NODES; i++)
		nodes[i].free_at = i % 4 ? NOW + seconds : nodes[i].free_at;
}

START_TEST(it_waits_up_to_its_bound_and_no_longer)
{
	ck_assert_int_eq(try_now().kind, WAIT_FOR_TIGHT);
	now += BOUND - 1;
	ck_assert_int_eq(try_now().tight.until, NOW + BOUND);
	ck_assert(!sched_bound_is_due(sched, now++));
	ck_assert(sched_bound_is_due(sched, now));
	sched_take_bound(sched);
	ck_assert_int_eq(try_now().kind, RUN_NOW);
	ck_assert(!sched_bound_is_due(sched, now));
}
END_TEST

START_TEST(the_plan_is_the_earlier_of_tight_and_the_bound)
{
	job.request = (request_t) { _i, .at = { { 0, 1, false, NONE } } };
	ck_assert_int_eq(run_cycle(), BOUND);
	nodes[4].free_at = NOW + 200;
	ck_assert_int_eq(run_cycle(), 200);
	nodes[4].free_at = NOW + 9000;
	job.tight.latest = NOW + 100;
	ck_assert_int_eq(run_cycle(), 100);
	job.tight.option.bound = NONE;
	ck_assert_int_eq(run_cycle(), 5000);
}
END_TEST

START_TEST(later_tries_keep_the_bound_of_the_first)
{
	job.cycle = 1;
	fill_until(50);
	ck_assert_int_eq(try_until(0, 100), NONE);
	ck_assert_int_eq(try_until(100, 600), NONE);
	ck_assert_int_eq(try_until(600, 700), 50 + BOUND);
	ck_assert_int_eq(try_until(900, 0), 900);
}
END_TEST

START_TEST(only_a_job_ahead_puts_off_the_bound)
{
	fill_until(100);
	ck_assert_int_eq(run_cycle(), 100 + BOUND);
	fill_until(100 + BOUND);
	ck_assert_int_eq(run_cycle(), 100 + BOUND);
	fill_until(2000);
	ck_assert_int_eq(run_cycle(), 2000 + BOUND);
	now = NOW + 2001;
	fill_until(3000);
	ck_assert_int_eq(run_cycle(), 3000);
}
END_TEST

START_TEST(a_later_task_waits_anew_unless_it_could_have_started)
{
	job.tight.since = NOW - BOUND;
	job.tight.is_inherited = true;
	ck_assert_int_eq(run_cycle(), 0);
	fill_until(100);
	ck_assert_int_eq(run_cycle(), 100 + BOUND);
}
END_TEST

START_TEST(a_plan_for_tightness_holds_its_nodes)
{
	const claim_t *plan;

	job.request = (request_t) { 1, .at = { { 0, 1, false, NONE } } };
	nodes[4].free_at = NOW + 200;
	ck_assert_int_eq(try_now().kind, WAIT_FOR_TIGHT);
	plan = ledger_find(sched->ledger, CLAIM_PLANNED, job.id);
	ck_assert(plan && plan->plan.holds_nodes);
	ck_assert_int_eq(plan->start, NOW + 200);
	ck_assert_int_eq(plan->plan.nodes.at[0], 4);
}
END_TEST

START_TEST(it_does_not_wait_for_a_node_that_is_down)
{
	ck_assert_int_eq(try_now().kind, WAIT_FOR_TIGHT);
	nodes[0].is_down = nodes[4].is_down = true;
	sched_forget_plans(sched, job.id);
	ck_assert_int_eq(try_now().kind, RUN_NOW);
}
END_TEST

START_TEST(backfill_may_start_a_component_loosely)
{
	job.het_job_id = job.id;
	ck_assert_int_eq(run_cycle(), BOUND);
	ck_assert_int_eq(try_now().kind, RUN_NOW);
}
END_TEST

START_TEST(the_comment_has_the_wait_as_data)
{
	tight_note_t note = { NOW, _i ? FOREVER : NOW + BOUND, 2 };
	wait_t wait = tight_describe(model_topology(model, NULL),
				     _i ? TIGHT_SWITCH : TIGHT_LEAVES, &note),
	       read;
	char *record = record_waiting(model, &wait);

	ck_assert_str_eq(
		record,
		_i ? "strata/1 waiting: wants a tight place, under one switch of level 1 {data/1 tight_levels=2 until=0}"
		   : "strata/1 waiting: wants a tight place, on 2 leaves {data/1 tight_leaves=2 until=1000600}");
	ck_assert(record_awaits_tight(record) &&
		  record_read_wait(model, record, &read));
	ck_assert_mem_eq(&read.tight, &wait.tight, sizeof(wait.tight));
	ck_assert(!record_awaits_tight(
		"strata/1 waiting: x | {data/1 tight_leaves=2}"));
	xfree(wait.text);
	xfree(read.text);
	xfree(record);
}
END_TEST

static const struct {
	const char *parameters;
	tight_option_t option;
	bool is_bad;
} sites[] = {
	{ NULL, { TIGHT_NO, NONE } },
	{ "defer,strata_tight=leaves@240,bf_continue",
	  { TIGHT_LEAVES, 14400 } },
	{ "Strata_Tight=Switch", { TIGHT_SWITCH, NONE } },
	{ "strata_tight=leaves@0:30", { TIGHT_LEAVES, 30 } },
	{ "strata_tight=leaves@1-0", { TIGHT_LEAVES, 86400 } },
	{ "strata_tight,defer", { TIGHT_NO, NONE }, true },
	{ "strata_tight=leaves@", { TIGHT_NO, NONE }, true },
	{ "strata_tight=leaves@4h", { TIGHT_NO, NONE }, true },
	{ "strata_tight=leaves@71582789", { TIGHT_NO, NONE }, true },
	{ "strata_tight=no@1", { TIGHT_NO, NONE }, true },
};

START_TEST(the_sites_default_is_read)
{
	tight_option_t option;
	char *fault = tight_option_of_site(sites[_i].parameters, &option);

	ck_assert_int_eq(!!fault, sites[_i].is_bad);
	ck_assert_int_eq(option.kind, sites[_i].option.kind);
	ck_assert_int_eq(option.bound, sites[_i].option.bound);
	xfree(fault);
}
END_TEST

void add_tight_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "tight");

	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(tests, it_waits_up_to_its_bound_and_no_longer);
	tcase_add_loop_test(
		tests, the_plan_is_the_earlier_of_tight_and_the_bound, 0, 2);
	tcase_add_test(tests, later_tries_keep_the_bound_of_the_first);
	tcase_add_test(tests, only_a_job_ahead_puts_off_the_bound);
	tcase_add_test(tests,
		       a_later_task_waits_anew_unless_it_could_have_started);
	tcase_add_test(tests, a_plan_for_tightness_holds_its_nodes);
	tcase_add_test(tests, it_does_not_wait_for_a_node_that_is_down);
	tcase_add_test(tests, backfill_may_start_a_component_loosely);
	tcase_add_loop_test(tests, the_comment_has_the_wait_as_data, 0, 2);
	tcase_add_loop_test(tests, the_sites_default_is_read, 0,
			    COUNT_OF(sites));
}
