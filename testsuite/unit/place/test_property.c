/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The placer against the oracle, for STRATA_INSTANCES from STRATA_SEED. */
#include "generate.h"
#include "place/place.h"

#define JOBS_PER_CLUSTER 20

/* The rates in doc/placement.md. */
static const struct {
	double refused, loose;
} missed[FAMILIES] = { [CROSSING_LAYERS] = { 0.0014e-2, 0.004e-2 },
		       [UNEQUAL_NODES] = { 0.053e-2, 0.38e-2 },
		       [CROSSING_RATES] = { 0.12e-2, 0.054e-2 },
		       [UNEVEN_TASKS] = { 1.4e-2, 1.9e-2 } };

#define WORSE_FIT 1.3e-2

typedef struct {
	family_t family;
	long instances, fitting, refused, loose, worse_fit;
} score_t;

typedef struct {
	const instance_t *instance;
	model_t *model;
	request_t request;
	quote_t quote;
	int64_t room[O_RESOURCES * O_LAYERS];
	shape_t shape;
} problem_t;

static bool is_promised(family_t family)
{
	return family == INSIDE_PROMISE || family == FABRIC || family == RATES;
}

static void state_problem(problem_t *problem)
{
	const instance_t *in = problem->instance;
	char name[16];

	for (int i = 0; i < in->resource_count; i++) {
		const o_resource_t *resource = &in->resources[i];

		if (resource->amount && !resource->follows)
			problem->request.at[problem->request.count++] =
				(demand_t) { i,
					     resource->share ? 0
							     : resource->amount,
					     resource->is_default, NONE,
					     resource->share };
		for (int j = 0; j < resource->layer_count; j++) {
			int held = O_COUNT - oracle_idle(in, i, j) -
				   resource->room[j],
			    layer;

			snprintf(name, sizeof(name), "l%d", j);
			layer = model_layer(problem->model, i, name);
			problem->room[layer] =
				problem->model->layers[layer].capacity - held;
		}
	}
	request_add_followers(problem->model, &problem->request);
	problem->quote =
		(quote_t) { kinds_create(problem->model->arena, problem->model),
			    BY_CPU, .least = { MAX(in->cpus_each, 1) },
			    .totals = { in->cpus_each ? 0 : in->min_cpus } };
	problem->request.quote = &problem->quote;
	problem->shape = (shape_t) {
		in->min_nodes,
		in->want_nodes,
		in->max_nodes,
		{ in->min_cpus },
		in->consecutive ? STYLE_CONSECUTIVE : STYLE_TIGHT,
		in->max_leaves,
		in->segment,
		in->spread,
		in->consolidate,
	};
}

static candidates_t *make_offer(const problem_t *problem)
{
	const instance_t *in = problem->instance;
	candidates_t *candidates = candidates_create(
		problem->model, model_topology(problem->model, NULL),
		&problem->request);
	char name[16];

	for (int i = 0; i < in->node_count; i++) {
		snprintf(name, sizeof(name), "n%d", i);
		if (in->candidates >> i & 1)
			candidates_add(
				candidates, i,
				names_find(&problem->model->nodes, name),
				&(traits_t) { in->weight[i],
					      0,
					      (int) (in->required >> i & 1),
					      { in->cpus[i] } });
	}
	return candidates;
}

static void give_up(const instance_t *instance, const char *what, set_t got,
		    set_t best)
{
	char *topology = topology_text(instance),
	     *resources = resources_text(instance);

	fprintf(stderr, "%s\n%s%s\n", topology ? topology : "",
		resources ? resources : "", job_text(instance));
	ck_abort_msg("%s: chose %#x, where the oracle has %#x", what, got,
		     best);
}

static bool room_pays(const problem_t *problem, const placement_t *placement)
{
	estimate_t estimate = quote_estimate(&problem->quote, &placement->nodes,
					     placement->portions);
	charge_t charge;
	bool fits = place_charge(problem->model, &problem->request,
				 &estimate.allocation, problem->room, &charge,
				 NULL);

	charge_clear(&charge);
	return fits;
}

/* The invariant checker. Returns the placement as a set. */
static set_t validate(const problem_t *problem, const placement_t *placement)
{
	const instance_t *in = problem->instance;
	set_t segments[O_NODES] = { 0 }, chosen = 0;
	int count = placement->indexes.count;

	for (int i = 0; i < count; i++) {
		chosen |= 1U << placement->indexes.at[i];
		segments[i / MAX(in->segment, 1)] |=
			1U << placement->indexes.at[i];
	}
	if (__builtin_popcount(chosen) != count ||
	    !oracle_is_legal(in, chosen) ||
	    (in->segment &&
	     !oracle_segments_are_legal(in, segments, count / in->segment)) ||
	    !room_pays(problem, placement))
		give_up(in, "illegal", chosen, oracle_best(in));
	return chosen;
}

