/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Hostlist expressions. Slurm's hostlist code does the work; this guards it
 * from what it would log about, misread or expand without limit.
 */
#ifndef STRATA_UTIL_HOSTS_H
#define STRATA_UTIL_HOSTS_H

#include "util/names.h"

/*
 * Appends the id of each name in the expression to ids, and lowers *allowance
 * by their number. Returns NULL, or what is wrong and how to mend it.
 */
const char *hosts_expand(const char *expression, names_t *names, ints_t *ids,
			 int64_t *allowance);

/* The names as one expression; the caller xfrees it. */
char *hosts_join(const char *const *names, int count, bool sort);

/* The same for ids, sorted. */
char *hosts_format(const names_t *names, const ints_t *ids);

#endif
