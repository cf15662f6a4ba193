/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the idle nodes of a block topology could start, by block size. */
#ifndef STRATA_CLI_BLOCK_LEVELS_H
#define STRATA_CLI_BLOCK_LEVELS_H

#include "cli/view.h"

typedef struct {
	int size; /* above the largest block, all the topology's nodes */
	int free_blocks; /* in which each base block has its planning size idle
			  */
	int largest_job; /* of at most that size, with no request or segments */
} block_level_t;

/* The topology is indexed. Returns the number of levels, in the view's arena.
 */
int block_levels(const view_t *view, const topology_t *blocks,
		 block_level_t **levels);

#endif
