/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Requests, and the record that a running job keeps of its charge. */
#include "format/format.h"
#include "support.h"

static const texts_t site = {
	.resources = "- resource: power\n  mode: MODE_3\n  default: idle\n  "
		     "minimum: 10\n"
		     "  variables: [{name: full, value: 900}, {name: idle, "
		     "value: 50}]\n  layers:\n"
		     "  - {layer_name: rack, nodes: \"n[1-2]\", count: 5000}\n"
		     "  - {layer_name: hall, nodes: \"n[1-4]\", count: 9000}\n"
		     "- resource: cad\n  mode: MODE_1\n  layers:\n"
		     "  - {layer_name: east, nodes: \"n[1-2]\", count: 5}\n"
		     "  - {layer_name: campus, nodes: \"n[1-4]\", count: 5}\n",
};

static bool is_matlab(const char *name, names_t *choices)
{
	names_add(choices, "matlab");
	return !strcmp(name, "matlab");
}

static const char *const accepted[][2] = {
	{ "power:100", "power:100" },
	{ "power=100", "power:100" },
	{ "power:full", "power:900" },
	{ "power", "power:50" },
	{ "cad", "cad:1" },
	{ "cad:0", "cad:0" },
	{ "cad:2, matlab:3;power:full,", "matlab:3,cad:2,power:900" },
	{ "cad:2,cad:3", "cad:5" },
	{ "power:2147483647", "power:2147483647" },
};

START_TEST(rewrites_a_request)
{
	model_t *model = load_good(site);
	request_t request;
	char *text;

	ck_assert_ptr_null(
		request_parse(model, accepted[_i][0], is_matlab, &request));
	request_add_defaults(model, &request);
	text = request_rewrite(model, accepted[_i][0], &request);
	ck_assert_str_eq(text, accepted[_i][1]);
	xfree(text);
	model_destroy(model);
}
END_TEST

static const char *const rejected[][2] = {
	{ "powr:1", "no resource or licence \"powr\"; did you mean power?" },
	{ "zzzzzzzz", "the choices are power, cad, matlab" },
	{ "matlb", "did you mean matlab?" },
	{ "power:ful", "power has no variable \"ful\"; did you mean full?" },
	{ "power:2147483648", "overflows" },
	{ "power:4294967297", "overflows" },
	{ "power:99999999999999999999999", "overflows" },
	{ "cad:2147483647,cad:1", "overflows" },
	{ "power:1k", "not a whole number" },
	{ "power:1.5", "not a whole number" },
	{ "power:-1", "not a whole number" },
	{ "power:", "not a whole number" },
	{ "power:1,000", "\"000\" stands alone" },
	{ "matlab|cad", "cad cannot be one of a choice" },
	{ "power/rack:1", "cannot name a layer" },
	{ "power(n[1-2]):1", "cannot name a layer" },
	{ "power:9", "power:9 is below the minimum of 10" },
	{ "\033[31m", "\"?[31m\"" },
};

START_TEST(rejects_a_request)
{
	model_t *model = load_good(site);
	request_t request;
	char *fault =
		request_parse(model, rejected[_i][0], is_matlab, &request);

	if (!fault)
		fault = request_check_minimums(model, &request);
	ck_assert_has(fault, rejected[_i][1]);
	xfree(fault);
	model_destroy(model);
}
END_TEST

/* Version 1 of the stored format. This text must be read by every release. */
#define VERSION_1                                                              \
	"strata/1 charged cad:2 total=2 layers=campus:2; power:40 total=120 "  \
	"layers=hall:120,rack:80"

START_TEST(writes_the_record)
{
	model_t *model = load_good(site);
	request_t request = { 2, .at = { { 1, 2, false, NONE },
					 { 0, 40, true, NONE } } };
	ints_t nodes = nodes_named(model, "n[1-3]");
	int64_t room[] = { 999, 999, 5, 5 };
	charge_t charge;
	char *text;

	ck_assert(charge_compute(model, &request, &nodes, room, &charge, NULL));
	text = record_charged(model, &request, &nodes, &charge);
	record_add_tested(&text, 0);
	ck_assert_str_eq(text, VERSION_1);
	record_add_tested(&text, 1800000000);
	ck_assert_str_eq(text, VERSION_1 "; tested=1800000000");
	xfree(text);
	charge_clear(&charge);
	model_destroy(model);
}
END_TEST

START_TEST(recalls_layer_and_default_from_version_1)
{
	model_t *model = load_good(site);
	request_t request;

	ck_assert_ptr_null(request_parse(model, "cad:2", NULL, &request));
	record_recall(model->arena, model,
		      VERSION_1 "; tested=9 | from a plugin; power:7 layers=x",
		      &(ints_t) { 0 }, &request);
	request_add_defaults(model, &request);
	ck_assert_int_eq(request.count, 2);
	ck_assert_int_eq(request.at[0].layer, model_layer(model, 1, "campus"));
	ck_assert_int_eq(request.at[1].amount, 40);
	ck_assert(request.at[1].implied);
	model_destroy(model);
}
END_TEST

