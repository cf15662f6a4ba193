/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Numbers strings 0, 1, 2... in the order of their first use. */
#ifndef STRATA_UTIL_NAMES_H
#define STRATA_UTIL_NAMES_H

#include "util/arena.h"

typedef struct {
	arena_t *arena;
	const char **at;
	int count;
	int *slots; /* id + 1, by hash */
	uint32_t slot_count;
} names_t;

/* Returns the name's id, giving it one if it is new. Keeps a copy. */
int names_add(names_t *names, const char *name);

/* Returns NONE for a name never added. */
int names_find(const names_t *names, const char *name);

uint32_t name_hash(const char *name);

/* The likeliest intention behind a misspelt word, or NULL if none is near. */
const char *name_nearest(const char *word, const char *const *known, int count);

#endif
