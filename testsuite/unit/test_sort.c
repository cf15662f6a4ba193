/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "support.h"

/* On both sides of the size at which the method changes. */
static const int counts[] = { 0, 1, 31, 32, 1000 };

START_TEST(sorts_any_keys_and_keeps_ties_in_order)
{
	static const int64_t scales[] = { 1, 257, INT64_MAX / 20 };
	int64_t keys[1000];
	entry_t entries[1000];
	uint64_t seed = 1;

	for (int i = 0; i < counts[_i]; i++) {
		keys[i] = (random_below(&seed, 40) - 20) *
			  scales[i % COUNT_OF(scales)];
		entries[i] = (entry_t) { keys[i], i };
	}
	sort_entries(entries, counts[_i]);
	for (int i = 0; i < counts[_i]; i++) {
		ck_assert_int_eq(entries[i].key, keys[entries[i].item]);
		ck_assert(!i || entries[i - 1].key < entries[i].key ||
			  (entries[i - 1].key == entries[i].key &&
			   entries[i - 1].item < entries[i].item));
	}
}
END_TEST

void add_sort_tests(Suite *suite)
{
	tcase_add_loop_test(add_case(suite, "sort"),
			    sorts_any_keys_and_keeps_ties_in_order, 0,
			    COUNT_OF(counts));
}
