/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Limits as claims and as comments, and the choice of jobs to shed. */
#include "support.h"

#include "power/power.h"

#define HORIZON 40
#define MOST_JOBS 9
#define NOW 100

enum {
	RACK1,
	RACK2,
	HALL,
	LAYERS
};

/* Each rack leaves 400 for jobs, and the hall 700. */
static model_t *load_site(void)
{
	return load_good((texts_t) {
		.resources =
			"- resource: power\n  mode: MODE_3\n"
			"  rates: [{nodes: \"n[1-4]\", idle: 50}]\n  layers:\n"
			"  - {layer_name: \"r[1-2]\", nodes: \"n[1-4]\", count: 500}\n"
			"  - {layer_name: hall, nodes: \"n[1-4]\", count: 1000, base: [{name: b, value: 100}]}\n" });
}

START_TEST(reads_version_1)
{
	model_t *model = load_site();
	limit_t limit = {
		.start = 5, .end = 9, .resv_id = 7, .reservation = "kept"
	};
	char *text;

	ck_assert(limit_read(
		model,
		"strata/1 limit layer=power/hall later=1 count=600 shed=due",
		&limit));
	ck_assert(limit.layer == HALL && limit.shed == SHED_DUE &&
		  limit.start == 5 && limit.end == 9);
	ck_assert_int_eq(limit.resv_id, 7);
	ck_assert_pstr_eq(limit.reservation, "kept");
	ck_assert_int_eq(limit_capacity(model, &limit), 300);
	ck_assert_int_eq(limit_shed_time(&limit, 30), 5 - 45);
	ck_assert_str_eq(text = limit_write(&limit),
			 "strata/1 limit layer=power/hall count=600 shed=due");
	ck_assert(!limit_read(model, NULL, &limit) &&
		  !limit_read(model, "maintenance", &limit));
	ck_assert(limit_read(
		model, "strata/1 limit layer=power/hall count=x shed", &limit));
	ck_assert(limit.layer == NONE && limit.shed == SHED_NO);
	ck_assert(limit_read(model, "strata/1 limit layer=power/gone count=5",
			     &limit) &&
		  limit.layer == NONE);
	xfree(text);
	model_destroy(model);
}
END_TEST

static int64_t lowest_at(const model_t *model, const limit_t *limits, int count,
			 int layer, time_t time)
{
	int64_t lowest = model->layers[layer].count;

	for (int i = 0; i < count; i++) {
		if (limits[i].layer == layer && limits[i].start <= time &&
		    time < limits[i].end)
			lowest = MIN(lowest, limits[i].count);
	}
	return MAX(lowest - (layer == HALL ? 300 : 100), 0);
}

START_TEST(the_lowest_holds_at_each_time)
{
	model_t *model = load_site();
	uint64_t seed = 1;

	for (int round = 0; round < 500; round++) {
		ledger_t *ledger = ledger_create(model);
		int count = random_below(&seed, 7);
		limit_t limits[6];
		int64_t room[LAYERS];

		for (int i = 0; i < count; i++) {
			time_t start = NOW - 5 + random_below(&seed, HORIZON);

			limits[i] = (limit_t) {
				random_below(&seed, LAYERS + 1) - 1,
				random_below(&seed, 1100), SHED_NO, start,
				random_below(&seed, 4)
					? start + random_below(&seed, HORIZON)
					: LIMIT_ENDLESS
			};
		}
		limits_claim(ledger, limits, count);
		ck_assert_ptr_null(ledger_check(ledger));
		for (time_t time = NOW; time < NOW + 2 * HORIZON; time++) {
			room_over(ledger,
				  &(viewpoint_t) { .now = NOW,
						   .start = time,
						   .end = time + 1 },
				  room);
			for (int layer = 0; layer < LAYERS; layer++)
				ck_assert_int_eq(room[layer],
						 lowest_at(model, limits, count,
							   layer, time));
		}
		ledger_destroy(ledger);
	}
	model_destroy(model);
}
END_TEST

