/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/util.h"

#include <stddef.h>

/* A chunk for each allocation lets AddressSanitizer see overruns. */
#ifdef STRATA_SANITIZE
#define CHUNK_SIZE 0
#else
#define CHUNK_SIZE 32768
#endif

#define FIRST_CAPACITY 4

typedef struct chunk {
	struct chunk *next;
	max_align_t data[];
} chunk_t;

struct arena {
	chunk_t *chunks;
	char *free;
	size_t left;
};

arena_t *arena_create(void)
{
	return xmalloc(sizeof(arena_t));
}

void arena_destroy(arena_t *arena)
{
	if (!arena)
		return;
	while (arena->chunks) {
		chunk_t *chunk = arena->chunks;

		arena->chunks = chunk->next;
		xfree(chunk);
	}
	xfree(arena);
}

static char *add_chunk(arena_t *arena, size_t size)
{
	chunk_t *chunk = xmalloc_nz(sizeof(*chunk) + size);

	chunk->next = arena->chunks;
	arena->chunks = chunk;
	return (char *) chunk->data;
}

void *arena_alloc(arena_t *arena, size_t size)
{
	size_t align = _Alignof(max_align_t);
	size_t padded = (size / align + 1) * align;
	char *memory;

	if (padded > CHUNK_SIZE / 4)
		return memset(add_chunk(arena, size), 0, size);
	if (padded > arena->left) {
		arena->free = add_chunk(arena, CHUNK_SIZE);
		arena->left = CHUNK_SIZE;
	}
	memory = arena->free;
	arena->free += padded;
	arena->left -= padded;
	return memset(memory, 0, size);
}

void *arena_copy(arena_t *arena, const void *data, size_t size)
{
	void *copy = arena_alloc(arena, size);

	return size ? memcpy(copy, data, size) : copy;
}

char *arena_strndup(arena_t *arena, const char *text, size_t length)
{
	return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *arena_strdup(arena_t *arena, const char *text)
{
	return text ? arena_strndup(arena, text, strlen(text)) : NULL;
}

char *arena_adopt(arena_t *arena, char *text)
{
	char *copy = arena_strdup(arena, text);

	xfree(text);
	return copy;
}

char *arena_printf(arena_t *arena, const char *format, ...)
{
	va_list args;
	size_t size;
	char *text;

	va_start(args, format);
	size = (size_t) vsnprintf(NULL, 0, format, args) + 1;
	va_end(args);
	text = arena_alloc(arena, size);
	va_start(args, format);
	vsnprintf(text, size, format, args);
	va_end(args);
	return text;
}

/* The capacity is implied: arrays double whenever they reach a power of two. */
void *arena_grow(arena_t *arena, void *items, int count, size_t size)
{
	size_t used = (size_t) count * size;

	if (!count)
		return arena_alloc(arena, FIRST_CAPACITY * size);
	if (count < FIRST_CAPACITY || (count & (count - 1)))
		return items;
	return memcpy(arena_alloc(arena, 2 * used), items, used);
}

void ints_push(arena_t *arena, ints_t *list, int value)
{
	*ARENA_PUSH(arena, list->at, list->count) = value;
}

static int by_value(const void *a, const void *b)
{
	return ORDER(*(const int *) a, *(const int *) b);
}

/* Most lists are sorted already. */
void ints_sort(ints_t *list)
{
	for (int i = 1; i < list->count; i++) {
		if (list->at[i - 1] > list->at[i]) {
			qsort(list->at, list->count, sizeof(int), by_value);
			return;
		}
	}
}

void ints_to_set(ints_t *list)
{
	int kept = 0;

	ints_sort(list);
	for (int i = 0; i < list->count; i++) {
		if (!kept || list->at[kept - 1] != list->at[i])
			list->at[kept++] = list->at[i];
	}
	list->count = kept;
}

bool ints_has(const ints_t *set, int value)
{
	return set->count &&
	       bsearch(&value, set->at, set->count, sizeof(int), by_value);
}

int ints_compare(const ints_t *a, const ints_t *b)
{
	for (int i = 0; a->at != b->at && i < a->count && i < b->count; i++) {
		if (a->at[i] != b->at[i])
			return ORDER(a->at[i], b->at[i]);
	}
	return ORDER(a->count, b->count);
}

bool ints_overlap(const ints_t *a, const ints_t *b)
{
	for (int i = 0; i < a->count; i++) {
		if (ints_has(b, a->at[i]))
			return true;
	}
	return false;
}

ints_t ints_duplicate(const ints_t *list)
{
	ints_t copy = { xmalloc_nz((list->count + 1) * sizeof(int)),
			list->count };

	for (int i = 0; i < list->count; i++)
		copy.at[i] = list->at[i];
	return copy;
}
