/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Memory that is freed all at once, so that no error path can leak. */
#ifndef STRATA_UTIL_ARENA_H
#define STRATA_UTIL_ARENA_H

#include "util/base.h"

typedef struct arena arena_t;

arena_t *arena_create(void);
void arena_destroy(arena_t *arena);

/* Zeroed and aligned for any type; never NULL. */
void *arena_alloc(arena_t *arena, size_t size);
void *arena_copy(arena_t *arena, const void *data, size_t size);
char *arena_strndup(arena_t *arena, const char *text, size_t length);
char *arena_strdup(arena_t *arena, const char *text);
char *arena_printf(arena_t *arena, const char *format, ...) PRINTF(2, 3);

/*
 * Returns items, or a copy, with space for one more than count. The array must
 * have reached that count through this function.
 */
void *arena_grow(arena_t *arena, void *items, int count, size_t size);

#define ARENA_NEW(arena, type, count)                                          \
	((type *) arena_alloc(arena, (size_t) (count) * sizeof(type)))

/* Appends an element to an array and gives its address. */
#define ARENA_PUSH(arena, items, count)                                        \
	((items) = arena_grow(arena, items, count, sizeof(*(items))),          \
	 &(items)[(count)++])

typedef struct {
	int *at;
	int count;
} ints_t;

void ints_push(arena_t *arena, ints_t *list, int value);
void ints_sort(ints_t *list);

/* Sorts, and drops repeats. */
void ints_to_set(ints_t *list);

/* A copy outside any arena; the caller xfrees the array. */
ints_t ints_duplicate(const ints_t *list);

/* These take sorted lists. */
bool ints_overlap(const ints_t *a, const ints_t *b);
bool ints_has(const ints_t *set, int value);
int ints_compare(const ints_t *a, const ints_t *b);

#endif
