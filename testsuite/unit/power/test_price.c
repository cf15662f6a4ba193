/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a job pays under rates, and how its record keeps that. */
#include "format/format.h"
#include "support.h"

#define SITE(keys)                                                                                            \
	"- resource: power\n  mode: MODE_3\n  unit: W\n  default: 90\n" keys                                  \
	"  rates:\n"                                                                                          \
	"  - {nodes: \"g[1-2]\", per_cpu: 2.5, per_gres: {gpu: 300, \"gpu:h100\": 500, shard: 20, nic: 7}}\n" \
	"  - {nodes: c1, per_node: 40, per_cpu: 4}\n"                                                         \
	"  layers: [{layer_name: hall, nodes: \"g[1-2],c[1-2]\", count: 9kW}]\n"                              \
	"- {resource: feed, mode: MODE_3, follows: power,\n"                                                  \
	"   layers: [{layer_name: A, nodes: \"g1,c1,other\", count: 9kW}]}\n"                                 \
	"- {resource: seat, mode: MODE_2, layers: [{nodes: c1, count: 1}]}\n"

static const texts_t site = { .resources = SITE("") },
		     with_minimum = { .resources = SITE("  minimum: 60%\n") };

static int node_id(const model_t *model, const char *name)
{
	return names_find(&model->nodes, name);
}

static quote_t quote_for(model_t *model, grain_t grain, uint32_t cpus)
{
	static const char *const gres[][2] = {
		{ "g1", "gpu:h100:4,shard:32,nic:no_consume:1" },
		{ "g2", "gpu:h100:1,gpu:a100:2" },
		{ "c1", NULL },
	};
	kinds_t *kinds = kinds_create(model->arena, model);

	for (int i = 0; i < COUNT_OF(gres); i++) {
		node_kind_t kind = { 16, 2, 8 };

		kind_add_gres(model, gres[i][1], &kind);
		kinds_set(kinds, node_id(model, gres[i][0]), &kind);
	}
	return (quote_t) { kinds, grain, .least = { cpus } };
}

static void ask_for(quote_t *quote, const char *name, const char *type,
		    int count)
{
	quote->gres[quote->gres_count++] =
		(gres_ask_t) { rates_find_gres(quote->kinds->model, name, type),
			       !type, .count = count };
	quote->shares_gpus |= gres_is_shared(name);
}

static request_t request_for(const model_t *model, const char *text)
{
	request_t request;

	ck_assert_pstr_eq(request_parse(model, text, NULL, &request), NULL);
	request_add_defaults(model, &request);
	return request;
}

static const struct {
	const char *node, *request;
	grain_t grain;
	int cpus;
	int dearest, cheapest;
	const char *gres, *type;
	int count, threads, task_cpus;
} prices[] = {
	{ "c1", NULL, BY_CPU, 3, 52, 52 },
	{ "c1", "power", BY_CORE, 3, 56, 56 },
	{ "c1", NULL, BY_CORE, 3, 64, 64, .threads = 1 },
	{ "c1", NULL, BY_CORE, 6, 72, 72, .task_cpus = 3 },
	{ "c1", NULL, BY_SOCKET, 3, 72, 72 },
	{ "c1", NULL, BY_NODE, 1, 104, 104 },
	{ "c1", "power:33%", BY_CPU, 3, 18, 18 },
	{ "c1", "power:1.5kW", BY_NODE, 1, 1500, 1500 },
	{ "c2", NULL, BY_CPU, 1, 90, 90 },
	{ "c2", "power:50%", BY_CPU, 1, 45, 45 },
	{ "g1", NULL, BY_CPU, 1, 3, 3 },
	{ "g1", NULL, BY_CPU, 2, 1005, 1005, "gpu", NULL, 2 },
	{ "g1", NULL, BY_CPU, 2, 65, 65, "shard", NULL, 3 },
	{ "g1", NULL, BY_CPU, 2, 5, 5, "nic", NULL, 1 },
	{ "g1", NULL, BY_NODE, 1, 2040, 2040, "gpu", NULL, 1 },
	{ "g1", NULL, BY_NODE, 1, 680, 680, "shard", NULL, 1 },
	{ "g2", NULL, BY_CPU, 2, 305, 305, "gpu", "a100", 1 },
	{ "g2", NULL, BY_CPU, 2, 805, 605, "gpu", NULL, 2 },
	{ "g2", NULL, BY_NODE, 1, 1140, 1140 },
};

