/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/util.h"

#define LONGEST_WORD 64

/* FNV-1a. Layer names in job records hold it, so it must never change. */
uint32_t name_hash(const char *name)
{
	uint32_t hash = 2166136261U;

	for (; *name; name++)
		hash = (hash ^ (unsigned char) *name) * 16777619U;
	return hash;
}

static int *find_slot(const names_t *names, const char *name)
{
	uint32_t mask = names->slot_count - 1;
	uint32_t i = name_hash(name) & mask;

	while (names->slots[i] &&
	       strcmp(names->at[names->slots[i] - 1], name) != 0)
		i = (i + 1) & mask;
	return &names->slots[i];
}

static void rehash(names_t *names)
{
	names->slot_count = MAX(16, 2 * names->slot_count);
	names->slots = ARENA_NEW(names->arena, int, names->slot_count);
	for (int id = 0; id < names->count; id++)
		*find_slot(names, names->at[id]) = id + 1;
}

int names_add(names_t *names, const char *name)
{
	int *slot;

	if (2 * (uint32_t) names->count >= names->slot_count)
		rehash(names);
	slot = find_slot(names, name);
	if (!*slot) {
		*ARENA_PUSH(names->arena, names->at, names->count) =
			arena_strdup(names->arena, name);
		*slot = names->count;
	}
	return *slot - 1;
}

int names_find(const names_t *names, const char *name)
{
	return names->count ? *find_slot(names, name) - 1 : NONE;
}

static int edit_distance(const char *a, const char *b)
{
	int row[LONGEST_WORD + 1];
	int length = (int) strnlen(b, LONGEST_WORD);

	for (int j = 0; j <= length; j++)
		row[j] = j;
	for (int i = 0; a[i] && i < LONGEST_WORD; i++) {
		int diagonal = row[0]++;

		for (int j = 1; j <= length; j++) {
			int swap =
				diagonal + (tolower((unsigned char) a[i]) !=
					    tolower((unsigned char) b[j - 1]));

			diagonal = row[j];
			row[j] = MIN(swap, MIN(row[j], row[j - 1]) + 1);
		}
	}
	return row[length];
}

const char *name_nearest(const char *word, const char *const *known, int count)
{
	int least = (int) strnlen(word, LONGEST_WORD) / 3 + 2;
	const char *nearest = NULL;

	for (int i = 0; i < count; i++) {
		int distance = edit_distance(word, known[i]);

		if (distance < least) {
			least = distance;
			nearest = known[i];
		}
	}
	return nearest;
}
