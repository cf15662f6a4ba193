/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Nodes that join and leave switches and blocks. */
#include "model/model.h"
#include "support.h"

#define TREE                                                                   \
	"SwitchName=a Nodes=n[1-2]\nSwitchName=b Nodes=n3\nSwitchName=top "    \
	"Switches=a,b\n"
#define BLOCKS "BlockName=a Nodes=n[1-2]\nBlockName=b Nodes=n3\n"

static const struct {
	const char *conf, *node, *path, *expected;
	bool refused;
} moves[] = {
	{ TREE, "n1", "b", "(n2)\nb level 0 speed 1 (n[1,3])" },
	{ TREE, "n1", "top:a", "(n[1-2])\nb level 0 speed 1 (n3)" },
	{ TREE, "n1", NULL, "(n2)\nb level 0 speed 1 (n3)" },
	{ TREE, "n9", "top:pod:c",
	  "top level 2 speed 1 () a b pod\npod level 1 speed 1 () c\nc level 0 "
	  "speed 1 (n9)" },
	{ "SwitchName=root", "n1", "root:leaf",
	  "root level 1 speed 1 () leaf\nleaf level 0 speed 1 (n1)" },
	{ "BlockName=a", "n1", "a",
	  "sizes 1 2 4 8 16\na level 0 speed 1 (n1)" },
	{ BLOCKS, "n1", "b", "sizes 2 4 8 16 32\na level 0 speed 1 (n2)" },
	{ TREE, "n1", "top", "not a leaf", true },
	{ TREE, "n1", "nowhere", "no such switch", true },
	{ TREE, "n9", "a:below", "a leaf with nodes", true },
	{ TREE, "n9", "top:new:top", "cannot be above", true },
	{ TREE, "n9", "top:new:new", "cannot be above", true },
	{ BLOCKS, "n1", "a:new", "no such block", true },
};

START_TEST(moves_or_changes_nothing)
{
	model_t *model = load_good((texts_t) { moves[_i].conf });
	topology_t *topology = model_topology(model, NULL);
	char *before = dump_model(model), *after;
	const char *fault = topology_move_node(
		topology, names_add(&model->nodes, moves[_i].node),
		moves[_i].path);

	topology_index(topology, model->nodes.count);
	after = dump_model(model);
	if (moves[_i].refused) {
		ck_assert_has(fault, moves[_i].expected);
		ck_assert_str_eq(after, before);
	} else {
		ck_assert_ptr_null(fault);
		ck_assert_has(after, moves[_i].expected);
	}
	xfree(before);
	xfree(after);
	model_destroy(model);
}
END_TEST

void add_move_tests(Suite *suite)
{
	tcase_add_loop_test(add_case(suite, "move"), moves_or_changes_nothing,
			    0, COUNT_OF(moves));
}