START_TEST(quotes_a_price)
{
	model_t *model = load_good(site);
	request_t request = request_for(model, prices[_i].request);
	quote_t quote = quote_for(model, prices[_i].grain, prices[_i].cpus);
	int node = node_id(model, prices[_i].node);

	if (prices[_i].gres)
		ask_for(&quote, prices[_i].gres, prices[_i].type,
			prices[_i].count);
	quote.threads = prices[_i].threads;
	quote.task_cpus = prices[_i].task_cpus;
	request.quote = &quote;
	for (int i = 0; i < request.count; i++) {
		ck_assert_int_eq(quote_price(model, &request, &request.at[i],
					     node, NULL, false),
				 prices[_i].dearest);
		ck_assert_int_eq(quote_price(model, &request, &request.at[i],
					     node, NULL, true),
				 prices[_i].cheapest);
	}
	ck_assert_int_eq(request.count, 2);
	model_destroy(model);
}
END_TEST

START_TEST(a_node_without_the_gres_is_not_a_cheap_one)
{
	model_t *model = load_good(site);
	request_t request = request_for(model, NULL);
	quote_t quote = quote_for(model, BY_CPU, 1);

	ask_for(&quote, "gpu", NULL, 1);
	request.quote = &quote;
	ck_assert(quote_has_open_types(&quote));
	ck_assert(quote_rules_out(model, &request, request.at,
				  node_id(model, "c1")));
	ck_assert(!quote_rules_out(model, &request, request.at,
				   node_id(model, "g2")));
	model_destroy(model);
}
END_TEST

START_TEST(the_least_total_counts_the_whole_job)
{
	model_t *model = load_good(site);
	request_t request = request_for(model, "power:50%");
	quote_t quote = quote_for(model, BY_CPU, 1);
	least_cost_t least = { 0 };

	ask_for(&quote, "gpu", NULL, 1);
	quote.gres[0].total = 1;
	quote.least[1] = 1;
	quote.totals[0] = 8;
	quote.totals[1] = 5;
	request.quote = &quote;
	least_cost_add(&least, model, &request, request.at,
		       node_id(model, "g1"));
	ck_assert_int_eq(least_cost_total(&least, &request, 2), 1260);
	least_cost_add(&least, model, &request, request.at,
		       node_id(model, "g2"));
	ck_assert_int_eq(least_cost_total(&least, &request, 2), 760);
	model_destroy(model);
}
END_TEST

/* What is typed, and what is stored; which must then mean the same. */
static const char *const accepted[][2] = {
	{ "power", "power%:100" },
	{ "power:70%,cad:2", "cad:2,power%:70" },
	{ "power=1.5kW", "power:1500" },
	{ "power:0", "power:0" },
};

START_TEST(stores_a_request)
{
	model_t *model = load_good(with_minimum);

	for (int i = 0; i < 2; i++) {
		request_t request;
		char *text;

		ck_assert_ptr_null(
			request_parse(model, accepted[_i][i], NULL, &request));
		text = request_rewrite(model, accepted[_i][i], &request);
		ck_assert_str_eq(text, accepted[_i][1]);
		xfree(text);
	}
	model_destroy(model);
}
END_TEST

static const char *const rejected[][2] = {
	{ "power:59%", "power:59% is below the minimum of 60%" },
	{ "power:0%", "power:0% is below the minimum of 60%" },
	{ "power%:101", "power:101 is not a share" },
	{ "power:70%,power:70%", "power is asked for twice" },
	{ "seat:70%", "seat has no rates to take a share of" },
	{ "feed:1", "feed follows power, and cannot be asked for" },
	{ "power:3GW", "is too large" },
	{ "power:1.5", "has too many decimals" },
};

