/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The file of layers' readings, and what they add to the ledger. */
#include "support.h"

#include "power/power.h"

enum {
	RACK1,
	RACK2,
	HALL,
	FEED,
	ROOM,
	LAYERS
};

typedef struct {
	model_t *model;
	ledger_t *ledger;
	outside_t *outside;
	time_t now;
	int64_t surplus[LAYERS];
	layer_reading_t *readings;
} outside_rig_t;

static outside_rig_t rig;

static void pass(int seconds)
{
	for (int i = 0; i < seconds; i++) {
		outside_note_loads(rig.outside, rig.surplus, ++rig.now);
		outside_update(rig.outside, rig.now);
	}
}

/* A rack idles at 200, and the hall at 500 with its fans. */
static void open_rig(bool has_history)
{
	rig = (outside_rig_t) {
		load_good((texts_t) {
			.resources =
				"- {resource: power, mode: MODE_3, meter: {readings: /r, shed: true}, rates: [{nodes: \"n[1-4]\", idle: 100}],\n"
				"   layers: [{layer_name: \"r[1-2]\", nodes: \"n[1-4]\", count: 1000}, {layer_name: hall, nodes: \"n[1-4]\", count: 2000, base: [{name: fans, value: 100}]}]}\n"
				"- {resource: feed, mode: MODE_3, follows: power, layers: [{layer_name: A, nodes: \"n[1,3]\", count: 900}]}\n"
				"- {resource: seat, mode: MODE_2, layers: [{layer_name: room, nodes: n1, count: 900}]}\n" }),
		.now = 100000
	};
	ck_assert_int_eq(rig.model->layer_count, LAYERS);
	rig.ledger = ledger_create(rig.model);
	rig.outside = outside_create(rig.ledger, has_history, rig.now);
	pass(1);
}

static void close_rig(void)
{
	outside_destroy(rig.outside);
	ledger_destroy(rig.ledger);
	model_destroy(rig.model);
}

static void take(const char *text, int age)
{
	int count = readings_parse(rig.model->arena,
				   arena_strdup(rig.model->arena, text),
				   rig.now - age, &rig.readings);

	outside_take(rig.outside, rig.readings, count, rig.now);
	outside_update(rig.outside, rig.now);
}

static void start_in_rack1(uint32_t id, int watts)
{
	charge_t charge = { 0 };

	charge_add_layer(rig.model, &charge, RACK1, watts);
	ledger_add(rig.ledger, CLAIM_HELD, id, &charge);
	pass(1);
}

static int64_t excess_in(int layer)
{
	return ledger_stray(rig.ledger, layer);
}

static int64_t to_shed(int layer)
{
	int64_t excess[LAYERS];

	outside_find_overdraw(rig.outside, NULL, 0, rig.surplus, rig.now,
			      excess);
	return excess[layer];
}

static const char *const same[] = {
	"r1 750",
	"power/r1 750\n",
	"\xef\xbb\xbf# PDUs\r\n\r\n\tr1\t750W \r\n",
	"r1 0.75 kW # east",
	"r1  7.5e+02 100001.25\n",
	"r1 749.999999999 W 100001",
	"r1 0.00075MW\r",
	"r1\xc2\xa0"
	"750",
};

START_TEST(a_line_may_be_written_in_many_ways)
{
	open_rig(false);
	take(same[_i], 0);
	ck_assert_ptr_null(rig.readings->fault);
	ck_assert_int_eq(excess_in(RACK1), 550);
	close_rig();
}
END_TEST

static const char *const faults[][2] = {
	{ "r1", "no amount" },
	{ "r1 NaN", "no amount" },
	{ "r1 -5", "no amount" },
	{ "r1 1e999", "no amount" },
	{ "r1 7,5", "no amount" },
	{ "r1 75 kVA", "no amount" },
	{ "r1 750 mW", "no amount" },
	{ "r1 750 today", "no amount" },
	{ "r1 750 1 2", "more than" },
	{ "r1 750 100001000", "in the future" },
	{ "r1 750 9000", "older than max_age" },
	{ "r1 0", "is 0" },
	{ "r1 2001", "above twice" },
	{ "r9 750", "is no layer" },
	{ "seat/room 750", "is no layer" },
};

