/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Placements that are too large for an enumeration to mend. */
#include "ledger/ledger.h"
#include "place/place.h"
#include "support.h"

#define NODES 4096
#define BLOCK 16
#define HOME 64
#define LOOPS 5

typedef traits_t (*traits_fn)(int node);

typedef struct {
	bool is_flat; /* the job does not heed the blocks */
	model_t *model;
	request_t request;
	candidates_t *candidates;
	placement_t placement;
} trial_t;

static char *blocks_text(void)
{
	char *text = NULL;

	for (int i = 0; i < NODES; i += BLOCK)
		xstrfmtcat(text, "BlockName=b%d Nodes=n[%d-%d]\n", i, i,
			   i + BLOCK - 1);
	xstrfmtcat(text, "BlockSizes=%d,%d\n", BLOCK, HOME);
	return text;
}

/* Racks of 40 nodes, and loops that take every fifth node. */
static char *crossing_text(int in_rack, int in_loop)
{
	char *text = xstrdup("- resource: power\n  mode: MODE_3\n  layers:\n");

	for (int i = 0; i < NODES; i += 40)
		xstrfmtcat(text, "  - {nodes: [\"n[%d-%d]\"], count: %d}\n", i,
			   MIN(i + 40, NODES) - 1, in_rack);
	xstrcat(text, "- resource: cooling\n  mode: MODE_3\n  layers:\n");
	for (int loop = 0; loop < LOOPS; loop++) {
		xstrfmtcat(text, "  - {count: %d, nodes: [\"n[%d", in_loop,
			   loop);
		for (int i = loop + LOOPS; i < NODES; i += LOOPS)
			xstrfmtcat(text, ",%d", i);
		xstrcat(text, "]\"]}\n");
	}
	return text;
}

/* The job asks for 1 of each resource. Candidates go by their numbers. */
static const ints_t *try_job(trial_t *trial, const char *resources,
			     traits_fn traits_of, const shape_t *shape)
{
	char *blocks = blocks_text(), name[16];
	model_t *model = load_good((texts_t) { blocks, NULL, resources });
	int64_t *room = xcalloc(model->layer_count + 1, sizeof(*room));

	trial->model = model;
	trial->request = (request_t) { model->resource_count,
				       .at = { { 0, 1, false, NONE },
					       { 1, 1, false, NONE } } };
	trial->candidates = candidates_create(
		model, trial->is_flat ? NULL : model_topology(model, NULL),
		&trial->request);
	room_when_empty(model, room);
	for (int i = 0; i < NODES; i++) {
		traits_t traits = traits_of(i);

		snprintf(name, sizeof(name), "n%d", i);
		candidates_add(trial->candidates, i,
			       names_find(&model->nodes, name), &traits);
	}
	ck_assert(place_job(trial->candidates, shape, room, &trial->placement));
	xfree(room);
	xfree(blocks);
	return &trial->placement.indexes;
}

static void end_trial(trial_t *trial)
{
	candidates_destroy(trial->candidates);
	model_destroy(trial->model);
}

/* Three in one home, two in one base block, and the rest far apart. */
static traits_t some_required(int node)
{
	return (traits_t) { .required = node == 1 || node == 20 || node == 40 ||
					node == 700 || node == 701 ||
					node % 1000 == 999 };
}

START_TEST(large_segments_are_built_around_required_nodes)
{
	shape_t shape = { 400, 400, 400, .segment = 20, .spread_segments = _i };
	trial_t trial = { 0 };
	const ints_t *nodes = try_job(&trial, NULL, some_required, &shape);
	int required = 0, owner[NODES / BLOCK] = { 0 }, blocks[21] = { 0 };

	ck_assert_int_eq(nodes->count, 400);
	for (int i = 0; i < nodes->count; i++) {
		int segment = 1 + i / 20, *last = &owner[nodes->at[i] / BLOCK];

		required += some_required(nodes->at[i]).required;
		ck_assert_int_eq(nodes->at[i] / HOME,
				 nodes->at[i - i % 20] / HOME);
		ck_assert(!shape.spread_segments || !*last || *last == segment);
		blocks[segment] += *last != segment;
		ck_assert_int_le(blocks[segment], 2);
		*last = segment;
	}
	ck_assert_int_eq(required, 9);
	end_trial(&trial);
}
END_TEST

static traits_t half_are_poor(int node)
{
	return (traits_t) { .tres_avail = { node % BLOCK < 8 ? 64 : 20 } };
}

START_TEST(each_of_many_segments_has_its_tasks)
{
	shape_t shape = { 200,	    200,	  200,
			  { 8000 }, .segment = 2, .cpus_per_task = 1 };
	trial_t trial = { 0 };
	const ints_t *nodes = try_job(&trial, NULL, half_are_poor, &shape);

	ck_assert_int_eq(nodes->count, 200);
	for (int i = 0; i < nodes->count; i += 2)
		ck_assert_int_ge(
			half_are_poor(nodes->at[i]).tres_avail[0] +
				half_are_poor(nodes->at[i + 1]).tres_avail[0],
			80);
	end_trial(&trial);
}
END_TEST

static traits_t one_poor_required(int node)
{
	return (traits_t) { .required = !node,
			    .tres_avail = { node ? 64 : 10 } };
}

/* From 91 segments on, some have only 10 of the 1,000 tasks. */
START_TEST(a_poor_required_node_calls_for_more_segments)
{
	shape_t shape = {
		1, 1, 1000, { 1000 }, .segment = 1, .cpus_per_task = 1
	};
	trial_t trial = { 0 };

	ck_assert_int_eq(
		try_job(&trial, NULL, one_poor_required, &shape)->count, 91);
	end_trial(&trial);
}
END_TEST

static traits_t all_alike(int node)
{
	(void) node;
	return (traits_t) { 0 };
}

START_TEST(a_range_gets_all_that_crossing_caps_allow)
{
	char *resources = crossing_text(39, 301);
	shape_t shape = { 100, NODES, NODES };
	trial_t trial = { .is_flat = true };

	ck_assert_int_eq(try_job(&trial, resources, all_alike, &shape)->count,
			 LOOPS * 301);
	end_trial(&trial);
	xfree(resources);
}
END_TEST

/* The first 39 homes have 2,434 nodes under the caps, and may have from 2,433.
 */
START_TEST(a_range_gets_many_nodes_when_the_block_rules_refuse_the_most)
{
	char *resources = crossing_text(39, 701);
	shape_t shape = { 100, NODES, NODES };
	trial_t trial = { 0 };

	ck_assert_int_ge(try_job(&trial, resources, all_alike, &shape)->count,
			 2433);
	end_trial(&trial);
	xfree(resources);
}
END_TEST

void add_large_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "large");

	tcase_add_loop_test(
		tests, large_segments_are_built_around_required_nodes, 0, 2);
	tcase_add_test(tests, each_of_many_segments_has_its_tasks);
	tcase_add_test(tests, a_poor_required_node_calls_for_more_segments);
	tcase_add_test(tests, a_range_gets_all_that_crossing_caps_allow);
	tcase_add_test(
		tests,
		a_range_gets_many_nodes_when_the_block_rules_refuse_the_most);
}