START_TEST(rejects_a_request)
{
	model_t *model = load_good(with_minimum);
	request_t request;
	char *fault = request_parse(model, rejected[_i][0], NULL, &request);

	if (!fault)
		fault = request_check_minimums(model, &request);
	ck_assert_has(fault, rejected[_i][1]);
	xfree(fault);
	model_destroy(model);
}
END_TEST

static char *record_of(model_t *model, request_t *request, const char *hosts)
{
	ints_t nodes = nodes_named(model, hosts);
	quote_t quote = quote_for(model, BY_NODE, 1);
	estimate_t estimate = quote_estimate(&quote, &nodes, NULL);
	int64_t room[] = { 9000, 9000, 1 };
	charge_t charge;
	char *text;

	request_add_defaults(model, request);
	request_price(model->arena, model, request, &estimate.allocation, true);
	ck_assert(charge_compute(model, request, &nodes, room, &charge, NULL));
	text = record_charged(model, request, &nodes, &charge);
	charge_clear(&charge);
	return text;
}

/* Version 1 of the stored price. Every release must read these. */
static const char *const records[][3] = {
	{ "power:70%", "g[1-2],c[1-2]",
	  "strata/1 charged power:1428 total=2362 layers=hall:2362 {price/1 share=70 per_cpu=16x2.5 gres/gpu:h100=4x500 on=63:c2 on=73:c1 on=798:g2}; feed:1428 total=1501 layers=A:1501" },
	{ "power:100", "g1,c1",
	  "strata/1 charged power:1224 total=1324 layers=hall:1324 {price/1 share=60 per_cpu=16x2.5 gres/gpu:h100=4x500 on=100:c1}; feed:1224 total=1324 layers=A:1324" },
	{ "power:100", "c[1-2]",
	  "strata/1 charged power:100 total=200 layers=hall:200 {price/1 count=100}; feed:100 total=100 layers=A:100" },
	{ NULL, "c2,other",
	  "strata/1 charged power:90 total=90 layers=hall:90 {price/1 share=100 default=1x90}; feed:90 total=0 layers=A:0" },
};

START_TEST(a_price_outlives_the_rates)
{
	model_t *model = load_good(with_minimum);
	request_t request = request_for(model, records[_i][0]);
	char *text = record_of(model, &request, records[_i][1]);
	ints_t nodes = nodes_named(model, records[_i][1]);

	ck_assert_str_eq(text, records[_i][2]);
	xfree(text);
	model->resources[0].default_amount++;
	for (int i = 0; i < model->resources[0].rate_count; i++)
		model->resources[0].rates[i].per_cpu *= 3;
	ck_assert_ptr_null(
		request_parse(model, records[_i][0], NULL, &request));
	record_recall(model->arena, model, records[_i][2], &nodes, &request);
	text = record_of(model, &request, records[_i][1]);
	ck_assert_str_eq(text, records[_i][2]);
	xfree(text);
	model_destroy(model);
}
END_TEST

/* What a job that has shrunk to c1 pays. In doubt, that is the dearest. */
static const char *const recalled[][2] = {
	{ " {price/1 share=70 on=73:c[1-2]}", "power:73 " },
	{ " {price/1 later=1 on=73:c1 more=2}", "power:73 " },
	{ " {price/1 on=x:c1}", "power:500 " },
	{ " {price/1 on=73:c[1}", "power:500 " },
	{ " | {price/1 on=73:c1}", "power:500 " },
	{ "", "power:500 " },
};

START_TEST(recalls_a_nodes_price)
{
	model_t *model = load_good(site);
	ints_t nodes = nodes_named(model, "c1");
	request_t request = { 0 };
	char *text = xstrdup_printf(
		"strata/1 charged power:500 total=9 layers=hall:9%s",
		recalled[_i][0]);

	record_recall(model->arena, model, text, &nodes, &request);
	xfree(text);
	text = record_of(model, &request, "c1");
	ck_assert_has(text, recalled[_i][1]);
	xfree(text);
	model_destroy(model);
}
END_TEST

