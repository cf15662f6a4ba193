/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From readings to claims, and to the decision to shed. */
#include "support.h"

#include "power/power.h"
#include "sched/sched.h"

#define PERIOD 10
#define NODES 4
#define IDLE 100
#define MOST 1000
#define LEAST 50
#define FULL 400

/* Passes after which a job that has stopped is out of every reading. */
#define SETTLED (METER_SETTLE_SECONDS / PERIOD + 2)

enum {
	HALL,
	FEED
};

typedef struct {
	model_t *model;
	sched_t *sched;
	meter_t *meter;
	time_t now;
	reading_t readings[NODES];
	int64_t excess[2];
	limit_t limit;
} rig_t;

static rig_t rig;

static void open_rig(const char *meter)
{
	char *text = xstrdup_printf(
		"- {resource: power, mode: MODE_3, minimum: %d, meter: %s, rates: [{nodes: \"n[0-3]\", idle: %d}],\n"
		"   layers: [{layer_name: hall, nodes: \"n[0-3]\", count: 1600}]}\n"
		"- {resource: feed, mode: MODE_3, follows: power, layers: [{layer_name: A, nodes: \"n[0-1]\", count: 5000}]}\n",
		LEAST, meter, IDLE);

	rig = (rig_t) { load_good((texts_t) { .resources = text }), .now = 1000,
			.limit.layer = NONE };
	rig.sched = sched_create(rig.model, &(sched_config_t) { 0 });
	rig.meter = meter_create(rig.sched->ledger, PERIOD, false, rig.now);
	xfree(text);
}

static void close_rig(void)
{
	meter_destroy(rig.meter);
	sched_destroy(rig.sched);
	model_destroy(rig.model);
}

/* With a comment, it is a job that an earlier controller had. */
static metered_job_t *track(uint32_t id, const char *hosts, int price,
			    const char *comment, bool keeps_trust)
{
	static const int leasts[NODES] = { LEAST, LEAST, LEAST, LEAST };
	int prices[NODES] = { price, price, price, price };
	ints_t nodes = nodes_named(rig.model, hosts);
	sched_job_t job = { id, .duration = 9999 };
	meter_note_t note;
	bool is_stored = record_read_meter(rig.model->arena, rig.model, comment,
					   &nodes, &note);

	if (price)
		job.request =
			(request_t) { 1, .at = { { 0, price, true, NONE } } };
	request_add_metered(rig.model->arena, rig.model, &job.request,
			    nodes.count);
	sched_charge(rig.sched, &job, &nodes, rig.now);
	return meter_track(rig.meter,
			   &(meter_entry_t) { id, &nodes, prices, leasts,
					      is_stored ? 0 : rig.now,
					      is_stored ? &note : NULL,
					      keeps_trust },
			   rig.now);
}

static metered_job_t *start(uint32_t id, const char *hosts, int price)
{
	return track(id, hosts, price, NULL, false);
}

static void end(uint32_t id)
{
	meter_forget(rig.meter, id, rig.now);
	sched_release(rig.sched, id);
}

/* A period passes. A node whose watts are NONE does not answer. Returns the
 * hall's use. */
static int64_t pass(int n0, int n1, int n2, int n3)
{
	int watts[NODES] = { n0, n1, n2, n3 };

	rig.now += PERIOD;
	for (int i = 0; i < NODES; i++) {
		if (watts[i] != NONE)
			rig.readings[i] =
				(reading_t) { watts[i],
					      rig.now + (i % 2 ? 86400 : -900),
					      MOST, FULL };
		meter_read(rig.meter, i, &rig.readings[i], rig.now);
	}
	while (meter_next_changed(rig.meter))
		continue;
	meter_end_round(rig.meter);
	overdraw_find(rig.meter, &rig.limit, 1, rig.now, rig.excess);
	ck_assert_ptr_null(ledger_check(rig.sched->ledger));
	return ledger_used(rig.sched->ledger)[HALL];
}