static charge_t relief_of(arena_t *arena, int rack, int amount)
{
	debit_t debits[] = { { rack, amount }, { HALL, amount } };

	return (charge_t) { arena_copy(arena, debits, sizeof(debits)), 2 };
}

START_TEST(victims_go_in_the_stated_order)
{
	model_t *model = load_site();
	shed_job_t jobs[] = {
		{ 1, .priority = 9, .work = 1 },
		{ 2, .priority = 6 },
		{ 3, .priority = 5, .work = 7 },
		{ 4, .priority = 5, .work = 2 },
		{ 5, .priority = 99, .is_preemptable = true },
		{ 6, .priority = 999, .overdraws = true },
		{ 7, .is_leaving = true },
		{ 8, .end = NOW + 5 },
	};
	shed_victim_t *victims;

	for (int i = 0; i < COUNT_OF(jobs); i++)
		jobs[i].relief = relief_of(model->arena, RACK1, 10);
	for (int count = 0; count <= 7; count++) {
		ck_assert_int_eq(
			shed_choose(model->arena, model, jobs, COUNT_OF(jobs),
				    (int64_t[]) { 0, 0, 20 + 10 * count },
				    NOW + 5, NOW, &victims),
			MIN(count, 6));
		for (int i = 0; i < MIN(count, 6); i++)
			ck_assert(victims[i].id == (uint32_t) (6 - i) &&
				  victims[i].layer == HALL);
	}
	model_destroy(model);
}
END_TEST

/* By layer, if the jobs whose ids are in the mask go. */
static void excess_after(const shed_job_t *jobs, int count,
			 const int64_t *excess, unsigned mask, int64_t *left)
{
	memcpy(left, excess, LAYERS * sizeof(*left));
	for (int i = 0; i < count; i++) {
		for (int j = 0;
		     (mask >> jobs[i].id & 1) && j < jobs[i].relief.count; j++)
			left[jobs[i].relief.at[j].layer] -=
				jobs[i].relief.at[j].amount;
	}
}

/* Jobs of one id are the components of one job. */
START_TEST(enough_go_and_none_without_need)
{
	model_t *model = load_site();
	uint64_t seed = 2;

	for (int round = 0; round < 5000; round++) {
		int count = random_below(&seed, MOST_JOBS + 1), chosen;
		int64_t excess[LAYERS], best[LAYERS], left[LAYERS],
			spared[LAYERS];
		shed_job_t jobs[MOST_JOBS];
		shed_victim_t *victims;
		unsigned mask = 0;

		for (int i = 0; i < count; i++)
			jobs[i] = (shed_job_t) {
				1 + random_below(&seed, 12),
				relief_of(model->arena, random_below(&seed, 2),
					  random_below(&seed, 9)),
				.priority = random_below(&seed, 4)
			};
		for (int layer = 0; layer < LAYERS; layer++)
			excess[layer] = random_below(&seed, 24) - 10;
		chosen = shed_choose(model->arena, model, jobs, count, excess,
				     NOW, NOW, &victims);
		for (int i = 0; i < chosen; i++)
			mask |= 1U << victims[i].id;
		excess_after(jobs, count, excess, ~0U, best);
		excess_after(jobs, count, excess, mask, left);
		for (int layer = 0; layer < LAYERS; layer++)
			ck_assert_int_eq(MAX(left[layer], 0),
					 MAX(best[layer], 0));
		for (int i = 0; i < chosen; i++) {
			excess_after(jobs, count, excess,
				     mask & ~(1U << victims[i].id), spared);
			ck_assert_int_gt(spared[victims[i].layer],
					 MAX(left[victims[i].layer], 0));
		}
	}
	model_destroy(model);
}
END_TEST

void add_limit_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "limit");

	tcase_add_test(tests, reads_version_1);
	tcase_add_test(tests, the_lowest_holds_at_each_time);
	tcase_add_test(tests, victims_go_in_the_stated_order);
	tcase_add_test(tests, enough_go_and_none_without_need);
}
