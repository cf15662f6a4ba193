/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A radix sort, for the lists that every selection sorts. */
#ifndef STRATA_UTIL_SORT_H
#define STRATA_UTIL_SORT_H

#include "util/base.h"

typedef struct {
	int64_t key;
	int item;
} entry_t;

/* Ascending and stable. The keys count as unsigned. */
void sort_entries(entry_t *entries, int count);

/* Sorts the times and drops repeats. Returns how many are left. */
int sort_distinct_times(time_t *times, int count);

#endif
