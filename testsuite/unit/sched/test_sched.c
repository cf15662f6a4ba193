/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The scheduler's rules, one by one. The hall has 4000, and no rack binds. */
#include "judge.h"
#include "passes.h"
#include "sched/backfill/backfill.h"
#include "sched/sched.h"

#define LIFETIME 130

static driver_t *driver;

static void set_up(void)
{
	driver = driver_create((int[]) { 4000, 4000, 4000, 9, 9 },
			       &(sched_config_t) { .bf_window = MINUTES(1440),
						   .plan_lifetime = LIFETIME });
}

static void tear_down(void)
{
	driver_destroy(driver);
}

static c_job_t *submit(int size, int power, int minutes)
{
	return driver_submit(
		driver, (c_job_t) { size, power, .limit = MINUTES(minutes) });
}

static c_job_t *run(int size, int power, int minutes)
{
	c_job_t *job = submit(size, power, minutes);

	ck_assert_int_eq(driver_try(driver, job, job->partitions, C_ALL),
			 RUN_NOW);
	return job;
}

static void run_both(void)
{
	pass_main(driver);
	pass_backfill(driver);
	pass_main(driver);
}

static time_t planned_start(const c_job_t *job, int task)
{
	const claim_t *claim = driver_plan(driver, job, task);

	return claim ? claim->start - EPOCH : NONE;
}

START_TEST(each_array_task_has_a_plan)
{
	c_job_t *array, *late;

	run(2, 1000, 10);
	array = driver_submit(driver, (c_job_t) { 4, 1000, .tasks = 9 });
	late = submit(1, 1000, 30);
	run_both();
	ck_assert_int_eq(late->state, PENDING);
	for (int task = 0; task < 3; task++)
		ck_assert_int_eq(planned_start(array, task),
				 MINUTES(10 + 60 * task));
	driver_wait(driver, MINUTES(10) - 1);
	ck_assert_int_eq(driver_try(driver, array, array->partitions, C_ALL),
			 RUN_NOW);
	ck_assert_int_eq(planned_start(array, 0), MINUTES(70));
	ck_assert_int_eq(planned_start(array, 2), NONE);
}
END_TEST

START_TEST(of_equal_starts_the_higher_partition_counts)
{
	c_job_t *both, *late;

	run(2, 1000, 10);
	both = driver_submit(
		driver,
		(c_job_t) { 4, 1000,
			    .partitions = { { C_ALL, 2 }, { C_ALL, 0 } } });
	late = driver_submit(
		driver, (c_job_t) { 1, 1000, .partitions = { { C_ALL, 1 } } });
	run_both();
	ck_assert_int_eq(driver_plan(driver, both, 0)->priority >> 32, 2);
	ck_assert_int_eq(late->state, PENDING);
}
END_TEST

START_TEST(planned_nodes_are_kept_from_a_long_job)
{
	c_job_t *waiting, *lengthy, *brief;

	run(2, 2000, 10);
	waiting = submit(6, 500, 60);
	lengthy = submit(4, 0, 600);
	brief = submit(4, 0, 5);
	pass_main(driver);
	ck_assert_int_eq(planned_start(waiting, 0), MINUTES(10));
	ck_assert_int_eq(
		driver_try(driver, lengthy, lengthy->partitions, C_ALL),
		WAIT_FOR_PLAN);
	ck_assert_int_eq(driver_try(driver, brief, brief->partitions, C_ALL),
			 RUN_NOW);
}
END_TEST

enum {
	BY_DRAIN,
	BY_HOLD,
	BY_LIMIT,
	BY_CANCEL,
	BY_UPDATE,
	BY_NEGLECT,
	WAYS
};