static void pass_times(int count, int n0, int n1, int n2, int n3)
{
	for (int i = 0; i < count; i++)
		pass(n0, n1, n2, n3);
}

static int prices_on(const int *price_of_job, int node)
{
	return price_of_job[node] + price_of_job[NODES + node] +
	       price_of_job[2 * NODES + node];
}

/* Job i + 1 runs on node i modulo NODES. A price of 0 is a free job, or none.
 */
START_TEST(a_node_counts_as_the_more_of_charge_and_draw)
{
	int prices[3 * NODES] = { 0 };
	uint64_t seed = 3;

	open_rig("true");
	for (int round = 0; round < 3000; round++) {
		int job = random_below(&seed, COUNT_OF(prices)), watts[NODES];
		int64_t hall = 0, feed = 0;

		end(job + 1);
		prices[job] = random_below(&seed, 2) * random_below(&seed, 300);
		if (prices[job] || random_below(&seed, 2))
			start(job + 1,
			      (const char *[]) { "n0", "n1", "n2",
						 "n3" }[job % NODES],
			      prices[job]);
		for (int i = 0; i < NODES; i++) {
			watts[i] = 1 + random_below(&seed, MOST);
			hall += MAX(prices_on(prices, i), watts[i] - IDLE);
			feed = i < 2 ? hall : feed;
		}
		ck_assert_int_eq(pass(watts[0], watts[1], watts[2], watts[3]),
				 hall);
		ck_assert_int_eq(ledger_used(rig.sched->ledger)[FEED], feed);
		ck_assert_int_eq(rig.meter->tallies[TALLY_MEASURED][HALL],
				 watts[0] + watts[1] + watts[2] + watts[3]);
	}
	close_rig();
}
END_TEST

START_TEST(trust_comes_with_time_and_follows_the_peak)
{
	open_rig("{trust_after: \"0:30\", margin: 20%}");
	start(1, "n[0-1]", 400);
	for (int i = 0; i < 3; i++)
		ck_assert_int_eq(pass(i ? 200 : 300, 110, IDLE, IDLE), 800);
	ck_assert_int_eq(pass(200, 110, IDLE, IDLE), 240 + LEAST);
	ck_assert_int_eq(pass(480, 110, IDLE, IDLE), 400 + LEAST);
	ck_assert_int_eq(pass(700, 110, IDLE, IDLE), 600 + LEAST);
	ck_assert_int_eq(pass(200, 110, IDLE, IDLE), 600 + LEAST);
	ck_assert_int_eq(meter_sum(meter_find(rig.meter, 1)).highest_claim,
			 600);
	start(1, "n1", 400);
	ck_assert_int_eq(pass(IDLE, 110, IDLE, IDLE), LEAST);
	close_rig();
}
END_TEST

START_TEST(a_reading_of_the_job_before_is_no_peak)
{
	open_rig("{trust_after: \"0:10\"}");
	rig.now += PERIOD - 1;
	start(1, "n0", 400);
	rig.now -= PERIOD - 1;
	ck_assert_int_eq(pass(900, IDLE, IDLE, IDLE), 800);
	ck_assert_int_eq(pass(200, IDLE, IDLE, IDLE), 110);
	close_rig();
}
END_TEST

#define CHARGED "strata/1 charged power:9 total=9 layers=hall:9"

/* Job 1 comes to a new meter, as its comment has it. */
static int64_t start_again(const char *meter, const char *hosts,
			   bool is_reconfigure)
{
	char *comment = xstrdup(CHARGED);

	meter_write_note(rig.meter, meter_find(rig.meter, 1), &comment);
	close_rig();
	open_rig(meter);
	track(1, hosts, 400, comment, is_reconfigure);
	xfree(comment);
	return ledger_used(rig.sched->ledger)[HALL];
}

START_TEST(a_spike_that_was_forgiven_stays_so)
{
	open_rig("true");
	start(1, "n[0-2]", 400);
	pass_times(3, 900, 300, 300, IDLE);
	ck_assert_int_eq(start_again("true", "n[0-2]", _i), 800 + 2 * 400);
	ck_assert_int_eq(pass(300, 300, 300, IDLE), 3 * 400);
	ck_assert_int_eq(start_again("true", "n[0-2]", _i), 3 * 400);
	close_rig();
}
END_TEST