static void check_refusal(const problem_t *problem, candidates_t *candidates)
{
	refusal_t refusal;

	place_explain(candidates, &problem->shape, problem->room, &refusal);
	if (strncmp(refusal.text, "needs ", 6) != 0 &&
	    refusal.kind != REFUSED_SHAPE)
		give_up(problem->instance, "unexplained", 0, 0);
	if (refusal.kind == REFUSED_LAYER &&
	    refusal.shortfall.need <= refusal.shortfall.room)
		give_up(problem->instance, "blames a layer that has room", 0,
			0);
}

static void judge(const instance_t *in, set_t chosen, score_t *score)
{
	set_t best = oracle_best(in);
	grade_t got, wanted;

	score->instances++;
	score->fitting += best != 0;
	if (best && !chosen) {
		score->refused++;
		if (is_promised(score->family))
			give_up(in, "refused a job that fits", chosen, best);
	}
	if (!chosen)
		return;
	got = oracle_grade(in, chosen);
	wanted = oracle_grade(in, best);
	if (oracle_compare(&got, &wanted,
			   score->family != UNEQUAL_NODES &&
				   score->family != FABRIC &&
				   score->family != UNEVEN_TASKS) > 0) {
		score->loose++;
		if (is_promised(score->family))
			give_up(in, "not the tightest", chosen, best);
	}
	score->worse_fit += score->family == FABRIC &&
			    oracle_compare(&got, &wanted, true) > 0;
}

/* Loose nodes are legal too, and where the search is exact, as many. */
static void check_any_nodes(const problem_t *problem, candidates_t *candidates,
			    set_t tightest, bool is_exact)
{
	shape_t shape = problem->shape;
	placement_t placement;
	set_t chosen;

	shape.any_nodes = true;
	chosen = place_job(candidates, &shape, problem->room, &placement)
			 ? validate(problem, &placement)
			 : 0;
	if (is_exact &&
	    __builtin_popcount(chosen) != __builtin_popcount(tightest))
		give_up(problem->instance, "any_nodes disagrees", chosen,
			tightest);
}

static void try_job(const instance_t *instance, model_t *model, score_t *score)
{
	problem_t problem = { .instance = instance, .model = model };
	placement_t placement, again;
	set_t chosen = 0;
	candidates_t *candidates;

	state_problem(&problem);
	candidates = make_offer(&problem);
	if (place_job(candidates, &problem.shape, problem.room, &placement)) {
		chosen = validate(&problem, &placement);
		if (!place_job(candidates, &problem.shape, problem.room,
			       &again) ||
		    ints_compare(&placement.indexes, &again.indexes))
			give_up(instance, "a second call differs", chosen, 0);
	} else {
		check_refusal(&problem, candidates);
		if (!placement.cut_short && oracle_best(instance))
			give_up(instance, "a false proof", 0,
				oracle_best(instance));
	}
	if (place_test(candidates, &problem.shape, problem.room) ==
		    PLACE_NO_FIT &&
	    oracle_best(instance))
		give_up(instance, "a false proof by place_test()", 0,
			oracle_best(instance));
	if (is_promised(score->family) &&
	    (place_test(candidates, &problem.shape, problem.room) ==
	     PLACE_FITS) != !!chosen)
		give_up(instance, "place_test() disagrees", chosen, 0);
	check_any_nodes(&problem, candidates, chosen,
			is_promised(score->family));
	judge(instance, chosen, score);
	candidates_destroy(candidates);
}

static model_t *load_instance(const instance_t *instance)
{
	char *topology = topology_text(instance),
	     *resources = resources_text(instance);
	model_t *model =
		load_good(instance->fabric.unit_count
				  ? (texts_t) { NULL, topology, resources }
				  : (texts_t) { topology, NULL, resources });

	xfree(topology);
	xfree(resources);
	return model;
}

START_TEST(agrees_with_exhaustive_search)
{
	static const char *const names[] = {
		"inside the promise", "crossing layers", "unequal nodes",
		"blocks on a fabric", "rates",		 "rates that cross",
		"uneven tasks"
	};
	uint64_t seed = setting("STRATA_SEED", 1);
	long count = setting("STRATA_INSTANCES", 40000) / (_i < FABRIC ? 1 : 2);
	score_t score = { .family = _i };

	while (score.instances < count) {
		instance_t instance;
		model_t *model;

		generate_cluster(&instance, score.family, &seed);
		model = load_instance(&instance);
		for (int i = 0; i < JOBS_PER_CLUSTER; i++) {
			generate_job(&instance, score.family, &seed);
			try_job(&instance, model, &score);
		}
		model_destroy(model);
	}
	printf("%s: %ld instances, %ld fit, 0 illegal, %ld refused that fit, "
	       "%ld not tightest\n",
	       names[_i], score.instances, score.fitting, score.refused,
	       score.loose);
	if (_i == FABRIC)
		printf("  and %ld not the best fit\n", score.worse_fit);
	ck_assert_int_le(score.worse_fit,
			 within_chance(score.fitting, WORSE_FIT));
	ck_assert_int_gt(score.fitting, count / 4);
	ck_assert_int_le(score.refused,
			 within_chance(score.fitting, missed[_i].refused));
	ck_assert_int_le(score.loose,
			 within_chance(score.fitting, missed[_i].loose));
}
END_TEST