START_TEST(a_bad_line_has_its_cause_and_the_others_count)
{
	open_rig(false);
	take(arena_printf(rig.model->arena, "%s\nA 300\nA 900", faults[_i][0]),
	     0);
	ck_assert_has(rig.readings[0].fault, faults[_i][1]);
	ck_assert_has(rig.readings[2].fault, "given already");
	ck_assert(!excess_in(RACK1) && excess_in(FEED) == 100);
	close_rig();
}
END_TEST

START_TEST(an_excess_counts_once_in_the_layers_around)
{
	open_rig(false);
	ck_assert(outside_is_unmetered(rig.outside, HALL));
	start_in_rack1(1, 300);
	take("r1 600\nr2 250", 0);
	ck_assert(excess_in(RACK1) == 100 && excess_in(RACK2) == 50 &&
		  excess_in(HALL) == 150 && !excess_in(FEED));
	ck_assert(!outside_is_unmetered(rig.outside, HALL));
	take("r1 600\nr2 250\nhall 820", 0);
	ck_assert_int_eq(excess_in(HALL), 20);
	close_rig();
}
END_TEST

START_TEST(a_reading_is_set_against_the_claims_of_its_moment)
{
	open_rig(false);
	start_in_rack1(1, 300);
	pass(30);
	ledger_remove(rig.ledger, CLAIM_HELD, 1);
	pass(10);
	take("r1 520", 20);
	ck_assert_int_eq(excess_in(RACK1), 20);
	start_in_rack1(2, 700);
	take("r1 260", 5);
	ck_assert_int_eq(excess_in(RACK1), 60);
	rig.surplus[RACK1] = -200;
	pass(10);
	take("r1 960", 0);
	ck_assert_int_eq(excess_in(RACK1), 60);
	pass(METER_SETTLE_SECONDS);
	take("r1 960", 0);
	ck_assert_int_eq(excess_in(RACK1), 260);
	close_rig();
}
END_TEST

START_TEST(a_lost_reading_keeps_its_excess_for_ten_minutes_and_sheds_nothing)
{
	open_rig(false);
	start_in_rack1(1, 600);
	take("r1 1100", 0);
	pass(1);
	take("r1 1100", 0);
	pass(120);
	ck_assert(to_shed(RACK1) == 100 &&
		  !outside_is_unmetered(rig.outside, RACK1));
	if (_i)
		take("r1 65535", 0);
	pass(1);
	ck_assert(!to_shed(RACK1) && outside_is_unmetered(rig.outside, RACK1));
	pass(OUTSIDE_KEEP_SECONDS - 1);
	ck_assert_int_eq(excess_in(HALL), 300);
	pass(1);
	ck_assert_int_eq(excess_in(HALL), 0);
	close_rig();
}
END_TEST

static void read_twice(const char *text)
{
	for (int i = 0; i < 2; i++) {
		pass(1);
		take(text, 0);
	}
}

START_TEST(only_what_is_seen_twice_and_can_be_cured_is_shed)
{
	open_rig(true);
	start_in_rack1(1, 300);
	start_in_rack1(2, 300);
	read_twice("r1 1200");
	ck_assert_int_eq(to_shed(RACK1), 0);
	pass(METER_SETTLE_SECONDS);
	read_twice("r1 900");
	pass(1);
	take("r1 1200", 0);
	take("r1 1200", 0);
	ck_assert_int_eq(to_shed(RACK1), 0);
	pass(1);
	take("r1 1250", 0);
	ck_assert_int_eq(to_shed(RACK1), 200);
	ledger_remove(rig.ledger, CLAIM_HELD, 2);
	pass(30);
	read_twice("r1 1200");
	ck_assert_int_eq(to_shed(RACK1), 0);
	pass(METER_SETTLE_SECONDS);
	read_twice("r1 1301");
	ck_assert(!to_shed(RACK1) && excess_in(RACK1) == 801);
	close_rig();
}
END_TEST

void add_outside_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "outside");

	tcase_add_loop_test(tests, a_line_may_be_written_in_many_ways, 0,
			    COUNT_OF(same));
	tcase_add_loop_test(tests,
			    a_bad_line_has_its_cause_and_the_others_count, 0,
			    COUNT_OF(faults));
	tcase_add_test(tests, an_excess_counts_once_in_the_layers_around);
	tcase_add_test(tests,
		       a_reading_is_set_against_the_claims_of_its_moment);
	tcase_add_loop_test(
		tests,
		a_lost_reading_keeps_its_excess_for_ten_minutes_and_sheds_nothing,
		0, 2);
	tcase_add_test(tests, only_what_is_seen_twice_and_can_be_cured_is_shed);
}
