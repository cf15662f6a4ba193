/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the three files mean, and what their faults are called. */
#include "support.h"
#include "config/lint/lint.h"

#define POWER "- resource: power\n  mode: MODE_3\n"
#define ONE_LAYER "  layers:\n  - {nodes: \"n[1-4]\", count: 10}\n"
#define BLOCKS "BlockName=a Nodes=n[1-2]\nBlockName=b Nodes=n[3-4]\n"
#define YAML_BLOCKS                                                            \
	"- topology: t\n  block:\n    blocks:\n    - {block: a, nodes: "       \
	"\"n[1-4]\"}\n"
#define LONG_NAME                                                              \
	"s234567890123456789012345678901234567890123456789012345678901234"

typedef struct {
	texts_t texts;
	const char *expected;
} row_t;

static const row_t meanings[] = {
	{ { "SwitchName=top Switches=s[1-2] LinkSpeed=9\nSwitchName=s1 "
	    "Nodes=n1\nSwitchName=s2 Nodes=n[2-3]" },
	  "top level 1 speed 9 () s1 s2\ns1 level 0 speed 1 (n1)\ns2 level 0 "
	  "speed 1 (n[2-3])" },
	{ { "SwitchName=a Nodes=n1\nSwitchName=b Switches=a\nSwitchName=c "
	    "Switches=a,b" },
	  "c level 2" },
	{ { "SwitchName=" LONG_NAME
	    " Nodes=n1\nSwitchName=t Switches=" LONG_NAME },
	  "() " LONG_NAME },
	{ { "SwitchName=s Nodes=r[1-2]n[1-2]-ib0" },
	  "(r1n1-ib0,r1n2-ib0,r2n1-ib0,r2n2-ib0)" },
	{ { "SwitchName=s Nodes=n123456789012345678901234" },
	  "(n123456789012345678901234)" },
	{ { BLOCKS }, "sizes 2 4 8 16 32\n" },
	{ { "BlockName=z\n" BLOCKS }, "sizes 2 4 8 16 32\nz level 0" },
	{ { BLOCKS "BlockSizes=2,8" }, "sizes 2 8\n" },
	{ { "not read at all", YAML_BLOCKS },
	  "kind 2 sizes 4 8 16 32 64\na level 0 speed 1 (n[1-4])" },
	{ { NULL, "- topology: f\n  flat: true\n" }, "kind 0" },
	{ { NULL, "- topology: r\n  ring: {rings: []}\n" }, "kind 3" },
	{ { NULL, NULL,
	    POWER "  layers:\n  - {nodes: n1, count: -1}\n  - {nodes: n2, "
		  "count: 0}\n" },
	  "power/n1 mode 3 (n1) -1 in none\npower/n2 mode 3 (n2) 0 in none" },
	{ { NULL, NULL,
	    POWER "  layers:\n  - {nodes: \"n[1-2]\", count: 100, base: "
		  "[{name: x, value: 5}]}\n"
		  "  - {nodes: n1, count: 50, base: [{name: y, value: 7}, "
		  "{name: z, value: 1}]}\n" },
	  "(n1) 42 in n[1-2]\npower/n[1-2] mode 3 (n[1-2]) 87 in none" },
	{ { NULL, NULL,
	    "- resource: l\n  mode: MODE_2\n  layers:\n  - {nodes: \"n[1-2]\", "
	    "count: 100}\n"
	    "  - {nodes: n1, count: 50, base: [{name: y, value: 7}]}\n" },
	  "(n[1-2]) 100 in none" },
	{ { NULL, NULL,
	    POWER "  layers:\n  - {layer_name: all, count: 9}\n"
		  "  - {layer_name: row, parent_name: all, count: 10}\n"
		  "  - {nodes: n1, parent_name: row, count: 5}\n  - {nodes: "
		  "n2, parent_name: row, count: 5}\n" },
	  "power/row mode 3 (n[1-2]) 10 in all\npower/all mode 3 (n[1-2]) 9 in "
	  "none" },
	{ { NULL, NULL,
	    POWER "  layers:\n  - {nodes: \"n1,n3\", count: 9}\n  - {nodes: "
		  "\"n3,n1\", count: 5}\n" },
	  "power/n[1+3] mode 3 (n[1,3]) 5 in n[1+3]~2\n" },
	/* Job records hold these names, so the hash must never change. */
	{ { NULL, NULL,
	    POWER "  layers:\n  - {nodes: "
		  "\"n[1,3,5,7,9,11,13,15,17,19,21,23,25,27,29,31,33,35]\", "
		  "count: 9}\n" },
	  "power/n~2343486f mode" },
};

START_TEST(means_what_it_says)
{
	model_t *model = load_good(meanings[_i].texts);
	char *text = dump_model(model);

	ck_assert_has(text, meanings[_i].expected);
	xfree(text);
	model_destroy(model);
}
END_TEST

