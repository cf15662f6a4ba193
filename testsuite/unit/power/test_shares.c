/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The rule for shares, against a plain reference and the definition of max-min
 * fairness.
 */
#include "support.h"

#include "throttle/throttle.h"

#define JOBS 8
#define LAYERS 6
#define STEPS 100

typedef struct {
	share_job_t jobs[JOBS];
	share_cost_t costs[JOBS][LAYERS];
	int count;
	int64_t room[LAYERS];
} share_case_t;

static int64_t cost_in(const share_job_t *job, int layer, int share)
{
	for (int i = 0; i < job->count; i++) {
		const share_cost_t *cost = &job->costs[i];
		int64_t watts = cost->least;

		if (cost->layer != layer)
			continue;
		if (share > job->minimum)
			watts += (cost->swing * (share - job->minimum) + 99 -
				  job->minimum) /
				 (100 - job->minimum);
		return MIN(watts, cost->most);
	}
	return 0;
}

static int64_t load_of(const share_case_t *one, int layer, const int *shares)
{
	int64_t load = 0;

	for (int i = 0; i < one->count; i++)
		load += cost_in(&one->jobs[i], layer, shares[i]);
	return load;
}

static int at_step(const share_job_t *job, int step)
{
	return MIN(job->minimum + (job->asked - job->minimum) * step / STEPS,
		   job->top);
}

/* Each job takes any set of the layers, so they nest and cross in every way. */
static void make_job(uint64_t *seed, share_case_t *one, int id)
{
	share_job_t *job = &one->jobs[id];
	int size = 1 << random_below(seed, 12);

	*job = (share_job_t) { 1 + random_below(seed, 100), .group = id,
			       .costs = one->costs[id] };
	job->asked =
		random_below(seed, 2)
			? 100
			: job->minimum + random_below(seed, 101 - job->minimum);
	job->top = random_below(seed, 5)
			   ? job->asked
			   : job->minimum +
				     random_below(seed, job->asked + 1 -
								job->minimum);
	job->is_exempt = !random_below(seed, 6);
	if (id && !random_below(seed, 6)) {
		job->group = one->jobs[id - 1].group;
		job->is_exempt = one->jobs[id - 1].is_exempt;
	}
	for (int layer = 0; layer < LAYERS; layer++) {
		int64_t least = random_below(seed, size),
			swing = random_below(seed, 2 * size);

		if (random_below(seed, 2))
			one->costs[id][job->count++] = (share_cost_t) {
				layer, least, swing,
				least + (random_below(seed, 4) ? swing
							       : swing / 2)
			};
	}
}

static void make_case(uint64_t *seed, share_case_t *one)
{
	int lowest[JOBS], highest[JOBS];

	one->count = 1 + random_below(seed, JOBS);
	for (int i = 0; i < one->count; i++) {
		make_job(seed, one, i);
		lowest[i] = one->jobs[i].minimum;
		highest[i] = one->jobs[i].top;
	}
	for (int layer = 0; layer < LAYERS; layer++) {
		int64_t least = load_of(one, layer, lowest);

		one->room[layer] =
			least + (load_of(one, layer, highest) - least) *
					(random_below(seed, 150) - 5) / 100;
	}
}

static bool is_blocked(const share_case_t *one, int id, const bool *is_full,
		       const int *shares, const int *next)
{
	for (int other = 0; other < one->count; other++) {
		const share_job_t *job = &one->jobs[other];

		for (int layer = 0;
		     job->group == one->jobs[id].group && layer < LAYERS;
		     layer++) {
			if (is_full[layer] &&
			    cost_in(job, layer, next[other]) >
				    cost_in(job, layer, shares[other]))
				return true;
		}
	}
	return false;
}

/* It sums every layer afresh at every step. */
static void reference(const share_case_t *one, int *shares)
{
	bool is_full[LAYERS] = { 0 }, has_stopped[JOBS] = { 0 };
	int next[JOBS];

	for (int i = 0; i < one->count; i++)
		shares[i] = one->jobs[i].minimum;
	for (int turn = 0; turn < 2 * STEPS; turn++) {
		for (int i = 0; i < one->count; i++)
			next[i] = has_stopped[i] || one->jobs[i].is_exempt !=
							    (turn < STEPS)
					  ? shares[i]
					  : at_step(&one->jobs[i],
						    turn % STEPS + 1);
		for (int layer = 0; layer < LAYERS; layer++)
			is_full[layer] |=
				load_of(one, layer, next) > one->room[layer];
		for (int i = 0; i < one->count; i++)
			has_stopped[i] |=
				is_blocked(one, i, is_full, shares, next);
		for (int i = 0; i < one->count; i++)
			shares[i] = has_stopped[i] ? shares[i] : next[i];
	}
}