START_TEST(a_plan_goes)
{
	c_job_t *waiting;

	run(1, 1000, 10);
	waiting = submit(8, 500, 60);
	pass_main(driver);
	driver_wait(driver, LIFETIME);
	ck_assert_int_eq(planned_start(waiting, 0), MINUTES(10));
	driver->cluster.down = _i == BY_DRAIN ? 0x80 : 0;
	waiting->is_held = _i == BY_HOLD;
	waiting->is_eligible = _i != BY_LIMIT;
	if (_i == BY_CANCEL)
		driver_stop(driver, waiting);
	if (_i == BY_UPDATE)
		sched_forget_plans(driver->sched, waiting->id);
	driver_wait(driver, _i == BY_NEGLECT);
	ck_assert_int_eq(planned_start(waiting, 0), NONE);
}
END_TEST

START_TEST(a_limit_ends_backfills_plan_between_cycles)
{
	c_job_t *waiting;

	run(2, 1000, 10);
	waiting = driver_submit(
		driver,
		(c_job_t) { 4, 1000,
			    .partitions = { { C_ALL, 1 }, { C_ALL, 0 } } });
	pass_backfill(driver);
	waiting->is_eligible = false;
	waiting->last_queue = _i;
	ck_assert_int_eq(planned_start(waiting, 0), _i ? MINUTES(10) : NONE);
}
END_TEST

START_TEST(backfill_heeds_no_plan_of_a_job_that_it_passed_over)
{
	c_job_t *waiting, *late;

	run(1, 1000, 10);
	waiting = submit(8, 500, 60);
	run_both();
	waiting->partitions[0].nodes = 0;
	late = submit(1, 1000, 60);
	pass_backfill(driver);
	ck_assert_int_eq(late->state, RUNNING);
	ck_assert_int_eq(planned_start(waiting, 0), NONE);
}
END_TEST

enum {
	BY_AGE,
	BY_PRIORITY,
	BY_QOS,
	BY_NO_RESERVE,
	BY_WINDOW,
	THRESHOLDS
};

START_TEST(a_job_that_may_not_reserve_has_no_plan)
{
	sched_config_t *config = &driver->sched->config;
	c_job_t *waiting, *late;

	run(2, 1000, 10);
	waiting = submit(4, 1000, 60);
	late = submit(1, 1000, 30);
	config->bf_min_age_reserve = _i == BY_AGE ? 300 : 0;
	config->bf_min_prio_reserve =
		_i == BY_PRIORITY ? waiting->priority + 1 : 0;
	config->bf_window = MINUTES(_i == BY_WINDOW ? 9 : 1440);
	waiting->is_limited = _i == BY_QOS;
	waiting->no_reserve = _i == BY_NO_RESERVE;
	pass_main(driver);
	ck_assert_int_eq(late->state, RUNNING);
	pass_backfill(driver);
	ck_assert_int_eq(planned_start(waiting, 0), NONE);
}
END_TEST

START_TEST(a_yielding_job_takes_planned_power_but_not_reserved)
{
	c_job_t *yielding;

	driver->cluster.preempts = true;
	run(2, 1000, 10);
	submit(4, 1000, 60);
	yielding = driver_submit(driver,
				 (c_job_t) { 1, 1000, .no_reserve = true });
	if (_i)
		driver_reserve(driver, (c_reservation_t) {
					       HALL, 3500, EPOCH + MINUTES(50),
					       EPOCH + MINUTES(55) });
	run_both();
	ck_assert_int_eq(yielding->state, _i ? PENDING : RUNNING);
}
END_TEST

START_TEST(victims_power_is_kept_for_the_preemptor)
{
	c_job_t *small = run(1, 500, 60), *large = run(1, 3000, 60), *urgent,
		*late;

	driver->cluster.preempts = true;
	driver->epilog = 30;
	urgent = driver_submit(
		driver, (c_job_t) { 1, 3500, .partitions = { { 0x80, 1 } } });
	late = submit(1, 400, 60);
	run_both();
	ck_assert(small->state == RUNNING && large->state == COMPLETING);
	ck_assert(urgent->state == PENDING && late->state == PENDING);
	driver_wait(driver, 30);
	pass_main(driver);
	ck_assert(urgent->state == RUNNING && small->state == RUNNING);
}
END_TEST

