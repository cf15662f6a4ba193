/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * When one layer gets back what jobs hold of it: a treap by time, with sums.
 * Each call costs about the logarithm of the jobs. An empty one is NULL.
 */
#ifndef STRATA_LEDGER_RELEASES_H
#define STRATA_LEDGER_RELEASES_H
#include "util/base.h"

typedef struct release release_t;

/* The caller owns it, and sets the first three before adding it. */
struct release {
	time_t time;
	int64_t amount;
	const void *owner;

	uint64_t rank;
	int64_t sum; /* with those below it */
	release_t *below[2]; /* earlier, later */
};

/* These return the new root. Only one that was added may be removed. */
release_t *releases_add(release_t *root, release_t *release);
release_t *releases_remove(release_t *root, const release_t *release);

/* Of one that was added. */
void releases_set_amount(release_t *root, release_t *release, int64_t amount);

/* What is still held at a time: the sum of those after it. */
int64_t releases_after(const release_t *root, time_t time);

/* The first time at which no more than most, which is not negative, is held. */
time_t releases_down_to(const release_t *root, int64_t most);

/* Calls each, in order, for those from first to last. */
void releases_visit(const release_t *root, time_t first, time_t last,
		    void (*each)(void *context, const release_t *release),
		    void *context);

#endif
