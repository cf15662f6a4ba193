/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Loops over every node of a bitmap, where a library call for each bit would
 * cost more than the work. Slurm's layout is two words of header and then the
 * bits. Until bits_check_layout() has confirmed that, Slurm's own calls serve.
 */
#ifndef STRATA_COMPAT_BITSTR_H
#define STRATA_COMPAT_BITSTR_H

#include "compat/compat.h"

#define BITS_HEADER 2

/* A loop over nodes waits on memory unless it asks for records this early. */
#define FETCH_AHEAD 16

extern bool bits_layout_is_known;

/* Sets and returns that flag, from a bitmap that Slurm's own calls make. */
bool bits_check_layout(void);

/* These two need the layout to be known. */
static inline int bits_word_count(const bitstr_t *bitmap)
{
	return (int) ((bitmap[1] + 63) / 64);
}

static inline uint64_t bits_word(const bitstr_t *bitmap, int word)
{
	return (uint64_t) bitmap[BITS_HEADER + word];
}

static inline bool bits_test(bitstr_t *bitmap, int bit)
{
	return bits_layout_is_known
		       ? bits_word(bitmap, bit / 64) >> (bit % 64) & 1
		       : bit_test(bitmap, bit);
}

/* The set bits, ascending; the caller xfrees the array. */
ints_t bits_list(bitstr_t *bitmap);

void bits_set_all_of(bitstr_t *bitmap, const ints_t *list);

#endif
