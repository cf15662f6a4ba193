/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_UTIL_UTIL_H
#define STRATA_UTIL_UTIL_H

/* The C library and the parts of Slurm's that every file may use. */
#include "config.h" /* Slurm's */

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Programs built on libslurm export Slurm's helpers under aliases only. */
#include "src/common/slurm_xlator.h"

#include "src/common/macros.h"
#include "src/common/xmalloc.h"
#include "src/common/xstring.h"

#define NONE (-1)
#define PRINTF(string, first) __attribute__((format(printf, string, first)))
#define COUNT_OF(array) ((int) (sizeof(array) / sizeof((array)[0])))

/* A loop over an array, which may be NULL if it is empty, and must not move. */
/* NOLINTBEGIN(bugprone-macro-parentheses): these are declarations */
#define FOR_EACH(type, item, array, count)                                     \
	for (type *item = (array); item && item < (array) + (count); item++)

/*
 * Binary search between no, where a condition on middle is false, and yes,
 * where it holds. Both move until they are neighbours, or go_on is false.
 */
#define BISECT(no, yes, middle, go_on, holds)                                  \
	for (__typeof__(yes) middle; (no) + 1 < (yes) && (go_on);)             \
	middle = (no) + ((yes) - (no)) / 2, *((holds) ? &(yes) : &(no)) = middle
/* NOLINTEND(bugprone-macro-parentheses) */

/* -1, 0 or 1, for comparison functions. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static inline int64_t divide_up(int64_t amount, int64_t unit)
{
	return (amount + unit - 1) / unit;
}

/* amount.c: Amounts with decimals and units, such as 0.5 or 12.5kW. */

/* An exact amount is a whole number of these parts. */
#define EXACT_ONE 1000000

#define LONGEST_UNIT 8

typedef enum {
	AMOUNT_OK,
	AMOUNT_MALFORMED,
	AMOUNT_WRONG_UNIT,
	AMOUNT_TOO_FINE,
	AMOUNT_TOO_LARGE,
} amount_fault_t;

/*
 * Reads a number, which may end in the unit, with k, M or G before that. The
 * unit may be NULL. most is at most UINT32_MAX.
 */
amount_fault_t amount_parse_exact(const char *text, const char *unit,
				  int64_t most, int64_t *exact);

/* The same for what must come to a whole number. */
amount_fault_t amount_parse(const char *text, const char *unit, int64_t most,
			    int64_t *whole);

/* Whether the text ends in %. If so, sets 0 to 100, or NONE for all else. */
bool amount_parse_share(const char *text, int *percent);

typedef struct {
	char text[40];
} amount_text_t;

/* 12500, or with a unit 12.5 kW. No digit is lost. */
amount_text_t amount_text(int64_t whole, const char *unit);
amount_text_t amount_text_exact(int64_t exact);

/* What follows "the amount is ..., which" in a message. */
const char *amount_describe(amount_fault_t fault);

/* arena.c: Memory that is freed all at once, so that no error path can leak. */

typedef struct arena arena_t;

arena_t *arena_create(void);
void arena_destroy(arena_t *arena);

/* Zeroed and aligned for any type; never NULL. */
void *arena_alloc(arena_t *arena, size_t size);
void *arena_copy(arena_t *arena, const void *data, size_t size);
char *arena_strndup(arena_t *arena, const char *text, size_t length);

char *arena_printf(arena_t *arena, const char *format, ...) PRINTF(2, 3);

/* Both give NULL for NULL. Adopting xfrees the text. */
char *arena_strdup(arena_t *arena, const char *text);
char *arena_adopt(arena_t *arena, char *text);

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

/* The same for an array of xmalloc's. */
#define XPUSH(items, count)                                                    \
	(xrecalloc(items, (count) + 1, sizeof(*(items))), &(items)[(count)++])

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

/*
 * clock.c: Local time as a count of seconds, in which every day has 24 hours.
 */