static const struct {
	const char *comment;
	time_t end;
} tested[] = {
	{ VERSION_1 "; tested=1800000000", 1800000000 },
	{ VERSION_1 "; tested=7 | theirs", 7 },
	{ VERSION_1 " | theirs; tested=7", 0 },
	{ VERSION_1 "; tested=7x", 0 },
	{ VERSION_1 "; tested=99999999999999999999", 0 },
	{ "theirs; tested=7", 0 },
	{ NULL, 0 },
};

START_TEST(recalls_the_tested_end)
{
	ck_assert_int_eq(record_tested(tested[_i].comment), tested[_i].end);
}
END_TEST

static const char *const splices[][3] = {
	{ NULL, "strata/1 a", "strata/1 a" },
	{ "strata/1 a", "strata/1 b", "strata/1 b" },
	{ "theirs", "strata/1 b", "strata/1 b | theirs" },
	{ "strata/1 a | theirs | too", NULL, "theirs | too" },
	{ "strata/1 a", NULL, NULL },
};

START_TEST(keeps_other_comments)
{
	char *text = record_splice(splices[_i][0], splices[_i][1]);

	ck_assert_pstr_eq(text, splices[_i][2]);
	xfree(text);
}
END_TEST

#define SENTENCE "needs 300 of power in layer hall, which has room for 200"

/* All must stay readable. The next scheduling pass adds the first one's data.
 */
static const struct {
	const char *comment, *text;
	int need, planned_for;
} waits[] = {
	{ "strata/1 waiting: " SENTENCE " | theirs", SENTENCE },
	{ "strata/1 waiting: " SENTENCE
	  " {data/1 resource=power layer=hall need=300 room=200}",
	  SENTENCE, 300 },
	{ "strata/1 waiting: reworded {data/1 new=1 layer=hall resource=power room=200 need=7} | x",
	  "reworded", 7 },
	{ "strata/1 waiting: behind {data/1 planned_for=12}", "behind", 0, 12 },
	{ "strata/1 waiting: gone {data/1 resource=power layer=old need=7 room=1}",
	  "gone" },
	{ "strata/1 waiting: cut {data/1 resource=power layer=hall need=",
	  "cut" },
};

START_TEST(reads_why_a_job_waits)
{
	model_t *model = load_good(site);
	wait_t wait;

	ck_assert(!record_read_wait(model, VERSION_1, &wait));
	ck_assert(record_read_wait(model, waits[_i].comment, &wait));
	ck_assert_str_eq(wait.text, waits[_i].text);
	ck_assert_int_eq(wait.at_layer ? wait.shortfall.need : 0,
			 waits[_i].need);
	ck_assert_int_eq(wait.planned_for, waits[_i].planned_for);
	xfree(wait.text);
	model_destroy(model);
}
END_TEST

START_TEST(writes_why_a_job_waits)
{
	const wait_t given[] = { { SENTENCE, true, { 0, 1, 300, 200 } },
				 { "behind", .planned_for = 12 },
				 { "a | {data/1 planned_for=9}" } };
	const char *const written[] = {
		waits[1].comment, waits[3].comment,
		"strata/1 waiting: a ! !data/1 planned_for=9}"
	};
	model_t *model = load_good(site);
	char *text = record_waiting(model, &given[_i]);

	ck_assert_str_eq(text, written[_i]);
	xfree(text);
	model_destroy(model);
}
END_TEST

static const char *const reserved[][2] = {
	{ "power/rack:70,matlab", "rack:70 hall:70 " },
	{ "power:70;cad/east", "hall:70 east:1 " },
	{ "power/nowhere:70,power:x", NULL },
};

START_TEST(charges_a_reservation)
{
	model_t *model = load_good(site);
	charge_t charge = { 0 };
	char *text = NULL;

	charge_add_reserved(model, reserved[_i][0], &charge);
	for (int i = 0; i < charge.count; i++)
		xstrfmtcat(text, "%s:%" PRId64 " ",
			   model->layers[charge.at[i].layer].name,
			   charge.at[i].amount);
	ck_assert_pstr_eq(text, reserved[_i][1]);
	ck_assert_int_eq(license_string_layer(model, "cad/east"),
			 model_layer(model, 1, "east"));
	ck_assert_int_eq(license_string_layer(model, "cad"), NONE);
	xfree(text);
	charge_clear(&charge);
	model_destroy(model);
}
END_TEST

void add_request_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "request");

	tcase_add_loop_test(tests, rewrites_a_request, 0, COUNT_OF(accepted));
	tcase_add_loop_test(tests, rejects_a_request, 0, COUNT_OF(rejected));
	tcase_add_test(tests, writes_the_record);
	tcase_add_loop_test(tests, reads_why_a_job_waits, 0, COUNT_OF(waits));
	tcase_add_loop_test(tests, writes_why_a_job_waits, 0, 3);
	tcase_add_loop_test(tests, charges_a_reservation, 0,
			    COUNT_OF(reserved));
	tcase_add_test(tests, recalls_layer_and_default_from_version_1);
	tcase_add_loop_test(tests, recalls_the_tested_end, 0, COUNT_OF(tested));
	tcase_add_loop_test(tests, keeps_other_comments, 0, COUNT_OF(splices));
}
