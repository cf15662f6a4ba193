/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The sampled search against the full one, on both sides of each threshold. */
#include "fake_cons_tres.h"

#define HOUR 3600

typedef struct {
	job_record_t *job;
	select_mode_t mode;
	int power; /* on each node */
	list_t *preemptable;
} sampled_trial_t;

typedef struct {
	bool fits;
	bool is_proven; /* that it does not */
	uint64_t nodes; /* a hash of them */
	int count;
	time_t start; /* 0 is now */
	int victims;
	long examined;
	bool took_full_search;
} answer_t;

static void read_answer(const job_test_args_t *call, const selection_t *result,
			answer_t *answer)
{
	bitstr_t *usable = fake_usable(call->job, *call->victims);

	answer->nodes = hash_add_bits(0, call->nodes);
	answer->count = result->nodes.count;
	answer->victims = result->victims.count;
	if (call->mode == SELECT_MODE_WILL_RUN &&
	    result->start > time(NULL) + HOUR / 2)
		answer->start = result->start;
	if (call->mode == SELECT_MODE_RUN_NOW)
		ck_assert(bit_super_set(call->nodes, usable));
	FREE_NULL_BITMAP(usable);
}

static answer_t ask(const sampled_trial_t *trial, sample_use_t use)
{
	static const uint16_t modes[] = { SELECT_MODE_RUN_NOW,
					  SELECT_MODE_WILL_RUN,
					  SELECT_MODE_TEST_ONLY };
	const job_details_t *details = trial->job->details;
	list_t *victims = NULL;
	job_test_args_t call = { trial->job,	     bit_copy(up_node_bitmap),
				 details->min_nodes, details->max_nodes,
				 details->max_nodes, modes[trial->mode],
				 trial->preemptable, &victims };
	request_t request = { !!trial->power,
			      .at = { { 0, trial->power, false, NONE } } };
	int64_t room[1];
	selector_args_t args = { trial->mode,
				 NODES_OFFERED,
				 &request,
				 trial->power ? room : NULL,
				 .start = time(NULL),
				 .explain = trial->mode != MODE_WILL_RUN };
	uint64_t full = cons_tres_search_counts().full;
	answer_t answer = { .examined = -fake_examined };
	cons_tres_selector_t selector;
	selection_t result;

	room_when_empty(site.model, room);
	sample_set_use(use);
	call.memory = call.job->details->pn_min_memory;
	cons_tres_selector_init(&selector, &call);
	cons_tres_selector_take_sizes(&selector, trial->power);
	if ((answer.fits = selector.selector.select(&selector.selector, &args,
						    &result)))
		read_answer(&call, &result, &answer);
	answer.is_proven = result.refused && result.refusal.proven;
	answer.examined += fake_examined;
	answer.took_full_search = cons_tres_search_counts().full > full;
	cons_tres_selector_finish(&selector, false, NULL);
	FREE_NULL_BITMAP(call.nodes);
	return answer;
}

/* Returns the sampled search's answer. */
static answer_t compare(const sampled_trial_t *trial)
{
	answer_t full = ask(trial, SAMPLE_NEVER),
		 sampled = ask(trial, SAMPLE_IF_FASTER);

	ck_assert(full.took_full_search);
	ck_assert_int_eq(sampled.fits, full.fits);
	ck_assert_int_eq(sampled.count, full.count);
	ck_assert_int_eq(sampled.start, full.start);
	if (trial->mode == MODE_RUN_NOW)
		ck_assert_int_le(sampled.victims, full.victims);
	if (trial->mode == MODE_RUN_NOW && !full.victims)
		ck_assert_uint_eq(sampled.nodes, full.nodes);
	return sampled;
}

/* Jobs of up to so many nodes on that share of them. Returns the jobs. */
static list_t *fill(int percent, int most_nodes, uint64_t *seed)
{
	list_t *jobs = list_create(NULL);

	for (int first = 0, nodes; first < node_record_count; first += nodes) {
		nodes = 1 + random_below(seed, most_nodes);
		nodes = MIN(nodes, node_record_count - first);
		if (random_below(seed, 100) < percent)
			list_append(
				jobs,
				fake_start(first, nodes,
					   random_below(seed, FAKE_CORES),
					   time(NULL) +
						   (time_t) HOUR *
							   (1 +
							    random_below(seed,
									 40))));
	}
	return jobs;
}