static const row_t errors[] = {
	{ { "SwitchName=a Node=n1" },
	  "topology.conf:1: error: unknown key \"Node\"; did you mean Nodes?" },
	{ { "SwitchName=a Nodes=n1 n2" },
	  ":1: error: \"n2\" is not of the form Key=Value" },
	{ { "SwitchName=a Nodes=n1 Nodes=n2" },
	  ":1: error: Nodes is given twice" },
	{ { "SwitchName=a\nNodes=n1" },
	  ":2: error: the line has no SwitchName" },
	{ { "SwitchName=a Nodes=\"n1" },
	  ":1: error: a quote after Nodes= is not closed" },
	{ { "SwitchName=a Nodes=n1\n\nSwitchName=a Nodes=n2" },
	  ":3: error: switch a is already defined on line 1" },
	{ { "SwitchName=" LONG_NAME "5 Nodes=n1" },
	  "is longer than 64 characters" },
	{ { "SwitchName=s[1-2] Nodes=n1" }, "is not a switch name" },
	{ { "SwitchName=a Nodes=n1\nSwitchName=b Nodes=n2 Switches=a" },
	  ":2: error: switch b has both" },
	{ { "SwitchName=top Switches=gone" },
	  ":1: error: switch top lists gone, which is not defined" },
	{ { "SwitchName=a Switches=b\nSwitchName=b Switches=c\nSwitchName=c "
	    "Switches=b" },
	  ":3: error: the switches form a cycle, b -> c -> b" },
	{ { "SwitchName=a Switches=a" }, "cycle, a -> a" },
	{ { "SwitchName=a Nodes=n[3-1]" }, "a range runs backwards" },
	{ { "SwitchName=a Nodes=n[1-3" }, "a [ is not closed" },
	{ { "SwitchName=a Nodes=n[1 3]" },
	  "brackets must hold numbers and ranges" },
	{ { "SwitchName=a Nodes=n[1-99999999]" }, "more than 65536 numbers" },
	{ { "SwitchName=a Nodes=n[1-9999]m[1-9999]" },
	  "more names than the limit" },
	{ { "SwitchName=a Nodes=n1 LinkSpeed=10G" },
	  "LinkSpeed is \"10G\", which is not a whole number" },
	{ { "SwitchName=a Nodes=n1\nBlockName=b Nodes=n2" },
	  ":2: error: BlockName belongs to topology/block" },
	{ { "Include topology.conf" }, "no file includes itself" },
	{ { "Include missing.conf" }, "topology.conf:1: error: cannot read" },
	{ { BLOCKS "BlockName=c Nodes=n[4-5]" },
	  ":3: error: blocks b and c both have n4" },
	{ { BLOCKS "BlockSizes=2,6" },
	  ":3: error: block size 6 is not a power of two times" },
	{ { BLOCKS "BlockSizes=2,2" },
	  "block size 2 is not a power of two times" },
	{ { BLOCKS "BlockSizes=0" },
	  "a block size is 0, which is out of range" },
	{ { BLOCKS "BlockSizes=1k" }, "not a whole number" },
	{ { BLOCKS "BlockSizes=2\nBlockSizes=4" },
	  ":4: error: the block sizes are given twice" },
	{ { NULL, "- topology: t\n" },
	  "topology.yaml:1: error: the topology has none of tree, block and "
	  "flat" },
	{ { NULL, YAML_BLOCKS "  flat: true\n" }, "has several of" },
	{ { NULL, YAML_BLOCKS YAML_BLOCKS },
	  ":5: error: topology t is already defined" },
	{ { NULL, YAML_BLOCKS "    block_sizes: [-1]\n" },
	  ":5: error: a block size is -1" },
	{ { NULL, NULL, POWER "  layers:\n  - {nodes: n1, cuont: 1}\n" },
	  "resources.yaml:4: error: unknown key \"cuont\" in a layer; did you "
	  "mean count?" },
	{ { NULL, NULL, POWER "  layers:\n  - {nodes: n1}\n" },
	  ":4: error: a layer has no count" },
	{ { NULL, NULL, POWER "  layers:\n  - {count: 1}\n" },
	  ":4: error: a layer has no nodes" },
	{ { NULL, NULL,
	    POWER "  layers:\n  - nodes: n1\n    count: 1\n    count: 2\n" },
	  ":6: error: count is given twice" },
	{ { NULL, NULL, POWER "  layers:\n  - {nodes: n1, count: 1k}\n" },
	  "count is \"1k\", which is not a whole number" },
	{ { NULL, NULL, POWER "  layers:\n  - nodes: n1\n    count: 1,000\n" },
	  "\"1,000\", which is not a whole number" },
	{ { NULL, NULL, POWER "  layers:\n  - {nodes: n1, count: 1,000}\n" },
	  "unknown key \"000\"" },
	{ { NULL, NULL, POWER "  layers:\n  - {nodes: n1, count: 1.5}\n" },
	  "\"1.5\", which is not a whole number" },
	{ { NULL, NULL, POWER "  layers:\n  - {nodes: n1, count: 010}\n" },
	  "take as octal" },
	{ { NULL, NULL, POWER "  layers:\n  - {nodes: n1, count: -2}\n" },
	  "out of range" },
	{ { NULL, NULL,
	    POWER "  layers:\n  - {nodes: n1, count: 4294967297}\n" },
	  "out of range" },
	{ { NULL, NULL, POWER "  layers:\n  - {nodes: n1, count: }\n" },
	  "count is empty" },
	{ { NULL, NULL,
	    POWER "  layers:\n  - {nodes: n1, count: \"1\\0k\"}\n" },
	  "not a whole number" },
	{ { NULL, NULL, POWER "  layers: []\n" },
	  "the list of layers is empty" },
	{ { NULL, NULL, POWER "  layers:\n  - nodes: [n[1-2]]\n" },
	  ":4: error: this is not valid YAML" },
	{ { NULL, NULL,
	    POWER "  layers:\n  - {nodes: \"n[1-2]\", count: 1}\n  - {nodes: "
		  "\"n[2-3]\", count: 1}\n" },
	  ":4: error: layer n[1-2] of power partly overlaps layer n[2-3] on "
	  "line 5" },
	{ { NULL, NULL, POWER ONE_LAYER POWER ONE_LAYER },
	  ":5: error: resource power is already defined" },
	{ { NULL, NULL, POWER ONE_LAYER "---\n" POWER ONE_LAYER },
	  "a second YAML document" },
	{ { NULL, NULL, "resource: power\n" }, "the file must be a list" },
	{ { NULL, NULL, "- resource: a:b\n  mode: MODE_1\n" ONE_LAYER },
	  "is not a usable name" },
	{ { NULL, NULL, "- resource: a\n  mode: MODE_4\n" ONE_LAYER },
	  ":2: error: unknown mode \"MODE_4\"" },
	{ { BLOCKS, NULL,
	    "- resource: a\n  mode: MODE_1\n  topology: default\n" ONE_LAYER },
	  ":3: error: topology is valid for MODE_3 only" },
	{ { NULL, YAML_BLOCKS, POWER "  topology: tt\n" ONE_LAYER },
	  ":3: error: there is no topology named tt; did you mean t?" },
	{ { NULL, "- topology: t\n  flat: true\n",
	    POWER "  topology: t\n" ONE_LAYER },
	  "error: topology t is not a block topology" },
	{ { BLOCKS, NULL,
	    POWER "  topology: default\n  layers:\n  - {nodes: \"n[1-3]\", "
		  "count: 1}\n" },
	  ":5: error: layer n[1-3] of power cuts through base block b" },
	{ { NULL, NULL, POWER ONE_LAYER "  plugin: {type: x}\n" },
	  "a Slurm 26.11 feature that Strata lacks" },
	{ { NULL, NULL,
	    POWER ONE_LAYER
	    "  variables: [{name: v, value: 1}, {name: v, value: 2}]\n" },
	  "variable v is already defined" },
	{ { NULL, NULL,
	    POWER ONE_LAYER "  variables: [{name: 12, value: 1}]\n" },
	  "would be read as a count" },
	{ { NULL, NULL, POWER ONE_LAYER "  default: idle\n" },
	  "default is idle, which is not a variable" },
	{ { NULL, NULL, POWER ONE_LAYER "  default: 1\n  minimum: 2\n" },
	  "is below its minimum" },
	{ { NULL, NULL, POWER ONE_LAYER "  disable_hres: maybe\n" },
	  "write true or false" },
	{ { NULL, NULL,
	    POWER "  layers:\n  - {nodes: n1, count: 1, parent_name: x}\n" },
	  "has no layer named x" },
	{ { NULL, NULL,
	    POWER
	    "  layers:\n  - {layer_name: x, count: 1, parent_name: x}\n" },
	  "leads in a circle" },
	{ { NULL, NULL,
	    POWER "  layers:\n  - {layer_name: x, nodes: n1, count: 1}\n  - "
		  "{layer_name: x, nodes: n2, count: 1}\n" },
	  "two layers named x" },
	{ { NULL, NULL,
	    POWER "  layers:\n  - {layer_name: x, nodes: n1, count: 1}\n  - "
		  "{parent_name: x, nodes: n2, count: 1}\n" },
	  "parent x lacks this layer's node n2" },
	{ { NULL, NULL, "- *nothing\n" }, "has no anchor" },
	{ { NULL, NULL, "[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[" },
	  "nests deeper than 32 levels" },
	{ { NULL, NULL,
	    "- &a [x,x,x,x,x,x,x,x,x]\n- &b [*a,*a,*a,*a,*a,*a,*a,*a,*a]\n- &c "
	    "[*b,*b,*b,*b,*b,*b,*b,*b,*b]\n"
	    "- &d [*c,*c,*c,*c,*c,*c,*c,*c,*c]\n- &e "
	    "[*d,*d,*d,*d,*d,*d,*d,*d,*d]\n- &f [*e,*e,*e,*e,*e,*e,*e,*e,*e]\n"
	    "- &g [*f,*f,*f,*f,*f,*f,*f,*f,*f]\n- &h "
	    "[*g,*g,*g,*g,*g,*g,*g,*g,*g]\n" },
	  "expands beyond 64 MiB" },
};

