/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/util.h"

static int by_key(const void *left, const void *right)
{
	const entry_t *a = left, *b = right;

	return a->key != b->key ? ORDER(a->key, b->key)
				: ORDER(a->place, b->place);
}

void sort_entries(entry_t *entries, int count)
{
	for (int i = 0; i < count; i++)
		entries[i].place = i;
	if (count > 1)
		qsort(entries, count, sizeof(*entries), by_key);
}

static int by_value(const void *a, const void *b)
{
	return ORDER(*(const int64_t *) a, *(const int64_t *) b);
}

int sort_distinct(int64_t *keys, int count)
{
	int kept = 0;

	qsort(keys, count, sizeof(*keys), by_value);
	for (int i = 0; i < count; i++) {
		if (!kept || keys[kept - 1] != keys[i])
			keys[kept++] = keys[i];
	}
	return kept;
}
