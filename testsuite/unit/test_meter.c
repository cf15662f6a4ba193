/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From readings to claims, and to the decision to shed. */
#include "support.h"

#include "ledger/check.h"
#include "ledger/price.h"
#include "ledger/record.h"
#include "ledger/record_meter.h"
#include "sched/overdraw.h"
#include "sched/running.h"

#define PERIOD 10
#define NODES 4
#define IDLE 100
#define MOST 1000
#define LEAST 50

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
	rig.meter = meter_create(rig.sched->ledger, PERIOD);
	xfree(text);
}

static void close_rig(void)
{
	meter_destroy(rig.meter);
	sched_destroy(rig.sched);
	model_destroy(rig.model);
}

static metered_job_t *start(uint32_t id, const char *hosts, int price,
			    int stored_peak)
{
	static const int leasts[NODES] = { LEAST, LEAST, LEAST, LEAST };
	int prices[NODES] = { price, price, price, price };
	ints_t nodes = nodes_named(rig.model, hosts);
	sched_job_t job = { id, .duration = 9999 };

	if (price)
		job.request =
			(request_t) { 1, .at = { { 0, price, true, NONE } } };
	request_add_metered(rig.model->arena, rig.model, &job.request,
			    nodes.count);
	sched_charge(rig.sched, &job, &nodes, rig.now);
	return meter_track(
		rig.meter,
		&(meter_entry_t) { id, &nodes, prices, leasts, stored_peak },
		rig.now);
}

static void end(uint32_t id)
{
	meter_forget(rig.meter, id);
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
			rig.readings[i] = (reading_t) {
				watts[i], rig.now + (i % 2 ? 86400 : -900), MOST
			};
		meter_read(rig.meter, i, &rig.readings[i], rig.now);
	}
	while (meter_next_changed(rig.meter))
		continue;
	meter_end_round(rig.meter);
	overdraw_find(rig.meter, &rig.limit, 1, rig.now, rig.excess);
	ck_assert_ptr_null(ledger_check(rig.sched->ledger));
	return ledger_used(rig.sched->ledger)[HALL];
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
			      prices[job], 0);
		for (int i = 0; i < NODES; i++) {
			watts[i] = 1 + random_below(&seed, MOST);
			hall += MAX(prices_on(prices, i), watts[i] - IDLE);
			feed = i < 2 ? hall : feed;
		}
		ck_assert_int_eq(pass(watts[0], watts[1], watts[2], watts[3]),
				 hall);
		ck_assert_int_eq(ledger_used(rig.sched->ledger)[FEED], feed);
		ck_assert_int_eq(rig.meter->measured[HALL],
				 watts[0] + watts[1] + watts[2] + watts[3]);
	}
	close_rig();
}
END_TEST

START_TEST(trust_comes_with_time_and_follows_the_peak)
{
	open_rig("{trust_after: \"0:30\", margin: 20%}");
	start(1, "n[0-1]", 400, 0);
	for (int i = 0; i < 3; i++)
		ck_assert_int_eq(pass(i ? 200 : 300, 110, IDLE, IDLE), 800);
	ck_assert_int_eq(pass(200, 110, IDLE, IDLE), 240 + LEAST);
	ck_assert_int_eq(pass(480, 110, IDLE, IDLE), 400 + LEAST);
	ck_assert_int_eq(pass(700, 110, IDLE, IDLE), 600 + LEAST);
	ck_assert_int_eq(pass(200, 110, IDLE, IDLE), 600 + LEAST);
	ck_assert_int_eq(meter_sum(meter_find(rig.meter, 1)).highest_overdraft,
			 600);
	start(1, "n1", 400, 0);
	ck_assert_int_eq(pass(IDLE, 110, IDLE, IDLE), LEAST);
	close_rig();
}
END_TEST

START_TEST(a_reading_of_the_job_before_is_no_peak)
{
	open_rig("{trust_after: \"0:10\"}");
	rig.now += PERIOD - 1;
	start(1, "n0", 400, 0);
	rig.now -= PERIOD - 1;
	ck_assert_int_eq(pass(900, IDLE, IDLE, IDLE), 800);
	ck_assert_int_eq(pass(200, IDLE, IDLE, IDLE), 110);
	close_rig();
}
END_TEST

START_TEST(a_stored_peak_stands_and_suspension_earns_nothing)
{
	open_rig("{trust_after: \"0:10\"}");
	start(1, "n0", 400, 500);
	start(2, "n1", 400, 200);
	start(3, "n2", 400, 0)->is_suspended = true;
	ck_assert_int_eq(pass(110, 110, 110, IDLE), 500 + 400 + 400);
	ck_assert_int_eq(pass(110, 110, 110, IDLE), 500 + 220 + 400);
	close_rig();
}
END_TEST