#define DAY ((time_t) 86400)
#define WEEK (7 * DAY)
#define FIRST_MONDAY (4 * DAY) /* of 1970 */

time_t clock_local(time_t moment);

/*
 * Where a change of the clocks repeats or skips that time, it could be either
 * of two.
 */
time_t clock_moment(time_t local, bool later);

/* gres_text.c: A node's GRES, as in "gpu:h100:8(S:0-1),nic:no_consume:2". */

typedef struct {
	char *name;
	char *type; /* or NULL */
	int64_t count;
	bool no_consume;
} gres_item_t;

/* Cuts the next item out of *text, which may be NULL. False at the end. */
bool gres_text_next(char **text, gres_item_t *item);

/* sort.c: Sorting by a number. */

typedef struct {
	int64_t key;
	int item;
} entry_t;

/* Ascending and stable: a radix sort, which is linear in the entries. */
void sort_entries(entry_t *entries, int count);

/* Sorts keys, such as times, and drops repeats. Returns how many are left. */
int sort_distinct(int64_t *keys, int count);

/* A heap of entries with the largest key first; inline, for the placer. */

static inline void heap_sift_down(entry_t *heap, int count, int at)
{
	for (int child; (child = 2 * at + 1) < count; at = child) {
		entry_t parent = heap[at];

		if (child + 1 < count && heap[child + 1].key > heap[child].key)
			child++;
		if (heap[child].key <= parent.key)
			break;
		heap[at] = heap[child];
		heap[child] = parent;
	}
}

static inline void heap_build(entry_t *heap, int count)
{
	for (int i = count / 2 - 1; i >= 0; i--)
		heap_sift_down(heap, count, i);
}

/* Whether the first entry is still the largest, after its key has changed. */
static inline bool heap_top_holds(const entry_t *heap, int count)
{
	return (count < 2 || heap[0].key >= heap[1].key) &&
	       (count < 3 || heap[0].key >= heap[2].key);
}

/* names.c: Numbers strings 0, 1, 2... in the order of their first use. */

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

/*
 * hosts.c: Hostlist expressions. Slurm's hostlist code does the work; this
 * guards it from what it would log about, misread or expand without limit.
 */

/*
 * Appends the id of each name in the expression to ids, and lowers *allowance
 * by their number. Returns NULL, or what is wrong and how to mend it.
 */
const char *hosts_expand(const char *expression, names_t *names, ints_t *ids,
			 int64_t *allowance);

/* The names as one expression; the caller xfrees it. */
char *hosts_join(const char *const *names, int count, bool sort);

/* The same for ids, sorted. */
char *hosts_format(const names_t *names, const ints_t *ids);

/* number.c: Whole numbers, read strictly. */

typedef enum {
	NUMBER_OK,
	NUMBER_MALFORMED,
	NUMBER_TOO_LARGE,
} number_fault_t;

/* Decimal digits and nothing else, so that 1k or 1.5 is never taken for 1. */
number_fault_t number_parse(const char *text, int64_t most, int64_t *value);

/* Whether the text is from 1 to most, or is NULL, which gives 0. */
bool number_parse_count(const char *text, int most, int *count);

/* Or 0, if that is higher. */
int number_highest(const int *amounts, int count);

/* The seconds of a time as for sbatch --time; NONE for any other text. */
int number_parse_time(const char *text);

/* text.c: Text as editors and other systems save it. */

/* In place: Unix line ends, plain spaces, and no byte-order mark. */
void text_normalise(char *text);

/* Whether a list with commas or spaces, which may be NULL, has the item. */
bool text_lists(const char *list, const char *item);

/* In place, with ? for all but printable ASCII. The text may be NULL. */
char *text_printable(char *text);

/* The word's index, in any case; or NONE. The word may be NULL. */
int text_among(const char *word, const char *const *words, int count);

/* Cuts off the blanks at both ends, in place. */
char *text_trim(char *text);

#endif