START_TEST(trust_outlasts_a_reconfigure_and_no_restart)
{
	static const char trust[] = "{trust_after: \"0:30\"}";

	open_rig(trust);
	start(1, "n[0-2]", 400);
	pass_times(4, 200, 300, 700, IDLE);
	ck_assert_int_eq(start_again(trust, "n[0-2]", true), 110 + 220 + 600);
	ck_assert_int_eq(pass(150, 150, 150, IDLE), 110 + 220 + 400);
	ck_assert_int_eq(start_again(trust, "n[0-2]", true), 110 + 220 + 400);
	pass_times(4, NONE, NONE, NONE, IDLE);
	ck_assert_int_eq(ledger_used(rig.sched->ledger)[HALL], 3 * 400);
	pass(150, 150, 150, IDLE);
	ck_assert_int_eq(start_again(trust, "n[0-2]", false), 3 * 400);
	pass_times(4, 150, 150, 150, IDLE);
	ck_assert_int_eq(ledger_used(rig.sched->ledger)[HALL], 110 + 220 + 400);
	close_rig();
}
END_TEST

START_TEST(a_note_with_only_the_whole_claim_is_shared_out)
{
	open_rig("true");
	track(1, "n[0-1]", 400,
	      CHARGED "; {meter/1 peak=900 claim=1000 draw=990}", true);
	track(2, "n[2-3]", 400,
	      CHARGED "; {meter/1 peak=900 claim=800 draw=100}", true);
	ck_assert_int_eq(ledger_used(rig.sched->ledger)[HALL], 1000 + 800);
	close_rig();
}
END_TEST

START_TEST(suspension_earns_nothing)
{
	open_rig("{trust_after: \"0:10\"}");
	start(1, "n0", 400);
	start(2, "n1", 400);
	meter_set_activity(rig.meter, 2, ACTIVITY_SUSPENDED, rig.now);
	pass(200, 110, IDLE, IDLE);
	ck_assert_int_eq(pass(200, 110, IDLE, IDLE), 110 + 400);
	close_rig();
}
END_TEST

START_TEST(no_reading_is_the_charge_or_the_last_claim)
{
	int fault = (int[]) { 0, MOST + 1, NONE }[_i];

	open_rig("{trust_after: \"0:10\", shed: true}");
	start(1, "n[0-1]", 400);
	pass(200, 700, 150, IDLE);
	ck_assert_int_eq(pass(200, 700, 150, IDLE), 110 + 600 + 50);
	for (int i = 0; fault == NONE && i < 3; i++)
		ck_assert_int_eq(pass(fault, fault, fault, IDLE),
				 110 + 600 + 50);
	for (int i = 0; i < 3; i++) {
		ck_assert_int_eq(pass(fault, fault, fault, IDLE),
				 400 + 600 + 50);
		ck_assert(rig.meter->unmetered == 3 && !rig.excess[HALL]);
		ck_assert_int_eq(rig.meter->tallies[TALLY_MEASURED][HALL],
				 NODES * IDLE + 400 + 600 + 50);
	}
	ck_assert_int_eq(meter_sum(meter_find(rig.meter, 1)).draw, NONE);
	rig.readings[2] = (reading_t) { .is_off = true };
	ck_assert_int_eq(pass(200, 200, NONE, IDLE), 110 + 600);
	close_rig();
}
END_TEST

static void start_two(void)
{
	open_rig("{shed: true}");
	start(1, "n0", 400);
	start(2, "n1", 400);
	pass(500, 500, IDLE, IDLE);
}

START_TEST(shedding_takes_what_two_readings_show)
{
	start_two();
	pass(900, 900, IDLE, IDLE);
	ck_assert_int_eq(rig.excess[HALL], 0);
	pass(NONE, 900, IDLE, IDLE);
	ck_assert_int_eq(rig.excess[HALL], 0);
	pass(1000, 1000, IDLE, IDLE);
	ck_assert(rig.excess[HALL] == 400 && !rig.excess[FEED]);
	close_rig();
}
END_TEST

