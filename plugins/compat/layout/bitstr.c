/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compat/layout/layout.h"

#define PROBE_BITS 131

bool bits_layout_is_known;

bool bits_check_layout(void)
{
	bitstr_t *probe = bit_alloc(PROBE_BITS);

	bit_set(probe, 1);
	bit_set(probe, 64 + 9);
	bit_set(probe, PROBE_BITS - 1);
	bits_layout_is_known =
		xsize(probe) >= (BITS_HEADER + 3) * sizeof(*probe) &&
		probe[1] == PROBE_BITS && bits_word(probe, 0) == 1 << 1 &&
		bits_word(probe, 1) == 1 << 9 && bits_word(probe, 2) == 1 << 2;
	FREE_NULL_BITMAP(probe);
	return bits_layout_is_known;
}

ints_t bits_list(bitstr_t *bitmap)
{
	int size = (int) bit_size(bitmap);
	ints_t list = { xmalloc_nz((bit_set_count(bitmap) + 64) * sizeof(int)),
			0 };

	if (!bits_layout_is_known) {
		for (int bit = 0; bit < size; bit++) {
			if (bit_test(bitmap, bit))
				list.at[list.count++] = bit;
		}
		return list;
	}
	for (int word = 0; word < bits_word_count(bitmap); word++) {
		for (uint64_t rest = bits_word(bitmap, word); rest;
		     rest &= rest - 1)
			list.at[list.count++] =
				64 * word + __builtin_ctzll(rest);
	}
	/* Slurm may leave bits set beyond the end. */
	while (list.count && list.at[list.count - 1] >= size)
		list.count--;
	return list;
}

void bits_set_all_of(bitstr_t *bitmap, const ints_t *list)
{
	for (int i = 0; i < list->count; i++)
		bit_set(bitmap, list->at[i]);
}
