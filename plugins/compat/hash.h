/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Hashes that tell apart nodes, or jobs, within one process. */
#ifndef STRATA_COMPAT_HASH_H
#define STRATA_COMPAT_HASH_H

#include "compat/bitstr.h"

static inline uint64_t hash_add(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
	return hash ^ (hash >> 29);
}

/* The bitmap, and the text, may be NULL. Needs bits_layout_is_known(). */
static inline uint64_t hash_add_bits(uint64_t hash, bitstr_t *bitmap)
{
	for (int i = 0; bitmap && i < bits_word_count(bitmap); i++)
		hash = hash_add(hash, bits_word(bitmap, i));
	return hash_add(hash, !bitmap);
}

static inline uint64_t hash_add_text(uint64_t hash, const char *text)
{
	for (; text && *text; text++)
		hash = hash_add(hash, (unsigned char) *text);
	return hash_add(hash, 0);
}

#endif