START_TEST(a_victim_that_is_slow_to_go_causes_no_shed_and_delays_none)
{
	start_two();
	start(3, "n2", 400);
	pass_times(3, 500, 900, 500, IDLE);
	ck_assert_int_eq(rig.excess[HALL], 400);
	meter_set_activity(rig.meter, 2, ACTIVITY_LEAVING, rig.now);
	for (int i = 0; i < 3 * SETTLED; i++) {
		pass(500, 900, 500, IDLE);
		rig.readings[1].is_completing = true;
		meter_read(rig.meter, 1, &rig.readings[1], rig.now);
		ck_assert_int_eq(rig.excess[HALL], 0);
	}
	pass_times(2, 1000, 900, 500, IDLE);
	ck_assert_int_eq(rig.excess[HALL], 100);
	close_rig();
}
END_TEST

START_TEST(a_reading_that_lags_counts_against_nobody)
{
	start_two();
	start(3, "n2", 400);
	pass_times(3, 600, 1000, 600, IDLE);
	end(2);
	for (int i = 0; i < METER_SETTLE_SECONDS / PERIOD; i++) {
		ck_assert_int_eq(pass(600, 1000, 600, IDLE), 500 + 900 + 500);
		ck_assert(!rig.excess[HALL] &&
			  !rig.meter->tallies[TALLY_PROVEN_STRAY][HALL]);
	}
	/* By now it is no lag, but it counts only as far as the node's rate. */
	pass_times(3, 600, 1000, 600, IDLE);
	ck_assert_int_eq(rig.excess[HALL],
			 NODES * IDLE + 500 + FULL + 500 - 1600);
	close_rig();
}
END_TEST

START_TEST(what_no_job_can_cure_sheds_none)
{
	start_two();
	rig.limit = (limit_t) { HALL, 1100, SHED_DONE, 0, LIMIT_ENDLESS };
	pass_times(3, 200, 200, 900, 900);
	ck_assert_int_eq(rig.excess[HALL], 0);
	ck_assert_int_eq(
		shed_excess_for_limit(rig.model, &rig.limit,
				      (layer_load_t) { 2400, 1600, 800 }),
		100);
	pass_times(2, 500, 200, 900, IDLE);
	ck_assert_int_eq(rig.excess[HALL], 200);
	close_rig();
}
END_TEST

START_TEST(a_slow_sensor_is_fresh_for_three_of_its_own_periods)
{
	start_two();
	for (int sample = 0; sample < 5; sample++) {
		pass(1000, 1000, IDLE, IDLE);
		pass_times(5, NONE, NONE, IDLE, IDLE);
	}
	ck_assert(!rig.meter->unmetered && rig.excess[HALL] == 600);
	pass_times(13, NONE, NONE, IDLE, IDLE);
	ck_assert_int_eq(rig.meter->unmetered, 0);
	pass(NONE, NONE, IDLE, IDLE);
	ck_assert_int_eq(rig.meter->unmetered, 2);
	close_rig();
}
END_TEST

START_TEST(a_shared_node_is_no_evidence_against_a_job_that_pays)
{
	const metered_job_t *paying, *neighbour;

	open_rig("{shed: true}");
	paying = start(1, "n0", 300);
	neighbour = start(2, "n0", _i ? 100 : 0);
	pass_times(3, 1000, IDLE, IDLE, IDLE);
	ck_assert(!meter_sum(paying).overdraws && !meter_sum(paying).overdraw);
	ck_assert(meter_sum(neighbour).overdraws == !_i &&
		  !meter_sum(neighbour).overdraw);
	ck_assert_int_eq(meter_sum(paying).claim, _i ? 675 : 300);
	end(2);
	ck_assert_int_eq(ledger_find(rig.sched->ledger, CLAIM_HELD, 1)
				 ->charge.at->amount,
			 300);
	pass_times(SETTLED, 1000, IDLE, IDLE, IDLE);
	ck_assert_int_eq(meter_sum(paying).overdraw, 900);
	close_rig();
}
END_TEST

