/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A heap of entries with the largest key first; inline, for the placer. */
#ifndef STRATA_UTIL_HEAP_H
#define STRATA_UTIL_HEAP_H

#include "util/sort.h"

static inline void heap_sift_down(entry_t *heap, int count, int at)
{
	for (int child; (child = 2 * at + 1) < count; at = child) {
		entry_t parent = heap[at];

		if (child + 1 < count && heap[child + 1].key > heap[child].key)
			child++;
		if (heap[child].key <= parent.key)
			break;
		heap[at] = heap[child];
		heap[child] = parent;
	}
}

static inline void heap_build(entry_t *heap, int count)
{
	for (int i = count / 2 - 1; i >= 0; i--)
		heap_sift_down(heap, count, i);
}

/* Whether the first entry is still the largest, after its key has changed. */
static inline bool heap_top_holds(const entry_t *heap, int count)
{
	return (count < 2 || heap[0].key >= heap[1].key) &&
	       (count < 3 || heap[0].key >= heap[2].key);
}

#endif
