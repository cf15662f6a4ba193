/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the oracle does not grade: ties, preferences and refusals' words. */
#include "ledger/ledger.h"
#include "place/place.h"
#include "support.h"

#define PODS                                                                   \
	"SwitchName=a Nodes=n[1-4]\nSwitchName=b Nodes=n[5-8]\nSwitchName=c "  \
	"Nodes=n[9-12]\n"                                                      \
	"SwitchName=d Nodes=n[13-16]\nSwitchName=p "                           \
	"Switches=a,b\nSwitchName=q Switches=c,d\n"
#define TREE PODS "SwitchName=top Switches=p,q\n"
#define BLOCKS                                                                 \
	"BlockName=a Nodes=n[1-4]\nBlockName=b Nodes=n[5-8]\nBlockName=c "     \
	"Nodes=n[9-12]\n"                                                      \
	"BlockName=d Nodes=n[13-16]\nBlockSizes=4,8,16\n"
#define RESOURCE(mode, layers)                                                 \
	"- {resource: r, mode: " mode ", layers: [" layers "]}"
#define LAYER(nodes, count) "{nodes: \"" nodes "\", count: " #count "},"
#define EXACTLY(n) .min_nodes = (n), .want_nodes = (n), .max_nodes = (n)

static const struct {
	const char *conf, *resources, *free;
	shape_t shape;
	const char *expected;
} rows[] = {
	{ TREE, NULL, "n[1-12]", { EXACTLY(4) }, "n[9-12]" },
	{ "SwitchName=odd Nodes=n[1,3,5,7]\nSwitchName=even Nodes=n[2,4,6,8]\nSwitchName=top Switches=odd,even\n",
	  NULL,
	  "n[1-8]",
	  { EXACTLY(5) },
	  "n[1-3,5,7]" },
	{ BLOCKS, NULL, "n[1-8,13-16]", { EXACTLY(2) }, "n[13-14]" },
	{ TREE,
	  NULL,
	  "n[1-16]",
	  { EXACTLY(4), .style = STYLE_SCATTERED },
	  "n[1-4]" },
	{ TREE,
	  NULL,
	  "n[1-16]",
	  { EXACTLY(5), .style = STYLE_SCATTERED },
	  "n[1,5,9,13-14]" },
	{ TREE,
	  RESOURCE("MODE_1",
		   LAYER("n[1-2]", 1) LAYER("n[3-4]", 0) LAYER("n[5-8]", 1)),
	  "n[1-8]",
	  { EXACTLY(3) },
	  "n[5-7]" },
	{ TREE,
	  RESOURCE("MODE_2",
		   LAYER("n[1-2]", 1) LAYER("n[3-4]", 1) LAYER("n[5-8]", 1)),
	  "n[1-8]",
	  { EXACTLY(3) },
	  "n[5-7]" },
	{ NULL,
	  RESOURCE("MODE_2", LAYER("n1", 1) LAYER("n[2-4]", 1) LAYER("n5", 1)
				     LAYER("n[6-8]", 1)),
	  "n[1-8]",
	  { EXACTLY(6) },
	  "n[2-4,6-8]" },
	{ TREE,
	  RESOURCE("MODE_2",
		   LAYER("n[1-2]", 1) LAYER("n[3-4]", 1) LAYER("n[5-8]", 1)),
	  "n[2-8]",
	  { EXACTLY(3) },
	  "n[2-4]" },
	{ NULL,
	  RESOURCE("MODE_3", LAYER("n[1-4]", 1) LAYER("n[5-8]", 2)),
	  "n[1-8]",
	  { EXACTLY(3), .style = STYLE_CONSECUTIVE },
	  "n[4-6]" },
	{ "BlockName=a Nodes=n[1-3]\nBlockName=b Nodes=n[4-6]\n"
	  "BlockName=c Nodes=n[7-8]\nBlockSizes=1\n",
	  RESOURCE("MODE_1", LAYER("n[1-2,5-6]", 1) LAYER("n[1-8]", 0)
				     LAYER("n[7-8]", 1)),
	  "n[1-8]",
	  { EXACTLY(4), .segment = 2 },
	  "n[1-2,7-8]" },
	{ PODS,
	  NULL,
	  "n[1-16]",
	  { EXACTLY(9) },
	  "needs 9 nodes under one switch, where 8 fit" },
	{ TREE,
	  NULL,
	  "n[1-16]",
	  { EXACTLY(9), .max_leaves = 2 },
	  "needs 9 nodes on 2 leaves, where 8 fit" },
	{ BLOCKS,
	  NULL,
	  "n[2-7]",
	  { EXACTLY(4) },
	  "needs 4 nodes within the block limits, where 3 fit" },
	{ BLOCKS,
	  NULL,
	  "n[1-16]",
	  { EXACTLY(5), .segment = 2 },
	  "a job of 5 nodes cannot be cut into segments of 2" },
	{ TREE,
	  NULL,
	  "n[1-2]",
	  { EXACTLY(3) },
	  "needs 3 nodes, and 2 are available" },
	{ TREE,
	  RESOURCE("MODE_3", LAYER("n[1-4]", 2) LAYER("n[1-16]", 3)),
	  "n[1-16]",
	  { EXACTLY(4) },
	  "needs 4 of r in layer n[1-16], which has room for 3" },
	{ TREE,
	  RESOURCE("MODE_3", LAYER("n[1-2]", 9)),
	  "n[1-16]",
	  { EXACTLY(3) },
	  "needs more nodes than it can have in the layers of r" },
};

START_TEST(places_or_explains)
{
	model_t *model = load_good(
		(texts_t) { rows[_i].conf, NULL, rows[_i].resources });
	request_t request = { model->resource_count,
			      .at = { { 0, 1, false, NONE } } };
	candidates_t *candidates =
		candidates_create(model, model_topology(model, NULL), &request);
	ints_t nodes = nodes_named(model, rows[_i].free);
	placement_t placement;
	refusal_t refusal;
	int64_t room[8];
	char *text;

	room_when_empty(model, room);
	for (int i = 0; i < nodes.count; i++)
		candidates_add(candidates, i, nodes.at[i], &(traits_t) { 0 });
	if (place_job(candidates, &rows[_i].shape, room, &placement)) {
		text = hosts_format(&model->nodes, &placement.nodes);
	} else {
		place_explain(candidates, &rows[_i].shape, room, &refusal);
		text = xstrdup(refusal.text);
	}
	ck_assert_str_eq(text, rows[_i].expected);
	xfree(text);
	candidates_destroy(candidates);
	model_destroy(model);
}
END_TEST

void add_place_tests(Suite *suite)
{
	tcase_add_loop_test(add_case(suite, "place"), places_or_explains, 0,
			    COUNT_OF(rows));
}