START_TEST(names_the_error)
{
	char *report;

	ck_assert_ptr_null(load_texts(errors[_i].texts, &report));
	ck_assert_has(report, errors[_i].expected);
	xfree(report);
}
END_TEST

static const row_t warnings[] = {
	{ { "" }, "topology.conf:1: warning: no switch has any node" },
	{ { "SwitchName=root" }, "warning: no switch has any node" },
	{ { "BlockSizes=8" }, "warning: no block has any node" },
	{ { BLOCKS "BlockName=c Nodes=n5\n" },
	  ":3: warning: block c has 1 nodes, fewer than the planning size of "
	  "2" },
	{ { BLOCKS, NULL, POWER "  topology: other\n" ONE_LAYER },
	  ":3: warning: topology other is taken to mean topology.conf's" },
	{ { NULL, NULL, "[]\n" }, "warning: the file defines no resource" },
	{ { NULL, NULL,
	    POWER "  layers:\n  - {nodes: n1, count: 1, base: [{name: x, "
		  "value: 2}]}\n" },
	  "so it supplies nothing" },
};

START_TEST(loads_with_a_warning)
{
	char *report;
	model_t *model = load_texts(warnings[_i].texts, &report);

	ck_assert_ptr_nonnull(model);
	ck_assert_has(report, warnings[_i].expected);
	xfree(report);
	model_destroy(model);
}
END_TEST