START_TEST(components_fit_together_even_without_reserving)
{
	c_job_t part = { 1, 1500, .het_job_id = 2, .no_reserve = _i }, *leader,
		*second;
	uint32_t nodes = C_ALL;
	queue_entry_t entry;

	run(1, 2000, 10);
	leader = driver_submit(driver, part);
	second = driver_submit(driver, part);
	driver->cycle = EPOCH;
	driver->in_cycle = leader->is_reserved = true;
	ck_assert_int_eq(driver_forecast(driver, leader, leader->partitions,
					 &nodes, 0, 0),
			 EPOCH);
	driver->turn++;
	entry_open(&entry, driver, second, second->partitions, ~nodes);
	ck_assert_int_eq(sched_will_run(driver->sched, &entry.described,
					&entry.selector, 0, 0, EPOCH)
				 .start,
			 EPOCH + MINUTES(10));
	entry_close(&entry);
	ck_assert_int_eq(driver_plan(driver, leader, 0)->plan.het_only, _i);
}
END_TEST

START_TEST(only_a_new_job_is_turned_away_for_a_cap)
{
	c_job_t *job = submit(5, 1000, 60);
	run_verdict_t verdict;
	queue_entry_t entry;

	entry_open(&entry, driver, job, job->partitions, C_ALL);
	entry.described.is_new = _i;
	ck_assert(sched_can_ever_run(driver->sched, &entry.described,
				     &entry.selector, EPOCH) == !_i);
	sched_run_now(driver->sched, &entry.described, &entry.selector, EPOCH,
		      &verdict);
	ck_assert_int_eq(verdict.kind, _i ? WAIT_FOR_NODES : WAIT_FOR_LAYER);
	ck_assert_has(verdict.refusal.text, "5000 of power in layer hall");
	entry_close(&entry);
}
END_TEST

START_TEST(a_job_over_a_cap_does_not_hold_up_its_partition)
{
	c_job_t *job = submit(5, 1000, 60);

	ck_assert_int_eq(driver_try(driver, job, job->partitions, 0x0f),
			 WAIT_FOR_LAYER);
	job->power = 800;
	ck_assert_int_eq(driver_try(driver, job, job->partitions, 0x0f),
			 WAIT_FOR_NODES);
}
END_TEST

/* Rack a has room for so many nodes, and the selector would take all from it.
 */
START_TEST(a_blind_selector_is_narrowed_to_what_fits)
{
	c_job_t *job = submit(3, 100, 60);
	run_verdict_t verdict;
	queue_entry_t entry;

	driver->model->layers[driver->layers[RACK_A]].capacity = 100 * _i;
	entry_open(&entry, driver, job, job->partitions, C_ALL);
	entry.is_blind = true;
	sched_run_now(driver->sched, &entry.described, &entry.selector, EPOCH,
		      &verdict);
	ck_assert_int_eq(verdict.kind, RUN_NOW);
	ck_assert_int_eq(__builtin_popcount(entry_chosen(&entry) & 0x0f), _i);
	entry_close(&entry);
}
END_TEST

START_TEST(the_last_guard_counts_caps_and_not_plans)
{
	ints_t nodes = { (int[]) { 6, 7 }, 2 };
	c_job_t *job;
	shortfall_t shortfall;
	queue_entry_t entry;

	run(2, 1000, 10);
	submit(4, 1000, 60);
	run_both();
	job = submit(2, 1000 + _i, 60);
	entry_open(&entry, driver, job, job->partitions, C_ALL);
	ck_assert(sched_may_start(driver->sched, &entry.described, &nodes,
				  EPOCH, &shortfall) == !_i);
	ck_assert(!_i || (shortfall.need == 2002 && shortfall.room == 2000));
	entry_close(&entry);
}
END_TEST