/* The most nodes that are as tight as the limit asks, or 0. */
static int most_within(const tight_limit_t *limit, const int *tightest)
{
	int nodes = O_NODES;

	while (nodes && (!tightest[nodes] ||
			 tightest[nodes] > tight_step(limit, nodes)->most))
		nodes--;
	return nodes;
}

/* A size gets the tightest limit of those from it on: a larger one would do as
 * well. */
static void check_limit(const instance_t *in, const tight_limit_t *limit)
{
	int tightest[2][O_NODES + 1] = { 0 }, least = INT_MAX;

	oracle_tightest(in, tightest[0], tightest[1]);
	for (int nodes = O_NODES; nodes; nodes--) {
		int own = tightest[limit->kind == TIGHT_LEAVES][nodes];

		least = own ? MIN(least, own) : least;
		if (own && tight_step(limit, nodes)->most != least)
			give_up(in, "a wrong limit",
				tight_step(limit, nodes)->most, least);
	}
}

/* Returns whether the limit made a difference. */
static bool check_tight_placement(problem_t *problem,
				  const tight_limit_t *limit)
{
	const instance_t *in = problem->instance;
	candidates_t *candidates = make_offer(problem);
	int tightest[2][O_NODES + 1] = { 0 }, spread[2],
				  which = limit->kind == TIGHT_LEAVES, nodes;
	placement_t placement;

	oracle_tightest(in, tightest[0], tightest[1]);
	nodes = most_within(limit, tightest[which]);
	problem->shape.tight = limit;
	if (place_job(candidates, &problem->shape, problem->room, &placement)) {
		oracle_spread(in, validate(problem, &placement), &spread[0],
			      &spread[1]);
		if (spread[which] >
		    tight_step(limit, placement.nodes.count)->most)
			give_up(in, "over its limit", spread[which], 0);
	}
	if (placement.nodes.count != nodes)
		give_up(in, "not the most nodes within its limit",
			placement.nodes.count, nodes);
	candidates_destroy(candidates);
	return nodes != __builtin_popcount(oracle_best(in));
}

/* Measures on all the candidates, and places on some. */
static bool try_tight_job(instance_t *in, model_t *model, uint64_t *seed)
{
	problem_t problem = { .instance = in, .model = model };
	tight_limit_t limit = { TIGHT_SWITCH + random_below(seed, 2) };
	candidates_t *candidates;

	in->max_leaves = in->min_cpus = 0;
	in->min_nodes = MIN(in->min_nodes, 1 + random_below(seed, O_NODES));
	in->max_nodes = in->want_nodes;
	state_problem(&problem);
	candidates = make_offer(&problem);
	place_measure(candidates, &problem.shape, problem.room, &limit);
	candidates_destroy(candidates);
	if (!limit.count)
		return false;
	check_limit(in, &limit);
	for (int i = 0; i < 3; i++)
		in->candidates &=
			~(1U << random_below(seed, O_NODES)) | in->required;
	return check_tight_placement(&problem, &limit);
}

START_TEST(tight_limits_agree_with_exhaustive_search)
{
	uint64_t seed = setting("STRATA_SEED", 1);
	family_t family = _i ? FABRIC : INSIDE_PROMISE;
	long count = setting("STRATA_INSTANCES", 40000) / 8, bound = 0;

	for (long done = 0; done < count; done += JOBS_PER_CLUSTER) {
		instance_t instance;
		model_t *model;

		generate_cluster(&instance, family, &seed);
		model = load_instance(&instance);
		for (int i = 0; i < JOBS_PER_CLUSTER; i++) {
			generate_job(&instance, family, &seed);
			bound += try_tight_job(&instance, model, &seed);
		}
		model_destroy(model);
	}
	printf("tight limits: %ld instances, %ld in which the limit binds\n",
	       count, bound);
	ck_assert_int_gt(bound, count / 250);
}
END_TEST

void add_property_tests(Suite *suite)
{
	tcase_add_loop_test(add_case(suite, "property"),
			    agrees_with_exhaustive_search, INSIDE_PROMISE,
			    FABRIC);
	tcase_add_loop_test(add_case(suite, "property_fabric"),
			    agrees_with_exhaustive_search, FABRIC, RATES);
	tcase_add_loop_test(add_case(suite, "property_tight"),
			    tight_limits_agree_with_exhaustive_search, 0, 2);
	tcase_add_loop_test(add_case(suite, "property_rates"),
			    agrees_with_exhaustive_search, RATES, FAMILIES);
}
