/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_FORMAT_INTERNAL_H
#define STRATA_FORMAT_INTERNAL_H

#include "format/format.h"

/*
 * record.c: The pairs after a mark in Strata's own part of a comment, or NULL.
 */
const char *record_own_data(const char *comment, const char *mark);

/*
 * record_nodes.c: Amounts by node in a job's record: the highest stands alone,
 * and pairs such as " on=36:cpu[1-4]" list the nodes that have less.
 */

/* Accounting keeps a comment in 64 KiB. */
#define LONGEST_RECORD 40000

/* Appends a pair with that key for each amount below the highest. */
void record_write_lower(const model_t *model, const char *key,
			const int *amounts, const ints_t *nodes, char **text);

/*
 * The amounts by those nodes, in the arena. data ends at its first brace, and
 * may be NULL. A node that it does not list, or lists unreadably, has the
 * highest.
 */
int *record_read_lower(arena_t *arena, const model_t *model, const char *data,
		       const char *key, int highest, const ints_t *nodes);

#endif