static bool is_legal(const share_case_t *one, const int *shares)
{
	int lowest[JOBS];
	bool is_within = true;

	for (int i = 0; i < one->count; i++) {
		lowest[i] = one->jobs[i].minimum;
		is_within &=
			shares[i] >= lowest[i] && shares[i] <= one->jobs[i].top;
	}
	for (int layer = 0; layer < LAYERS; layer++)
		is_within &= load_of(one, layer, shares) <=
			     MAX(one->room[layer], load_of(one, layer, lowest));
	return is_within;
}

/*
 * The layer has no room for one more point for all, and nobody in it stands
 * above that step.
 */
static bool is_bottleneck(const share_case_t *one, const int *shares, int layer,
			  bool is_exempt, int step)
{
	int higher[JOBS];

	for (int i = 0; i < one->count; i++) {
		const share_job_t *job = &one->jobs[i];
		int fair = job->is_exempt == is_exempt ? at_step(job, step)
			   : is_exempt		       ? job->minimum
						       : job->top;

		if (cost_in(job, layer, shares[i]) > cost_in(job, layer, fair))
			return false;
		higher[i] = MIN(shares[i] + 1, job->top);
	}
	return load_of(one, layer, higher) > one->room[layer];
}

/* Max-min fair: a job that is held down has a bottleneck, or its group has. */
static bool has_bottleneck(const share_case_t *one, const int *shares, int id)
{
	const share_job_t *job = &one->jobs[id];
	int step = 0;

	while (at_step(job, step) <= shares[id])
		step++;
	for (int other = 0; other < one->count; other++) {
		const share_job_t *part = &one->jobs[other];

		for (int i = 0; part->group == job->group && i < part->count;
		     i++) {
			if (is_bottleneck(one, shares, part->costs[i].layer,
					  job->is_exempt, step))
				return true;
		}
	}
	return false;
}

START_TEST(shares_are_legal_and_max_min_fair)
{
	long cases = setting("STRATA_INSTANCES", 100000), held_down = 0;

	for (long nth = 0; nth < cases; nth++) {
		uint64_t seed = setting("STRATA_SEED", 1) * 1000003 + nth;
		int shares[JOBS], expected[JOBS];
		share_case_t one;

		make_case(&seed, &one);
		shares_fill(one.jobs, one.count, one.room, LAYERS, shares);
		reference(&one, expected);
		if (memcmp(shares, expected, one.count * sizeof(int)) != 0 ||
		    !is_legal(&one, shares))
			ck_abort_msg(
				"case %ld is illegal, or differs from the reference",
				nth);
		for (int i = 0; i < one.count; i++) {
			held_down += shares[i] < one.jobs[i].top;
			if (shares[i] < one.jobs[i].top &&
			    !has_bottleneck(&one, shares, i))
				ck_abort_msg(
					"in case %ld, job %d is held down for nothing",
					nth, i);
		}
	}
	ck_assert_int_gt(held_down, cases);
}
END_TEST

START_TEST(what_a_full_rack_leaves_goes_to_the_rest_of_the_hall)
{
	const share_cost_t in_rack[] = { { 0, 400, 600, 1000 },
					 { 1, 400, 600, 1000 } };
	const share_job_t jobs[] = { { 40, 100, 100, false, 0, in_rack, 2 },
				     { 40, 100, 100, false, 1, in_rack + 1, 1 },
				     { 40, 70, 70, false, 2, in_rack + 1, 1 } };
	int shares[3];

	shares_fill(jobs, 3, (int64_t[]) { 500, 1900 }, 2, shares);
	ck_assert_int_eq(shares[0], 50);
	ck_assert_int_eq(shares[1], 80);
	ck_assert_int_eq(shares[2], 60);
}
END_TEST

void add_share_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "shares");

	tcase_add_test(tests, shares_are_legal_and_max_min_fair);
	tcase_add_test(tests,
		       what_a_full_rack_leaves_goes_to_the_rest_of_the_hall);
}