static job_record_t *random_job(uint64_t *seed)
{
	int nodes = 1 + random_below(seed, 40);
	job_record_t *job = fake_job(nodes, random_below(seed, FAKE_CORES));

	if (!random_below(seed, 5)) {
		job->details->req_node_bitmap = bit_alloc(node_record_count);
		bit_set(job->details->req_node_bitmap,
			random_below(seed, node_record_count));
	}
	if (!random_below(seed, 5) && job->details->ntasks_per_node) {
		job->details->ntasks_per_node = 0;
		job->details->pn_min_cpus = 1;
	}
	return job;
}

/* Each question is asked again, so that the class cache answers it too. */
START_TEST(agrees_with_the_full_search)
{
	uint64_t seed = setting("STRATA_SEED", 1) + _i;
	int sampled = 0, later = 0, refused = 0;
	list_t *running;

	fake_open((fake_site_t) { 192, _i % 2, 3, 2000 });
	running = fill(_i < 2 ? 50 : 100, 6, &seed);
	for (int i = 0; i < 150; i++) {
		sampled_trial_t trial = { random_job(&seed), i % 3,
					  40 * random_below(&seed, 3) };
		answer_t first = compare(&trial);

		for (int again = 0; again < 2; again++)
			ck_assert_int_le(compare(&trial).examined,
					 first.examined);
		sampled += !first.took_full_search;
		later += first.start != 0;
		refused += !first.fits;
	}
	ck_assert_int_ge(sampled, 100);
	ck_assert_int_ge(refused, 3);
	if (_i >= 2)
		ck_assert_int_ge(later, 10);
	FREE_NULL_LIST(running);
	fake_close();
}
END_TEST

START_TEST(samples_only_if_that_spares_nodes)
{
	answer_t answer;

	fake_open((fake_site_t) { 4 + FEWEST_SPARED - !_i });
	answer = compare(&(sampled_trial_t) { fake_job(4, 0) });
	ck_assert(answer.fits);
	ck_assert_int_eq(answer.took_full_search, !_i);
	ck_assert_int_eq(answer.examined, _i ? 1 + 4 : node_record_count);
	fake_close();
}
END_TEST

START_TEST(checks_many_future_nodes_by_samples)
{
	time_t end = time(NULL) + HOUR;
	answer_t answer;

	fake_open((fake_site_t) { 192 });
	fake_start(0, 96, FAKE_CORES - 1, end);
	fake_start(96, 96, FAKE_CORES - 1, end + HOUR);
	answer = compare(&(sampled_trial_t) { fake_job(FEWEST_SPARED + _i, 2),
					      MODE_WILL_RUN });
	ck_assert(answer.fits && answer.start >= end &&
		  answer.start < end + HOUR);
	ck_assert_int_eq(answer.examined < FEWEST_SPARED, _i);
	fake_close();
}
END_TEST

START_TEST(a_partitions_cpu_limit_leaves_the_start_to_cons_tres)
{
	time_t end = time(NULL) + HOUR;
	sampled_trial_t trial = { .mode = MODE_WILL_RUN };
	answer_t answer;

	fake_open((fake_site_t) { 192 });
	fake_start(0, 16, FAKE_CORES - 1, end);
	fake_start(16, 176, FAKE_CORES - 1, end + HOUR);
	trial.job = fake_job(8, 2);
	trial.job->part_ptr->max_cpus_per_node = FAKE_CORES;
	answer = compare(&trial);
	ck_assert(answer.fits && answer.start == end);
	ck_assert_int_ge(answer.examined, node_record_count);
	fake_close();
}
END_TEST

START_TEST(samples_only_so_many_classes)
{
	fake_open(
		(fake_site_t) { 4 * MOST_CLASSES, .kinds = MOST_CLASSES + _i });
	ck_assert_int_eq(compare(&(sampled_trial_t) { fake_job(20, 2) })
				 .took_full_search,
			 _i);
	fake_close();
}
END_TEST

START_TEST(rechecks_a_rejection_on_few_nodes)
{
	answer_t answer;

	fake_open((fake_site_t) { MOST_RECHECKED + _i, .cap = 100 });
	answer = compare(
		&(sampled_trial_t) { fake_job(3, 0), MODE_TEST_ONLY, 40 });
	ck_assert(!answer.fits && answer.is_proven);
	ck_assert_int_eq(answer.took_full_search, !_i);
	fake_close();
}
END_TEST

/* The first so many nodes have a job to preempt, and the rest one that stays.
 */
