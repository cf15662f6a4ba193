/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Inline access to Slurm's bitmaps, for loops over every node, where a library
 * call for each bit would cost more than the work. The layout is two words of
 * header and then the bits, whose order Slurm reverses on big-endian machines.
 */
#ifndef STRATA_COMPAT_BITSTR_H
#define STRATA_COMPAT_BITSTR_H

#include "compat/compat.h"

#define BITS_HEADER 2

typedef struct {
	bitstr_t *bitmap;
	int size;
	int at;
} bits_t;

static inline int bits_word_count(bitstr_t *bitmap)
{
	return (int) ((bitmap[1] + 63) / 64);
}

static inline uint64_t bits_word(const bitstr_t *bitmap, int word)
{
	return (uint64_t) bitmap[BITS_HEADER + word];
}

static inline bool bits_test(bitstr_t *bitmap, int bit)
{
#ifdef SLURM_BIGENDIAN
	return bit_test(bitmap, bit);
#else
	return bits_word(bitmap, bit / 64) >> (bit % 64) & 1;
#endif
}

static inline bits_t bits_of(bitstr_t *bitmap)
{
	return (bits_t) { bitmap, (int) bitmap[1], -1 };
}

/* Moves bits->at to the next set bit; false if there is none. */
static inline bool bits_next(bits_t *bits)
{
#ifdef SLURM_BIGENDIAN
	return ++bits->at < bits->size &&
	       (bits->at = (int) bit_ffs_from_bit(bits->bitmap, bits->at)) >= 0;
#else
	for (int at = bits->at + 1; at < bits->size; at = (at | 63) + 1) {
		uint64_t rest = bits_word(bits->bitmap, at / 64) >> (at % 64);

		if (rest) {
			bits->at = at + __builtin_ctzll(rest);
			return bits->at < bits->size;
		}
	}
	return false;
#endif
}

/* The set bits; the caller xfrees the array. */
static inline ints_t bits_list(bitstr_t *bitmap)
{
	ints_t list = { xmalloc_nz((bit_set_count(bitmap) + 64) * sizeof(int)),
			0 };

#ifdef SLURM_BIGENDIAN
	for (bits_t bits = bits_of(bitmap); bits_next(&bits);)
		list.at[list.count++] = bits.at;
#else
	for (int word = 0; word < bits_word_count(bitmap); word++) {
		for (uint64_t rest = bits_word(bitmap, word); rest;
		     rest &= rest - 1)
			list.at[list.count++] =
				64 * word + __builtin_ctzll(rest);
	}
	/* Slurm may leave bits set beyond the end. */
	while (list.count && list.at[list.count - 1] >= bitmap[1])
		list.count--;
#endif
	return list;
}

static inline void bits_set_all_of(bitstr_t *bitmap, const ints_t *list)
{
	for (int i = 0; i < list->count; i++)
		bit_set(bitmap, list->at[i]);
}

#endif
