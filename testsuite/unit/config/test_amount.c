/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Amounts with units, shares, and a node's GRES as text. */
#include "support.h"
#include "util/util.h"

static const struct {
	const char *text, *unit;
	amount_fault_t fault;
	int64_t whole;
} amounts[] = {
	{ "12500", "W", AMOUNT_OK, 12500 },
	{ "12.5kW", "W", AMOUNT_OK, 12500 },
	{ "12.5 KW", "W", AMOUNT_OK, 12500 },
	{ "1.2 MW", "W", AMOUNT_OK, 1200000 },
	{ ".5kw", "W", AMOUNT_OK, 500 },
	{ "2GW", "W", AMOUNT_OK, 2000000000 },
	{ "7 W", "W", AMOUNT_OK, 7 },
	{ "3kVA", "VA", AMOUNT_OK, 3000 },
	{ "4GB", "GB", AMOUNT_OK, 4 },
	{ "4kGB", "GB", AMOUNT_WRONG_UNIT },
	{ "5mW", "W", AMOUNT_WRONG_UNIT },
	{ "5k", "W", AMOUNT_WRONG_UNIT },
	{ "5kWh", "W", AMOUNT_WRONG_UNIT },
	{ "5W", NULL, AMOUNT_WRONG_UNIT },
	{ "12.000", "W", AMOUNT_TOO_FINE },
	{ "12.000 W", "W", AMOUNT_TOO_FINE },
	{ "1.0005kW", "W", AMOUNT_TOO_FINE },
	{ "12,5kW", "W", AMOUNT_MALFORMED },
	{ "1 000 W", "W", AMOUNT_MALFORMED },
	{ "-1kW", "W", AMOUNT_MALFORMED },
	{ "kW", "W", AMOUNT_MALFORMED },
	{ "", "W", AMOUNT_MALFORMED },
	{ "2.147483648GW", "W", AMOUNT_TOO_LARGE },
	{ "99999999999999999999999kW", "W", AMOUNT_TOO_LARGE },
};

START_TEST(reads_an_amount)
{
	int64_t whole = 0;

	ck_assert_int_eq(amount_parse(amounts[_i].text, amounts[_i].unit,
				      INT32_MAX, &whole),
			 amounts[_i].fault);
	ck_assert_int_eq(whole, amounts[_i].whole);
}
END_TEST

START_TEST(reads_back_what_it_writes)
{
	uint64_t seed = 1;

	ck_assert_str_eq(amount_text(12500, "W").text, "12.5 kW");
	ck_assert_str_eq(amount_text(-1000001, "W").text, "-1.000001 MW");
	ck_assert_str_eq(amount_text(0, "W").text, "0 W");
	ck_assert_str_eq(amount_text(12000, NULL).text, "12000");
	for (int i = 0; i < 2000; i++) {
		int64_t given = random_below(&seed, INT32_MAX >> i % 31), read;

		ck_assert(!amount_parse(amount_text(given, "W").text, "W",
					INT32_MAX, &read) &&
			  read == given);
		ck_assert(!amount_parse_exact(amount_text_exact(given).text,
					      NULL, INT32_MAX, &read) &&
			  read == given);
	}
}
END_TEST

static const struct {
	const char *text;
	int percent;
} shares[] = { { "70%", 70 },	 { "100 %", 100 }, { "0%", 0 },
	       { "101%", NONE }, { "7.5%", NONE }, { "%", NONE },
	       { "-5%", NONE },	 { "5%%", NONE } };

START_TEST(reads_a_share)
{
	int percent = 999;

	ck_assert(!amount_parse_share("70", &percent));
	ck_assert(amount_parse_share(shares[_i].text, &percent));
	ck_assert_int_eq(percent, shares[_i].percent);
}
END_TEST

static const char *const gres[][2] = {
	{ "gpu:h100:8(S:0-1),nic:2", "gpu/h100=8 nic/=2 " },
	{ "gpu:1g.10gb:7(IDX:0,2-3),gpu", "gpu/1g.10gb=7 gpu/=1 " },
	{ "gpu:2080:4,gpu:a100", "gpu/2080=4 gpu/a100=1 " },
	{ "bandwidth:lustre:no_consume:4G", "bandwidth/lustre=4294967296! " },
	{ "", NULL },
	{ NULL, NULL },
};

START_TEST(reads_a_nodes_gres)
{
	char *copy = xstrdup(gres[_i][0]), *rest = copy, *seen = NULL;
	gres_item_t item;

	while (gres_text_next(&rest, &item))
		xstrfmtcat(seen, "%s/%s=%" PRId64 "%s ", item.name,
			   item.type ? item.type : "", item.count,
			   item.no_consume ? "!" : "");
	ck_assert_pstr_eq(seen, gres[_i][1]);
	xfree(seen);
	xfree(copy);
}
END_TEST

void add_amount_tests(Suite *suite)
{
	TCase *tests = add_case(suite, "amount");

	tcase_add_loop_test(tests, reads_an_amount, 0, COUNT_OF(amounts));
	tcase_add_test(tests, reads_back_what_it_writes);
	tcase_add_loop_test(tests, reads_a_share, 0, COUNT_OF(shares));
	tcase_add_loop_test(tests, reads_a_nodes_gres, 0, COUNT_OF(gres));
}
