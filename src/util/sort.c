/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/util.h"

#define DIGIT_BITS 8
#define DIGITS (1 << DIGIT_BITS)

/* Fewer entries than this do not repay the counting. */
#define FEWEST_COUNTED 32

static void sort_by_insertion(entry_t *entries, int count)
{
	for (int i = 1; i < count; i++) {
		entry_t entry = entries[i];
		int at = i;

		for (; at &&
		       (uint64_t) entries[at - 1].key > (uint64_t) entry.key;
		     at--)
			entries[at] = entries[at - 1];
		entries[at] = entry;
	}
}

static void sort_by_digit(const entry_t *from, entry_t *to, int count,
			  int shift)
{
	int starts[DIGITS + 1] = { 0 };

	for (int i = 0; i < count; i++)
		starts[(from[i].key >> shift & (DIGITS - 1)) + 1]++;
	for (int digit = 1; digit < DIGITS; digit++)
		starts[digit] += starts[digit - 1];
	for (int i = 0; i < count; i++)
		to[starts[from[i].key >> shift & (DIGITS - 1)]++] = from[i];
}

void sort_entries(entry_t *entries, int count)
{
	entry_t *from = entries, *to, *spare;
	uint64_t varying = 0;

	if (count < FEWEST_COUNTED) {
		sort_by_insertion(entries, count);
		return;
	}
	for (int i = 1; i < count; i++)
		varying |= entries[i].key ^ entries[0].key;
	to = spare = xmalloc_nz(count * sizeof(*spare));
	for (int shift = 0; varying;
	     shift += DIGIT_BITS, varying >>= DIGIT_BITS) {
		if (!(varying & (DIGITS - 1)))
			continue;
		sort_by_digit(from, to, count, shift);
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
