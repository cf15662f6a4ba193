/* SPDX-License-Identifier: GPL-2.0-or-later */
/* With qsort() in its place, a replay under a cap takes an eighth longer. */
#include "util/util.h"

#define DIGIT_BITS 8
#define DIGITS (1 << DIGIT_BITS)
#define FEWEST_COUNTED 32 /* fewer entries do not repay the counting */

static void insertion_sort(entry_t *entries, int count)
{
	for (int i = 1; i < count; i++) {
		entry_t entry = entries[i];
		int at = i;

		for (; at && entries[at - 1].key > entry.key; at--)
			entries[at] = entries[at - 1];
		entries[at] = entry;
	}
}

/* The sign is flipped, so that negative keys come first. */
static int digit_of(const entry_t *entry, int shift)
{
	return (int) ((uint64_t) (entry->key ^ INT64_MIN) >> shift) &
	       (DIGITS - 1);
}

static void counting_sort(const entry_t *from, entry_t *to, int count,
			  int shift)
{
	int starts[DIGITS + 1] = { 0 };

	for (int i = 0; i < count; i++)
		starts[digit_of(&from[i], shift) + 1]++;
	for (int digit = 1; digit < DIGITS; digit++)
		starts[digit] += starts[digit - 1];
	for (int i = 0; i < count; i++)
		to[starts[digit_of(&from[i], shift)]++] = from[i];
}

void sort_entries(entry_t *entries, int count)
{
	entry_t *from = entries, *to, *spare;
	uint64_t varying = 0;

	if (count < FEWEST_COUNTED) {
		insertion_sort(entries, count);
		return;
	}
	for (int i = 1; i < count; i++)
		varying |= entries[i].key ^ entries[0].key;
	to = spare = xmalloc_nz(count * sizeof(*spare));
	for (int shift = 0; shift < 64; shift += DIGIT_BITS) {
		if (!(varying >> shift & (DIGITS - 1)))
			continue;
		counting_sort(from, to, count, shift);
		SWAP(from, to);
	}
	if (from != entries)
		memcpy(entries, from, count * sizeof(*entries));
	xfree(spare);
}

int sort_distinct(int64_t *keys, int count)
{
	entry_t *entries = xmalloc_nz((count + 1) * sizeof(*entries));
	int kept = 0;

	for (int i = 0; i < count; i++)
		entries[i] = (entry_t) { keys[i], 0 };
	sort_entries(entries, count);
	for (int i = 0; i < count; i++) {
		if (!kept || keys[kept - 1] != entries[i].key)
			keys[kept++] = entries[i].key;
	}
	xfree(entries);
	return kept;
}