START_TEST(no_reading_is_the_charge_or_the_last_claim)
{
	int fault = (int[]) { 0, MOST + 1, NONE }[_i];

	open_rig("{trust_after: \"0:10\", shed: true}");
	start(1, "n[0-1]", 400, 0);
	pass(200, 700, 150, IDLE);
	ck_assert_int_eq(pass(200, 700, 150, IDLE), 110 + 600 + 50);
	for (int i = 0; fault == NONE && i < 3; i++)
		ck_assert_int_eq(pass(fault, fault, fault, IDLE),
				 110 + 600 + 50);
	for (int i = 0; i < 3; i++) {
		ck_assert_int_eq(pass(fault, fault, fault, IDLE),
				 400 + 600 + 50);
		ck_assert(rig.meter->unmetered == 3 && !rig.excess[HALL]);
	}
	ck_assert_int_eq(meter_sum(meter_find(rig.meter, 1)).draw, NONE);
	rig.readings[2] = (reading_t) { .is_off = true };
	ck_assert_int_eq(pass(200, 200, NONE, IDLE), 110 + 600);
	close_rig();
}
END_TEST

START_TEST(shedding_needs_two_readings_and_waits_for_its_victims)
{
	open_rig("{shed: true}");
	start(1, "n0", 400, 0);
	start(2, "n1", 400, 0);
	pass(900, 900, IDLE, IDLE);
	ck_assert_int_eq(rig.excess[HALL], 0);
	pass(NONE, 900, IDLE, IDLE);
	ck_assert_int_eq(rig.excess[HALL], 0);
	pass(900, 900, IDLE, IDLE);
	ck_assert(rig.excess[HALL] == 400 && !rig.excess[FEED]);
	meter_find(rig.meter, 2)->is_victim = true;
	pass(900, 900, 900, IDLE);
	ck_assert_int_eq(rig.excess[HALL], 0);
	end(2);
	for (int i = 0; i < 6; i++) {
		pass(900, NONE, 900, IDLE);
		ck_assert_int_eq(rig.excess[HALL], 0);
	}
	pass(900, IDLE, 900, IDLE);
	pass(900, IDLE, 900, IDLE);
	ck_assert_int_eq(rig.excess[HALL], 400);
	close_rig();
}
END_TEST

START_TEST(only_a_limit_that_sheds_lowers_the_mark)
{
	open_rig("{shed: true}");
	rig.limit = (limit_t) { HALL, 700, _i ? SHED_DONE : SHED_NO, 0,
				LIMIT_ENDLESS };
	pass(500, IDLE, IDLE, IDLE);
	pass(500, IDLE, IDLE, IDLE);
	ck_assert_int_eq(rig.excess[HALL], _i ? 100 : 0);
	close_rig();
}
END_TEST

#define CHARGED "strata/1 charged power:9 total=9 layers=hall:9"

START_TEST(reads_version_1_of_its_notes)
{
	char *record = xstrdup(CHARGED), *once, *twice, *pending;
	request_t request = { 0 };
	meter_note_t note;

	open_rig("true");
	record_add_meter(&record, &(meter_note_t) { 7, 5, 9 });
	ck_assert_str_eq(record, CHARGED "; {meter/1 peak=7 claim=9 draw=5}");
	ck_assert(record_read_meter(record, &note) && note.peak == 7 &&
		  note.draw == 5 && note.claim == 9);
	ck_assert(!record_read_meter(CHARGED " | ; {meter/1 peak=1}", &note) &&
		  !record_read_meter(NULL, &note));
	once = record_with_shed(CHARGED " | theirs", "why",
				(shed_note_t) { 5, 800 });
	ck_assert_str_eq(
		once, CHARGED
		" | Strata shed it: why {shed/1 at=5 price=800} | theirs");
	twice = record_with_shed(once, "again", (shed_note_t) { 6, NONE });
	ck_assert_str_eq(
		pending = record_splice(twice, NULL),
		"Strata shed it: again {shed/1 at=6 price=800} | theirs");
	record_raise_request(rig.model, CHARGED, &request);
	ck_assert_int_eq(request.count, 0);
	record_raise_request(rig.model, pending, &request);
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
	tcase_add_test(tests,
		       a_stored_peak_stands_and_suspension_earns_nothing);
	tcase_add_loop_test(tests, no_reading_is_the_charge_or_the_last_claim,
			    0, 3);
	tcase_add_test(tests,
		       shedding_needs_two_readings_and_waits_for_its_victims);
	tcase_add_loop_test(tests, only_a_limit_that_sheds_lowers_the_mark, 0,
			    2);
	tcase_add_test(tests, reads_version_1_of_its_notes);
}
