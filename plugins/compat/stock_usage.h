/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Reads cons_tres's own records of what jobs have taken of a node. It runs for
 * every busy candidate, hence inline. Needs Slurm's node read lock.
 */
#ifndef STRATA_COMPAT_STOCK_USAGE_H
#define STRATA_COMPAT_STOCK_USAGE_H

#include "compat/hash.h"
#include "compat/stock.h"

typedef struct {
	const node_use_record_t *nodes;
	const part_res_record_t *parts;
} stock_usage_t;

/* Valid until that lock is given up. */
static inline stock_usage_t stock_usage_open(void)
{
	return (stock_usage_t) { *stock.nodes, stock_rebuild_parts() };
}

/* 0 if jobs do not limit its sharing, 2 if one has it whole, and else 1. */
static inline int stock_usage_sharing(const stock_usage_t *usage, int index)
{
	int state = usage->nodes[index].node_state;

	return state >= NODE_CR_RESERVED ? 2 : state > 0;
}

static inline uint64_t stock_usage_memory(const stock_usage_t *usage, int index)
{
	return usage->nodes[index].alloc_memory;
}

static inline bitstr_t *stock_row_cores(const part_res_record_t *part, int row,
					int index)
{
	return part->row[row].row_bitmap ? part->row[row].row_bitmap[index]
					 : NULL;
}

/*
 * Adds the busy cores to a hash: their number, or else which they are. In the
 * counted partition, which may be NULL, an empty record differs from none.
 */
static inline uint64_t stock_usage_hash_cores(const stock_usage_t *usage,
					      int index, uint64_t hash,
					      bool by_count,
					      const part_record_t *counted)
{
	int count = 0;

	for (const part_res_record_t *part = usage->parts; part;
	     part = part->next) {
		for (int row = 0; part->row && row < part->num_rows; row++) {
			bitstr_t *cores = stock_row_cores(part, row, index);
			int busy = cores ? bit_set_count(cores) : 0;

			count += busy;
			if (busy ? !by_count
				 : cores && part->part_ptr == counted)
				hash = hash_add_bits(
					hash_add(hash, (uintptr_t) part),
					cores);
		}
	}
	return hash_add(hash, count);
}

/* Asks early for what that will read, which is scattered. */
static inline void stock_usage_fetch(const stock_usage_t *usage, int index)
{
	for (const part_res_record_t *part = usage->parts; part;
	     part = part->next) {
		if (part->row)
			__builtin_prefetch(stock_row_cores(part, 0, index));
	}
}

#endif
