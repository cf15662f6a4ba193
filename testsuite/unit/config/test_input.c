/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Files as people and generators write them mean the same as clean ones. */
#include "support.h"

#define TREE "SwitchName=a Nodes=n[1-2],n5\nSwitchName=top Switches=a\n"
#define LAYERS                                                                 \
	"- resource: power\n  mode: MODE_3\n  layers:\n  - nodes:\n    - "     \
	"n1\n    count: 5\n"                                                   \
	"  - nodes:\n    - \"n[1-2]\"\n    count: 5\n"

static const char *const trees[] = {
	"SwitchName=a Nodes=n[1-2],n5\r\nSwitchName=top Switches=a\r\n",
	"SwitchName=a Nodes=n[1-2],n5\rSwitchName=top Switches=a\r",
	"\xef\xbb\xbf" TREE,
	"\tSwitchName=a\tNodes=n[1-2],n5\t\n\n\nSwitchName=top Switches=a",
	"# caf\xe9 \xe2\x9c\x93\nSwitchName=a Nodes=n[1-2],n5 # "
	"\"\nSwitchName=top Switches=a#x\n",
	"SwitchName=\"a\" Nodes=\"n[1-2], n5\"\nSwitchName='top' "
	"Switches='a'\n",
	"SwitchName = a Nodes = n[1-2], n5\nSwitchName =top Switches= a\n",
	"SwitchName=a Nodes=n[1, 2] ,n5,\nSwitchName=top\xc2\xa0Switches=a\n",
	"SwitchName=a \\\n  Nodes=n[1-2],\\  \r\n   n5\nSwitchName=top "
	"Switches=a\\",
	"switchname=a NODES=n1,n2,n5,n1\nSWITCHNAME=top Nodes= switches=a\n",
	"Nodes=n[1-2],n5 SwitchName=a\nSwitchName=top Switches=a\n",
	"Include leaf.conf\nSwitchName=top Switches=a\n",
	"include \"lea*.conf\"\nSwitchName=top Switches=a\n",
};

static const char *const resources[] = {
	"\xef\xbb\xbf---\r\n- resource: power\r\n  mode: mode_3\r\n  "
	"layers:\r\n  - nodes: n1\r\n    count: 5\r\n"
	"  - nodes: n[1-2]\r\n    count: 5",
	"# caf\xe9\n" LAYERS "...\n",
	LAYERS "---\n",
	"[{mode: Mode_3, resource: 'power', layers: [{nodes: [n2, n1], count: "
	"\"5\"}, {nodes: n1, count: '5'}]}]",
	"- resource: power\n  mode: [MODE_3]\n  variables:\n  layers:\t# x\n  "
	"- &rack {nodes: &first n1, count: 5}\n"
	"  - <<: *rack\n    nodes: [*first, n2]\n",
	"- resource: power\n  mode: MODE_3\n  layers:\n  - {nodes: \"n1, n2\", "
	"count: 5, base: []}\n  - {nodes: n1, count: 5}\n",
};

static void assert_same(texts_t clean, texts_t untidy)
{
	model_t *a = load_good(clean), *b = load_good(untidy);
	char *expected = dump_model(a), *got = dump_model(b);

	ck_assert_str_eq(got, expected);
	xfree(expected);
	xfree(got);
	model_destroy(a);
	model_destroy(b);
}

START_TEST(reads_an_untidy_tree)
{
	static const char leaf[] = "SwitchName=a Nodes=n[1-2],n5";

	write_file("leaf.conf", leaf, strlen(leaf));
	assert_same((texts_t) { TREE }, (texts_t) { trees[_i] });
}
END_TEST

START_TEST(reads_untidy_resources)
{
	assert_same((texts_t) { .resources = LAYERS },
		    (texts_t) { .resources = resources[_i] });
}
END_TEST

START_TEST(reads_a_tree_from_either_file)
{
	assert_same(
		(texts_t) { TREE },
		(texts_t) {
			.yaml = "- topology: t\n  tree:\n    switches:\n"
				"    - {switch: a, nodes: [\"n[1-2]\", n5]}\n"
				"    - {switch: top, children: a}\n" });
}
END_TEST

START_TEST(refuses_utf16)
{
	config_files_t files = { .resources_yaml = write_file(
					 "wide.yaml", "\xff\xfe-\0 \0", 6) };
	diags_t *diags = diags_create();

	ck_assert_ptr_null(config_load(&files, diags));
	ck_assert_has(diags->at[0].text, "save it as UTF-8");
	diags_destroy(diags);
}
END_TEST

/* A damaged file must give a model or an error, and nothing worse. */
START_TEST(survives_damage)
{
	static const char pieces[] = "[]{},:-=#&*\"'\\\n\t 019nN<|\xff";
	uint64_t seed = setting("STRATA_SEED", 1) + _i;
	int loaded = 0;

	for (int round = 0; round < 3000; round++) {
		char *text = xstrdup(_i ? resources[round % COUNT_OF(resources)]
					: trees[round % COUNT_OF(trees)]);
		char *report;
		model_t *model;

		for (int edits = 1 + random_below(&seed, 3); edits; edits--)
			text[random_below(&seed, (int) strlen(text))] =
				pieces[random_below(&seed, sizeof(pieces) - 1)];
		model = load_texts(_i ? (texts_t) { .resources = text }
				      : (texts_t) { text },
				   &report);
		if (!model == !strstr(report, ": error: "))
			ck_abort_msg("%s\n%s", text, report);
		loaded += model != NULL;
		model_destroy(model);
		xfree(report);
		xfree(text);
	}
	ck_assert_int_gt(loaded, 0);
}
END_TEST

void add_input_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "input");

	tcase_add_loop_test(tests, reads_an_untidy_tree, 0, COUNT_OF(trees));
	tcase_add_loop_test(tests, reads_untidy_resources, 0,
			    COUNT_OF(resources));
	tcase_add_test(tests, reads_a_tree_from_either_file);
	tcase_add_test(tests, refuses_utf16);
	tcase_add_loop_test(tests, survives_damage, 0, 2);
}
