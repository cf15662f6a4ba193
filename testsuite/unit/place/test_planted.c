/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The placer at real sizes, where no oracle reaches. Each instance is built
 * around a legal answer, with caps that this answer fills exactly.
 */
#include "ledger/ledger.h"
#include "place/place.h"
#include "support.h"

#define NODES 1536
#define LEAF 16
#define LEAVES (NODES / LEAF)
#define STRIP 8
#define STRIPS (NODES / STRIP)

typedef enum {
	NO_TOPOLOGY,
	ON_TREE,
	ON_BLOCKS
} planted_fabric_t;

/* Misses are bounded in thousandths; doc/placement.md has the measured ones. */
static const struct {
	const char *name;
	planted_fabric_t fabric;
	int families;
	bool scattered; /* each layer is made of strips from anywhere */
	bool limits_leaves;
	int most_missed;
} kinds[] = {
	{ "two families in rows, --switches", ON_TREE, 2, false, true, 0 },
	{ "two families in rows, blocks", ON_BLOCKS, 2, false, false, 0 },
	{ "three families in rows, tree", ON_TREE, 3, false, false, 0 },
	{ "one scattered, tree", ON_TREE, 1, true, false, 0 },
	{ "one scattered, --switches", ON_TREE, 1, true, true, 130 },
	{ "one scattered, blocks", ON_BLOCKS, 1, true, false, 33 },
	{ "two scattered, no topology", NO_TOPOLOGY, 2, true, false, 0 },
	{ "two scattered, tree", ON_TREE, 2, true, false, 0 },
	{ "two scattered, --switches", ON_TREE, 2, true, true, 230 },
	{ "two scattered, blocks", ON_BLOCKS, 2, true, false, 36 },
	{ "three scattered, tree", ON_TREE, 3, true, false, 892 },
};

static char *topology_for(planted_fabric_t fabric)
{
	char *text = NULL;

	for (int i = 0; fabric && i < LEAVES; i++)
		xstrfmtcat(text, "%s=l%d Nodes=n[%d-%d]\n",
			   fabric == ON_TREE ? "SwitchName" : "BlockName", i,
			   i * LEAF, (i + 1) * LEAF - 1);
	if (fabric == ON_TREE)
		xstrfmtcat(text, "SwitchName=top Switches=l[0-%d]\n",
			   LEAVES - 1);
	if (fabric == ON_BLOCKS)
		xstrcat(text, "BlockSizes=16\n");
	return text;
}

/* With a seed, in no order; a strip is a few consecutive nodes. */
static void order_strips(int *strips, uint64_t *seed)
{
	for (int i = 0; i < STRIPS; i++) {
		int other = seed ? random_below(seed, i + 1) : i;

		strips[i] = i;
		SWAP(strips[i], strips[other]);
	}
}

/* Layers of one size, inside layers of four times that. */
static void add_family(char **text, int number, int size, uint64_t *seed)
{
	int strips[STRIPS];

	order_strips(strips, seed);
	xstrfmtcat(*text, "- resource: r%d\n  mode: MODE_3\n  layers:\n",
		   number);
	for (int span = size / STRIP; span <= 4 * size / STRIP; span *= 4) {
		for (int first = 0; first < STRIPS; first += span) {
			xstrfmtcat(*text, "  - {count: %d, nodes: \"n[",
				   span * STRIP * 3 / 4);
			for (int i = first; i < MIN(first + span, STRIPS); i++)
				xstrfmtcat(*text, "%s%d-%d",
					   i > first ? "," : "",
					   strips[i] * STRIP,
					   (strips[i] + 1) * STRIP - 1);
			xstrcat(*text, "]\"}\n");
		}
	}
}

static model_t *load_site(planted_fabric_t fabric, int families, uint64_t *seed)
{
	static const int sizes[] = { 32, 48, 24 };
	char *conf = topology_for(fabric), *resources = NULL;
	model_t *model;

	for (int i = 0; i < families; i++)
		add_family(&resources, i, sizes[i], seed);
	model = load_good((texts_t) { .conf = conf, .resources = resources });
	xfree(conf);
	xfree(resources);
	return model;
}

typedef struct {
	model_t *model;
	ints_t ids; /* by index */
	request_t request;
	int64_t room[1024];
	bool free[NODES];
	shape_t shape;
} planted_t;

static void open_site(planted_t *planted, model_t *model)
{
	*planted = (planted_t) { model, nodes_named(model, "n[0-1535]") };
	for (int i = 0; i < model->resource_count; i++)
		planted->request.at[planted->request.count++] =
			(demand_t) { i, 1, false, NONE };
}