static const struct {
	int reserved_from, planned_from;
	bool soft;
	uint32_t minutes;
} time_limits[] = {
	{ 0, 0, false, 90 },
	{ 40, 0, false, 40 },
	{ 0, 25, false, 25 },
	{ 40, 25, true, 40 },
};

START_TEST(a_time_min_job_ends_before_what_needs_its_power)
{
	time_t reserved = MINUTES(time_limits[_i].reserved_from);
	c_job_t *job;
	queue_entry_t entry;

	if (time_limits[_i].planned_from) {
		run(1, 500, time_limits[_i].planned_from);
		submit(4, 1000, 10);
		pass_main(driver);
	}
	if (reserved)
		driver_reserve(driver,
			       (c_reservation_t) { HALL, 3500, EPOCH + reserved,
						   EPOCH + 2 * reserved });
	driver->sched->config.time_min_as_soft_limit = time_limits[_i].soft;
	job = run(1, 1000, 5);
	entry_open(&entry, driver, job, job->partitions, C_ALL);
	ck_assert_int_eq(sched_fit_time_limit(driver->sched, &entry.described,
					      EPOCH, 5, 90, EPOCH),
			 time_limits[_i].minutes);
	entry_close(&entry);
}
END_TEST

/* More releases than the search tries one by one. */
START_TEST(a_long_search_still_finds_the_start)
{
	c_job_t *job = submit(1, 3901, 60);
	will_run_t answer;
	queue_entry_t entry;

	for (int i = 1; i <= 200; i++) {
		charge_t charge = { 0 };

		charge_add(&charge, driver->layers[RACK_A], 1);
		charge_add(&charge, driver->layers[RACK_B], 1);
		ledger_add(driver->sched->ledger, CLAIM_RESERVED, i, &charge)
			->resv_id = i;
		ledger_find(driver->sched->ledger, CLAIM_RESERVED, i)->end =
			EPOCH + i;
	}
	for (int i = RACK_A; i <= RACK_B; i++)
		driver->model->layers[driver->layers[i]].parent = NONE;
	entry_open(&entry, driver, job, job->partitions, C_ALL);
	answer = sched_will_run(driver->sched, &entry.described,
				&entry.selector, 0, 0, EPOCH);
	ck_assert(answer.cut_short);
	ck_assert_int_eq(answer.start, EPOCH + 101);
	entry_close(&entry);
}
END_TEST

void add_sched_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "sched");

	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(tests, each_array_task_has_a_plan);
	tcase_add_test(tests, of_equal_starts_the_higher_partition_counts);
	tcase_add_test(tests, planned_nodes_are_kept_from_a_long_job);
	tcase_add_loop_test(tests, a_plan_goes, 0, WAYS);
	tcase_add_loop_test(tests, a_limit_ends_backfills_plan_between_cycles,
			    0, 2);
	tcase_add_test(tests,
		       backfill_heeds_no_plan_of_a_job_that_it_passed_over);
	tcase_add_loop_test(tests, a_job_that_may_not_reserve_has_no_plan, 0,
			    THRESHOLDS);
	tcase_add_loop_test(tests,
			    a_yielding_job_takes_planned_power_but_not_reserved,
			    0, 2);
	tcase_add_test(tests, victims_power_is_kept_for_the_preemptor);
	tcase_add_loop_test(
		tests, components_fit_together_even_without_reserving, 0, 2);
	tcase_add_loop_test(tests, only_a_new_job_is_turned_away_for_a_cap, 0,
			    2);
	tcase_add_test(tests, a_job_over_a_cap_does_not_hold_up_its_partition);
	tcase_add_loop_test(tests, a_blind_selector_is_narrowed_to_what_fits, 0,
			    3);
	tcase_add_loop_test(tests, the_last_guard_counts_caps_and_not_plans, 0,
			    2);
	tcase_add_loop_test(tests,
			    a_time_min_job_ends_before_what_needs_its_power, 0,
			    COUNT_OF(time_limits));
	tcase_add_test(tests, a_long_search_still_finds_the_start);
}