static list_t *fill_with_victims(int count, int cores)
{
	list_t *victims = list_create(NULL);

	for (int i = 0; i < count; i++)
		list_append(victims,
			    fake_start(i, 1, cores, time(NULL) + 90 * HOUR));
	for (int i = count; i < node_record_count; i++)
		fake_start(i, 1, cores,
			   time(NULL) + (time_t) HOUR * (1 + i % 5));
	return victims;
}

START_TEST(finds_the_fewest_victims)
{
	bool is_many = _i % 2;
	int cores = _i / 2 ? 3 : 0;
	sampled_trial_t trial;
	answer_t answer;

	fake_open((fake_site_t) { 200 });
	trial = (sampled_trial_t) {
		fake_job(24, cores),
		.preemptable = fill_with_victims(
			FEWEST_VICTIM_NODES / 200 - !is_many, cores)
	};
	answer = compare(&trial);
	ck_assert_int_eq(answer.victims, 24);
	ck_assert_int_eq(answer.examined < 24 * 200, is_many);
	trial.job = fake_job(101, cores);
	ck_assert(!compare(&trial).fits);
	trial.mode = MODE_WILL_RUN;
	ck_assert_int_gt(compare(&trial).start, 0);
	trial.job = fake_job(24, cores);
	answer = compare(&trial);
	ck_assert(answer.fits && !answer.start && answer.victims == 24);
	FREE_NULL_LIST(trial.preemptable);
	fake_close();
}
END_TEST

static job_record_t *job_of_sizes(int least, int step, int most)
{
	job_record_t *job = fake_job(least, 0);

	job->details->max_nodes = most;
	job->details->job_size_bitmap = bit_alloc(most + 1);
	for (int size = least; size <= most; size += step)
		bit_set(job->details->job_size_bitmap, size);
	return job;
}

START_TEST(a_list_of_sizes_gets_the_largest)
{
	answer_t answer;

	fake_open((fake_site_t) { FEWEST_FOR_SIZES - !_i, .cap = 450 });
	answer = compare(
		&(sampled_trial_t) { job_of_sizes(10, 10, 90), .power = 10 });
	ck_assert_int_eq(answer.count, 40);
	ck_assert_int_eq(answer.took_full_search, !_i);
	fake_close();
}
END_TEST

START_TEST(a_list_of_sizes_gets_the_largest_that_starts_first)
{
	time_t end = time(NULL) + HOUR;
	answer_t answer;

	fake_open((fake_site_t) { FEWEST_FOR_SIZES, true });
	fake_start(0, 32, 0, end);
	fake_start(32, FEWEST_FOR_SIZES - 32, 0, end + HOUR);
	answer = ask(
		&(sampled_trial_t) { job_of_sizes(8, 16, 72), MODE_WILL_RUN },
		SAMPLE_IF_FASTER);
	ck_assert(answer.count == 24 && answer.start == end);
	ck_assert(!ask(&(sampled_trial_t) { job_of_sizes(8, 16, 72) },
		       SAMPLE_IF_FASTER)
			   .fits);
	fake_close();
}
END_TEST

START_TEST(notices_changed_hardware)
{
	sampled_trial_t trial;

	fake_open((fake_site_t) { 64 });
	trial = (sampled_trial_t) { fake_job(4, 0) };
	ck_assert(!compare(&trial).took_full_search);
	node_record_table_ptr[0]->real_memory++;
	ck_assert(compare(&trial).took_full_search);
	ck_assert(!compare(&trial).took_full_search);
	fake_close();
}
END_TEST

void add_sampled_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "sampled");

	tcase_add_loop_test(tests, agrees_with_the_full_search, 0, 4);
	tcase_add_loop_test(tests, samples_only_if_that_spares_nodes, 0, 2);
	tcase_add_loop_test(tests, checks_many_future_nodes_by_samples, 0, 2);
	tcase_add_test(tests,
		       a_partitions_cpu_limit_leaves_the_start_to_cons_tres);
	tcase_add_loop_test(tests, samples_only_so_many_classes, 0, 2);
	tcase_add_loop_test(tests, rechecks_a_rejection_on_few_nodes, 0, 2);
	tcase_add_loop_test(tests, finds_the_fewest_victims, 0, 4);
	tcase_add_loop_test(tests, a_list_of_sizes_gets_the_largest, 0, 2);
	tcase_add_test(tests,
		       a_list_of_sizes_gets_the_largest_that_starts_first);
	tcase_add_test(tests, notices_changed_hardware);
}