/* Blocks must be whole to obey rule 2; elsewhere a leaf gives any part. */
static void plant(planted_t *planted, planted_fabric_t fabric, uint64_t *seed)
{
	int share = 10 + random_below(seed, 60),
	    spare = 30 + random_below(seed, 71);
	int ids[NODES];
	ints_t answer = { ids, 0 };
	charge_t charge;

	planted->shape = (shape_t) { 0 };
	for (int leaf = 0; leaf < LEAVES; leaf++) {
		bool used = !leaf || random_below(seed, 100) < share;

		planted->shape.max_leaves += used;
		for (int i = leaf * LEAF; i < (leaf + 1) * LEAF; i++) {
			bool chosen = used && (fabric == ON_BLOCKS || !i ||
					       random_below(seed, 4));

			planted->free[i] =
				chosen || random_below(seed, 100) < spare;
			if (chosen)
				ids[answer.count++] = planted->ids.at[i];
		}
	}
	planted->shape.min_nodes = planted->shape.want_nodes =
		planted->shape.max_nodes = answer.count;
	memset(planted->room, 0, sizeof(planted->room));
	charge_compute(planted->model, &planted->request, &answer,
		       planted->room, &charge, NULL);
	for (int i = 0; i < charge.count; i++)
		planted->room[charge.at[i].layer] = charge.at[i].amount;
	charge_clear(&charge);
}

static place_verdict_t try_to_place(const planted_t *planted)
{
	candidates_t *candidates = candidates_create(
		planted->model, model_topology(planted->model, NULL),
		&planted->request);
	const shape_t *shape = &planted->shape;
	placement_t placement;
	bool fits;

	for (int i = 0; i < NODES; i++) {
		if (planted->free[i])
			candidates_add(candidates, i, planted->ids.at[i],
				       &(traits_t) { 0 });
	}
	if ((fits = place_job(candidates, shape, planted->room, &placement))) {
		ints_to_set(&placement.nodes);
		ck_assert_int_eq(placement.nodes.count, shape->min_nodes);
		ck_assert(!shape->max_leaves ||
			  placement.leaves <= shape->max_leaves);
		charge_t charge;

		ck_assert(charge_compute(planted->model, &planted->request,
					 &placement.nodes, planted->room,
					 &charge, NULL));
		charge_clear(&charge);
	}
	candidates_destroy(candidates);
	return fits		     ? PLACE_FITS
	       : placement.cut_short ? PLACE_UNDECIDED
				     : PLACE_NO_FIT;
}

START_TEST(finds_a_planted_answer)
{

	uint64_t seed = setting("STRATA_SEED", 1);
	long count = MAX(setting("STRATA_INSTANCES", 40000) / 200, 100),
	     missed = 0;
	planted_t planted;

	open_site(&planted, load_site(kinds[_i].fabric, kinds[_i].families,
				      kinds[_i].scattered ? &seed : NULL));
	for (int i = 0; i < count; i++) {
		place_verdict_t verdict;

		plant(&planted, kinds[_i].fabric, &seed);
		if (!kinds[_i].limits_leaves)
			planted.shape.max_leaves = 0;
		verdict = try_to_place(&planted);
		ck_assert_int_ne(verdict, PLACE_NO_FIT);
		missed += verdict != PLACE_FITS;
	}
	printf("planted, %s: %ld instances, %ld missed\n", kinds[_i].name,
	       count, missed);
	ck_assert_int_lt(missed, count);
	ck_assert_int_le(missed,
			 within_chance(count, kinds[_i].most_missed / 1e3));
	model_destroy(planted.model);
}
END_TEST

/* Power by 32 and cooling by 48, both at three quarters. */
START_TEST(two_families_are_exact_at_the_edge)
{
	planted_t planted;

	open_site(&planted, load_site(_i, 2, NULL));
	room_when_empty(planted.model, planted.room);
	memset(planted.free, true, sizeof(planted.free));
	for (int nodes = 1088; nodes <= 1160; nodes++) {
		planted.shape = (shape_t) { nodes, nodes, nodes };
		ck_assert_int_eq(try_to_place(&planted),
				 nodes <= 1152 ? PLACE_FITS : PLACE_NO_FIT);
	}
	model_destroy(planted.model);
}
END_TEST

void add_planted_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "planted");

	tcase_add_loop_test(tests, finds_a_planted_answer, 0, COUNT_OF(kinds));
	tcase_add_loop_test(tests, two_families_are_exact_at_the_edge,
			    NO_TOPOLOGY, ON_TREE + 1);
}