START_TEST(reports_every_fault_in_one_pass)
{
	char *report;

	load_texts(
		(texts_t) {
			"SwitchName=a Nodes=n[\nSwitchName=b Switches=x\n",
			NULL,
			"- resource: a\n  mode: one\n  layers:\n  - {nodes: "
			"n1, count: x}\n" },
		&report);
	ck_assert_has(report, "topology.conf:1: error");
	ck_assert_has(report, "topology.conf:2: error");
	ck_assert_has(report, "resources.yaml:2: error");
	ck_assert_has(report, "resources.yaml:4: error");
	xfree(report);
}
END_TEST

START_TEST(refuses_a_tree_that_is_too_deep)
{
	char *text = xstrdup("SwitchName=s0 Nodes=n1\n"), *report;

	for (int i = 1; i <= 2000; i++)
		xstrfmtcat(text, "SwitchName=s%d Switches=s%d\n",
			   _i ? i : 2001 - i, _i ? i - 1 : 2000 - i);
	ck_assert_ptr_null(load_texts((texts_t) { text }, &report));
	ck_assert_has(report, "more than 32 levels above a leaf");
	xfree(report);
	xfree(text);
}
END_TEST

START_TEST(compares_with_the_clusters_nodes)
{
	model_t *model = load_good((texts_t) { BLOCKS, NULL, POWER ONE_LAYER });
	names_t cluster = { .arena = model->arena };
	diags_t *diags = diags_create();
	char *report = NULL;

	names_add(&cluster, "n1");
	names_add(&cluster, "n9");
	config_check_nodes(model, &cluster, diags);
	for (int i = 0; i < diags->count; i++)
		xstrcat(report, diag_format(diags, &diags->at[i]));
	ck_assert_int_eq(diags->errors, 0);
	ck_assert_has(report,
		      "topology.conf:1: warning: Slurm does not know n[2-4]");
	ck_assert_has(report, "no block has n9");
	ck_assert_has(report, "no layer of power has n9");
	xfree(report);
	diags_destroy(diags);
	model_destroy(model);
}
END_TEST

void add_config_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "config");

	tcase_add_loop_test(tests, means_what_it_says, 0, COUNT_OF(meanings));
	tcase_add_loop_test(tests, names_the_error, 0, COUNT_OF(errors));
	tcase_add_loop_test(tests, loads_with_a_warning, 0, COUNT_OF(warnings));
	tcase_add_test(tests, reports_every_fault_in_one_pass);
	tcase_add_loop_test(tests, refuses_a_tree_that_is_too_deep, 0, 2);
	tcase_add_test(tests, compares_with_the_clusters_nodes);
}
