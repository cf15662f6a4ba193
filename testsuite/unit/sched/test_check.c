/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The invariant checkers notice each kind of damage. */
#include "ledger/ledger.h"
#include "support.h"

static const texts_t site = {
	.conf = "SwitchName=s Nodes=n[1-4]\nSwitchName=top Switches=s\n",
	.resources = "- resource: r\n  mode: MODE_3\n  layers:\n"
		     "  - {layer_name: rack, nodes: \"n[1-2]\", count: 9}\n"
		     "  - {layer_name: hall, nodes: \"n[1-4]\", count: 9}\n",
};

static const char *const model_faults[] = { "not a set",
					    "outside its count",
					    "not indexed under it",
					    "not inside its parent",
					    "layer that lacks it",
					    "where its name leads",
					    "above its children" };

START_TEST(notices_a_broken_model)
{
	model_t *model = load_good(site);
	layer_t *rack = &model->layers[0];

	ck_assert_ptr_null(model_check(model));
	rack->nodes.at[0] += _i == 0;
	rack->capacity += _i == 1;
	rack->nodes.at[1] += _i == 2;
	rack->parent -= _i == 3;
	rack->nodes.count -= _i == 4;
	rack->resource += _i == 5;
	model->topologies[0].units[1].level -= _i == 6;
	ck_assert_has(model_check(model), model_faults[_i]);
	model_destroy(model);
}
END_TEST

static const char *const ledger_faults[] = {
	"not the sum", "pays less", "is negative", "where its key leads",
	"ends before", "not a set", "have a gap"
};

START_TEST(notices_a_broken_ledger)
{
	model_t *model = load_good(site);
	ledger_t *ledger = ledger_create(model);
	charge_t charge = { 0 };
	claim_t *held, *plan;

	charge_add_layer(model, &charge, 0, 5);
	held = ledger_add(ledger, CLAIM_HELD, 1, &charge);
	plan = ledger_add(ledger, CLAIM_PLANNED, 2, &charge);
	plan->plan.nodes = ints_duplicate(&(ints_t) { (int[]) { 1, 2 }, 2 });
	ck_assert_ptr_null(ledger_check(ledger));
	held->charge.at[1].amount += (_i == 0) - (_i == 1) - 9 * (_i == 2);
	held->owner += _i == 3;
	plan->start += _i == 4 ? FOREVER : 0;
	plan->plan.nodes.at[0] += _i == 5;
	ledger_renumber(ledger, plan, _i == 6);
	ck_assert_has(ledger_check(ledger), ledger_faults[_i]);
	ledger_destroy(ledger);
	model_destroy(model);
}
END_TEST

void add_check_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "check");

	tcase_add_loop_test(tests, notices_a_broken_model, 0,
			    COUNT_OF(model_faults));
	tcase_add_loop_test(tests, notices_a_broken_ledger, 0,
			    COUNT_OF(ledger_faults));
}
