/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Nodes on which a resource's caps do not hold as they are written. */
#ifndef STRATA_CLI_GAPS_H
#define STRATA_CLI_GAPS_H

#include "cli/view.h"

typedef enum {
	GAP_NO_LAYER,
	GAP_NO_RATE,
	GAP_UNENFORCED,
	GAP_KINDS,
} gap_kind_t;

typedef struct {
	const char *key; /* in JSON, and after strata_ as a metric */
	const char *help;
	const char *sentence; /* which the nodes follow */
} gap_words_t;

extern const gap_words_t gap_words[GAP_KINDS];

/* In the view's arena. False if the gap does not apply to the resource, or
 * cannot be seen. */
bool gap_find(const view_t *view, const resource_t *resource, gap_kind_t kind,
	      ints_t *nodes);

#endif