static const texts_t enforced = {
	.resources = SITE("  minimum: 60%\n  enforce: true\n")
};

/* Version 1 of the reach. At 70%, each GPU is to give up 150 W. */
static const char *const reaches[][2] = {
	{ "strata/1 reach\n750000 150000000 g[1-2]\n", "power:1428 " },
	{ "strata/1 reach\n750000 100000000 g[1-2]\n", "power:1628 " },
	{ "strata/1 reach\n0 150000000 g1\n", " out_of_reach=12}" },
	{ "strata/1 reach\n750000 150000000 g2\n", "power:2040 " },
};

START_TEST(a_job_is_let_off_only_what_is_in_reach)
{
	model_t *model = load_good(enforced);
	device_reach_t *read = reach_read(model->arena, model, reaches[_i][0]);
	request_t request = request_for(model, "power:70%");
	char *text = reach_write(model, read);

	ck_assert_str_eq(text, reaches[_i][0]);
	xfree(text);
	reach_apply(model, read);
	text = record_of(model, &request, "g1");
	ck_assert_has(text, reaches[_i][1]);
	xfree(text);
	model_destroy(model);
}
END_TEST

START_TEST(what_was_not_taken_off_is_stored_by_node)
{
	model_t *model = load_good(enforced);
	ints_t nodes = nodes_named(model, "g[1-2]");
	request_t request = request_for(model, "power:70%");
	char *text = record_of(model, &request, "g[1-2]");
	const int *unheld;

	ck_assert_ptr_null(
		record_read_unheld(model->arena, model, text, &nodes));
	record_add_unheld(model, &text, (int[]) { 400, 0 }, &nodes);
	ck_assert_has(text, "; {unheld/1 most=400 on=0:g2}");
	unheld = record_read_unheld(model->arena, model, text, &nodes);
	request_add_unheld(model->arena, model, &request, unheld, nodes.count);
	for (int i = 0; i < request.count; i++) {
		ck_assert_int_eq(request.at[i].prices[0], 1428 + 400);
		ck_assert_int_eq(request.at[i].prices[1], 798);
	}
	ck_assert_int_eq(request.count, 2);
	xfree(text);
	model_destroy(model);
}
END_TEST

START_TEST(a_wait_keeps_its_price)
{
	model_t *model = load_good(site);
	wait_t wait = { "short",
			true,
			{ 0, 0, 52, 9 },
			.terms = "share=100 per_cpu=13x4",
			.price = 52 };
	char *text = record_waiting(model, &wait);

	ck_assert_str_eq(
		text,
		"strata/1 waiting: short {data/1 resource=power layer=hall need=52 room=9} {price/1 amount=52 share=100 per_cpu=13x4}");
	ck_assert(record_read_wait(model, text, &wait));
	ck_assert_int_eq(wait.price, 52);
	ck_assert_str_eq(wait.terms, "share=100 per_cpu=13x4");
	xfree(wait.text);
	xfree(wait.terms);
	xfree(text);
	model_destroy(model);
}
END_TEST

void add_price_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "price");

	tcase_add_loop_test(tests, quotes_a_price, 0, COUNT_OF(prices));
	tcase_add_test(tests, a_node_without_the_gres_is_not_a_cheap_one);
	tcase_add_test(tests, the_least_total_counts_the_whole_job);
	tcase_add_loop_test(tests, stores_a_request, 0, COUNT_OF(accepted));
	tcase_add_loop_test(tests, rejects_a_request, 0, COUNT_OF(rejected));
	tcase_add_loop_test(tests, a_price_outlives_the_rates, 0,
			    COUNT_OF(records));
	tcase_add_loop_test(tests, recalls_a_nodes_price, 0,
			    COUNT_OF(recalled));
	tcase_add_loop_test(tests, a_job_is_let_off_only_what_is_in_reach, 0,
			    COUNT_OF(reaches));
	tcase_add_test(tests, what_was_not_taken_off_is_stored_by_node);
	tcase_add_test(tests, a_wait_keeps_its_price);
}