START_TEST(only_a_limit_that_sheds_lowers_the_mark)
{
	start_two();
	rig.limit = (limit_t) { HALL, 1100, _i ? SHED_DONE : SHED_NO, 0,
				LIMIT_ENDLESS };
	pass_times(2, 500, 500, IDLE, IDLE);
	ck_assert_int_eq(rig.excess[HALL], _i ? 100 : 0);
	close_rig();
}
END_TEST

START_TEST(reads_version_1_of_its_notes)
{
	char *record = xstrdup(CHARGED), *once, *twice, *pending;
	request_t request = { 0 };
	ints_t none = { 0 };
	meter_note_t note;
	arena_t *arena;

	open_rig("true");
	arena = rig.model->arena;
	record_add_meter(rig.model, &record, &(meter_note_t) { 7, 5, 9 },
			 &none);
	ck_assert_str_eq(record, CHARGED "; {meter/1 peak=7 claim=9 draw=5}");
	ck_assert(record_read_meter(arena, rig.model, record, &none, &note) &&
		  note.peak == 7 && note.draw == 5 && note.claim == 9);
	ck_assert(!record_read_meter(arena, rig.model,
				     CHARGED " | ; {meter/1 peak=1}", &none,
				     &note) &&
		  !record_read_meter(arena, rig.model, NULL, &none, &note));
	once = record_with_shed(CHARGED " | theirs",
				&(shed_note_t) { 5, 800, "why" });
	ck_assert_str_eq(
		once, CHARGED
		" | Strata shed it: why {shed/1 at=5 price=800} | theirs");
	twice = record_with_shed(once, &(shed_note_t) { 6, 800, "again" });
	ck_assert_str_eq(record_read_shed(twice).why, "again");
	ck_assert_str_eq(
		pending = record_splice(twice, NULL),
		"Strata shed it: again {shed/1 at=6 price=800} | theirs");
	request_complete(rig.model, CHARGED, &request);
	ck_assert_int_lt(request.at[0].amount, 800);
	request_complete(rig.model, pending, &request);
	ck_assert(request.count == 2 && request.at[0].amount == 800 &&
		  request.at[1].amount == 800);
	xfree(record);
	xfree(once);
	xfree(twice);
	xfree(pending);
	close_rig();
}
END_TEST

void add_meter_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "meter");

	tcase_add_test(tests, a_node_counts_as_the_more_of_charge_and_draw);
	tcase_add_test(tests, trust_comes_with_time_and_follows_the_peak);
	tcase_add_test(tests, a_reading_of_the_job_before_is_no_peak);
	tcase_add_loop_test(tests, a_spike_that_was_forgiven_stays_so, 0, 2);
	tcase_add_test(tests, trust_outlasts_a_reconfigure_and_no_restart);
	tcase_add_test(tests, a_note_with_only_the_whole_claim_is_shared_out);
	tcase_add_test(tests, suspension_earns_nothing);
	tcase_add_loop_test(tests, no_reading_is_the_charge_or_the_last_claim,
			    0, 3);
	tcase_add_test(tests, shedding_takes_what_two_readings_show);
	tcase_add_test(
		tests,
		a_victim_that_is_slow_to_go_causes_no_shed_and_delays_none);
	tcase_add_test(tests, a_reading_that_lags_counts_against_nobody);
	tcase_add_test(tests, what_no_job_can_cure_sheds_none);
	tcase_add_test(tests,
		       a_slow_sensor_is_fresh_for_three_of_its_own_periods);
	tcase_add_loop_test(
		tests, a_shared_node_is_no_evidence_against_a_job_that_pays, 0,
		2);
	tcase_add_loop_test(tests, only_a_limit_that_sheds_lowers_the_mark, 0,
			    2);
	tcase_add_test(tests, reads_version_1_of_its_notes);
}
