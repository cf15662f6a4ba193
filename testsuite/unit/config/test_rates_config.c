/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The keys that price, meter and hold a job: what they mean, and their faults.
 */
#include "support.h"

#define POWER "- resource: power\n  mode: MODE_3\n"
#define HALL "  layers: [{layer_name: hall, nodes: \"n[1-4]\", count: 900}]\n"
#define RATES(entries) "  rates: [" entries "]\n"
#define FEED(keys)                                                             \
	"- {resource: feed, mode: MODE_3, " keys                               \
	", layers: [{layer_name: A, nodes: \"n[1,3,9]\", count: 500}]}\n"

static const char *const meanings[][2] = {
	{ POWER HALL RATES(
		  "{nodes: \"n[1-2]\", idle: 100}, {nodes: n3, idle: 0.5}"),
	  "hall mode 3 (n[1-4]) 699 " },
	{ FEED("follows: power")
		  POWER HALL RATES("{nodes: \"n[1-9]\", idle: 100}"),
	  "feed/A mode 3 (n[1,3,9]) 300 " },
	{ POWER
	  "  unit: W\n  layers: [{nodes: n1, count: 1.2 MW, base: [{name: b, value: 2kW}]}]\n",
	  "(n1) 1198000 " },
	{ POWER
	  "  layers: [{nodes: n1, count: -1}]\n" RATES("{nodes: n1, idle: 9}"),
	  "(n1) -1 " },
	{ POWER
	  "  layers: [{layer_name: \"r[08-09]\", nodes: [\"n[3-4]\", \"n[1-2]\"], count: 5}]\n",
	  "r09 mode 3 (n[1-2]) 5 " },
};

START_TEST(means_what_it_says)
{
	model_t *model = load_good((texts_t) { .resources = meanings[_i][0] });
	char *text = dump_model(model);

	ck_assert_has(text, meanings[_i][1]);
	xfree(text);
	model_destroy(model);
}
END_TEST

static const char *const errors[][2] = {
	{ POWER HALL "  rates:\n  - {nodes: \"n[1-2]\"}\n  - {nodes: n2}\n",
	  ":6: error: node n2 already has rates for power, on line 5; keep it in one" },
	{ POWER HALL RATES("{nodes: \"n[1-4]\", idle: 226}"),
	  ":3: error: the idle nodes of layer hall draw 904, above its count of 900; raise" },
	{ POWER HALL RATES("{nodes: \"n[1-3]\", idle: 251}")
		  FEED("follows: power"),
	  ":5: error: the idle nodes of layer A draw 502" },
	{ POWER HALL RATES(""), ":4: error: the list of rates is empty" },
	{ POWER HALL RATES("{idle: 1}"), "nodes" },
	{ POWER HALL RATES("{nodes: n1, per_gpu: 1}"), "per_gpu" },
	{ POWER HALL RATES("{nodes: n1, per_cpu: -1}"), ":4: error: per_cpu" },
	{ POWER HALL RATES("{nodes: n1, per_cpu: 0.0000001}"),
	  "has too many decimals" },
	{ POWER HALL RATES("{nodes: n1, per_cpu: 4W}"),
	  "give the resource one, as in \"unit: W\"" },
	{ POWER HALL RATES("{nodes: n1, per_gres: 580}"),
	  "per_gres must be a map" },
	{ POWER HALL RATES("{nodes: n1, per_gres: {gres/gpu: 5}}"),
	  "\"gres/gpu\" is not a GRES" },
	{ POWER HALL RATES("{nodes: n1, per_gres: {gpu: 5, gpu: 6}}"),
	  "twice" },
	{ "- resource: seat\n  mode: MODE_1\n" HALL RATES("{nodes: n1}"),
	  ":4: error: rates is valid for MODE_3 only" },
	{ POWER HALL "  minimum: 60%\n",
	  ":4: error: minimum is a share of the rate, and power has no rates" },
	{ POWER HALL RATES("{nodes: n1}") "  minimum: 160%\n",
	  "a whole number from 0% to 100%" },
	{ POWER HALL "  unit: k W\n", ":4: error: unit \"k W\" is not usable" },
	{ POWER "  unit: W\n  layers: [{nodes: n1, count: 5 kVA}]\n",
	  ":4: error: count is \"5 kVA\", which has a unit that does not match; power is counted in W" },
	{ POWER HALL "  observe: maybe\n", ":4: error: observe" },
	{ POWER HALL FEED("follows: powr"),
	  ":4: error: there is no resource powr to follow; did you mean power?" },
	{ FEED("follows: feed"), ":1: error: follows leads in a circle" },
	{ POWER HALL "  follows: feed\n" FEED("follows: power"),
	  ":4: error: follows leads in a circle" },
	{ POWER HALL FEED("follows: power, default: 5"),
	  "feed is charged what it follows, so it takes no default" },
	{ POWER HALL "  unit: W\n" FEED("follows: power, unit: VA"),
	  ":5: error: the unit VA does not match the W of power" },
	{ "- resource: seat\n  mode: MODE_2\n" HALL FEED("follows: seat"),
	  "seat is not MODE_3" },
	{ POWER
	  "  layers: [{layer_name: \"r[1-3]\", nodes: \"n[1-4]\", count: 5}]\n",
	  ":3: error: 4 nodes cannot be divided equally among the 3 layers r[1-3]" },
	{ POWER
	  "  layers: [{layer_name: \"r[1-2]\", nodes: \"n1,n1\", count: 5}]\n",
	  "list each node once" },
	{ POWER HALL "  meter: {trust_after: 10}\n",
	  ":4: error: trust_after needs a minimum" },
	{ POWER HALL "  minimum: 1\n  meter: {trust_after: 0}\n",
	  ":5: error: trust_after is \"0\"" },
	{ POWER HALL "  minimum: 1\n  meter: {trust_after: 99999999999}\n",
	  ":5: error: trust_after is" },
	{ POWER HALL "  minimum: 1\n  meter: {trust_after: 1, margin: 10}\n",
	  ":5: error: margin is \"10\"" },
	{ POWER HALL "  meter: {shedd: true}\n", "did you mean shed?" },
	{ POWER HALL "  meter: ipmi\n", ":4: error: meter" },
	{ POWER HALL "  unit: VA\n  meter: true\n", "meter works in watts" },
	{ POWER HALL "  observe: true\n  meter: {shed: true}\n",
	  "observe stops no job" },
	{ POWER HALL "  meter: true\n" FEED("meter: true"),
	  ":5: error: power already has meter" },
	{ POWER HALL FEED("follows: power, meter: true"),
	  "so it takes no meter" },
	{ "- resource: seat\n  mode: MODE_1\n" HALL "  meter: true\n",
	  "meter is valid for MODE_3 only" },
	{ POWER HALL RATES("{nodes: n1}") "  enforce: true\n",
	  ":5: error: enforce needs rates and a minimum that is a share" },
	{ POWER HALL RATES(
		  "{nodes: n1}") "  enforce: true\n  minimum: 5%\n  observe: true\n",
	  "observe slows no job" },
};

START_TEST(names_the_error)
{
	char *report;

	ck_assert_ptr_null(
		load_texts((texts_t) { .resources = errors[_i][0] }, &report));
	ck_assert_has(report, errors[_i][1]);
	xfree(report);
}
END_TEST

void add_rates_config_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "rates_config");

	tcase_add_loop_test(tests, means_what_it_says, 0, COUNT_OF(meanings));
	tcase_add_loop_test(tests, names_the_error, 0, COUNT_OF(errors));
}
