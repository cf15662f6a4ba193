/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Seeded random queues, STRATA_INSTANCES / 400 of each kind. */
#include "judge.h"
#include "passes.h"

#define STEPS 120

static bool one_in(uint64_t *seed, int count)
{
	return !random_below(seed, count);
}

static driver_t *random_cluster(uint64_t *seed)
{
	int caps[] = { 6 + random_below(seed, 12), 6 + random_below(seed, 12),
		       10 + random_below(seed, 12), 3, 3 };

	return driver_create(
		caps, &(sched_config_t) { .bf_window = MINUTES(1440),
					  .plan_lifetime = MINUTES(30) });
}

static c_job_t plain_job(uint64_t *seed)
{
	c_job_t job = { .size = 1 + random_below(seed, one_in(seed, 3) ? 6 : 2),
			.limit = MINUTES(1 + random_below(seed, 90)) };

	job.power = one_in(seed, 5)
			    ? 0
			    : 1 + random_below(seed, MAX(8 / job.size, 1));
	if (one_in(seed, 3)) {
		job.share = 1 + random_below(seed, 100 / (1 + job.size / 3));
		job.power = 0;
	}
	job.link = one_in(seed, 3) ? 1 + random_below(seed, 2) : 0;
	job.tasks = one_in(seed, 6) ? 2 + random_below(seed, 3) : 1;
	return job;
}

static void submit_any_job(driver_t *driver, uint64_t *seed)
{
	c_job_t job = plain_job(seed);

	job.runs_for = 1 + random_below(seed, (int) job.limit);
	job.priority = 1 + random_below(seed, 20);
	job.partitions[0] = (c_partition_t) { one_in(seed, 4) ? 0x3f : C_ALL,
					      one_in(seed, 4) };
	if (one_in(seed, 6))
		job.partitions[1] =
			(c_partition_t) { 0xfc, random_below(seed, 2) };
	if (one_in(seed, 8))
		job.reservation = random_below(
			seed, driver->cluster.reservation_count + 1);
	job.no_reserve = one_in(seed, 12);
	job.is_limited = one_in(seed, 20);
	driver_submit(driver, job);
}

static void lose_or_mend_a_node(driver_t *driver, uint64_t *seed)
{
	cluster_t *cluster = &driver->cluster;

	cluster->down = cluster->down ? 0 : 1U << random_below(seed, C_NODES);
	for (int id = 1; id <= cluster->job_count; id++) {
		if (cluster->jobs[id].state == RUNNING &&
		    cluster->jobs[id].nodes & cluster->down)
			driver_stop(driver, &cluster->jobs[id]);
	}
}

static void disturb(driver_t *driver, uint64_t *seed)
{
	cluster_t *cluster = &driver->cluster;
	c_job_t *job =
		&cluster->jobs[1 + random_below(seed, cluster->job_count)];
	time_t start = cluster->now + MINUTES(random_below(seed, 90));

	if (one_in(seed, 8))
		lose_or_mend_a_node(driver, seed);
	if (one_in(seed, 15) && cluster->reservation_count < C_RESERVATIONS)
		driver_reserve(driver, (c_reservation_t) {
					       random_below(seed, HALL + 1),
					       1 + random_below(seed, 6), start,
					       start + MINUTES(45) });
	if (one_in(seed, 3))
		job->is_held = !job->is_held;
	else if (one_in(seed, 2))
		driver_stop(driver, job);
}

static void add_counts(driver_counts_t *total, const driver_counts_t *some)
{
	total->starts += some->starts;
	total->preemptions += some->preemptions;
	total->forecasts += some->forecasts;
	total->cut_short += some->cut_short;
	total->plans_kept += some->plans_kept;
	total->waits_for_plan += some->waits_for_plan;
}

START_TEST(every_answer_is_the_references)
{
	uint64_t seed = setting("STRATA_SEED", 1);
	long queues = setting("STRATA_INSTANCES", 40000) / 400;
	driver_counts_t total = { 0 };

	for (int i = 0; i < queues; i++) {
		driver_t *driver = random_cluster(&seed);

		driver->cluster.preempts = i % 2;
		driver->epilog = i % 3 ? 0 : 90;
		for (int step = 0; step < STEPS; step++) {
			if (!step || one_in(&seed, 2))
				submit_any_job(driver, &seed);
			disturb(driver, &seed);
			pass_main(driver);
			if (one_in(&seed, 2))
				pass_backfill(driver);
			driver_wait(driver, random_below(&seed, 600));
		}
		add_counts(&total, &driver->counts);
		driver_destroy(driver);
	}
	printf("queues: %ld starts, %ld victims, %ld forecasts of which %ld cut short\n",
	       total.starts, total.preemptions, total.forecasts,
	       total.cut_short);
	ck_assert_int_gt(total.preemptions, queues);
	ck_assert_int_gt(total.plans_kept, 10 * queues);
	ck_assert_int_gt(total.waits_for_plan, queues);
	ck_assert_int_lt(total.cut_short, total.forecasts / 100);
}
END_TEST

static c_job_t *first_waiting(cluster_t *cluster)
{
	for (int id = 1; id <= cluster->job_count; id++) {
		if (cluster->jobs[id].state == PENDING)
			return &cluster->jobs[id];
	}
	return NULL;
}

/*
 * From outside, knowing nothing of plans: in a first-come queue, no later job
 * ever moves the earliest start of the one at the head. Odd rounds have no
 * backfill.
 */
START_TEST(the_head_of_the_queue_is_never_delayed)
{
	static c_outlook_t alone;
	uint64_t seed = setting("STRATA_SEED", 1);
	long queues = setting("STRATA_INSTANCES", 40000) / 400, overtaken = 0;

	for (int i = 0; i < queues; i++) {
		driver_t *driver = random_cluster(&seed);
		cluster_t *cluster = &driver->cluster;

		for (int step = 0; step < STEPS; step++) {
			c_job_t job = plain_job(&seed), *head;
			long starts = driver->counts.starts;
			time_t before;

			job.runs_for = 1 + random_below(&seed, (int) job.limit);
			driver_submit(driver, job);
			head = first_waiting(cluster);
			job = *head;
			alone.job = head;
			before = cluster_earliest(cluster, &alone, C_ALL,
						  cluster->now, 0);
			if (!before)
				driver_stop(driver, head);
			pass_main(driver);
			if (i % 2 == 0)
				pass_backfill(driver);
			if (head->state == PENDING &&
			    head->tasks == job.tasks) {
				REQUIRE(cluster_earliest(cluster, &alone, C_ALL,
							 cluster->now, 0) <=
					MAX(before, cluster->now));
				overtaken += driver->counts.starts > starts;
			}
			driver_wait(driver, random_below(&seed, 900));
		}
		driver_destroy(driver);
	}
	ck_assert_int_gt(overtaken, queues);
}
END_TEST

void add_queue_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "queues");

	tcase_add_test(tests, every_answer_is_the_references);
	tcase_add_test(tests, the_head_of_the_queue_is_never_delayed);
}
