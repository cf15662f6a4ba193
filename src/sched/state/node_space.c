/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/state/state.h"

/* Bounds the memory. Backfill's own table has 500 slots by default. */
#define MOST_WORDS (4 << 20)

typedef struct {
	time_t start; /* it lasts until the next slot's */
	uint64_t *reserved; /* a bit for each node */
} time_slot_t;

struct node_space {
	arena_t *arena;
	int node_count;
	int words;
	time_slot_t *slots;
	int count;
};

node_space_t *node_space_create(int node_count)
{
	arena_t *arena = arena_create();
	node_space_t *space = ARENA_NEW(arena, node_space_t, 1);

	*space = (node_space_t) { arena, node_count, node_count / 64 + 1 };
	*ARENA_PUSH(arena, space->slots, space->count) =
		(time_slot_t) { 0, ARENA_NEW(arena, uint64_t, space->words) };
	return space;
}

void node_space_destroy(node_space_t *space)
{
	if (space)
		arena_destroy(space->arena);
}

static int slot_at(const node_space_t *space, time_t time)
{
	int low = 0, high = space->count;

	BISECT(low, high, middle, true, space->slots[middle].start > time);
	return low;
}

/* Returns the slot that begins at that time. */
static int split_at(node_space_t *space, time_t time)
{
	int at = slot_at(space, time);

	if (space->slots[at].start == time)
		return at;
	(void) ARENA_PUSH(space->arena, space->slots, space->count);
	memmove(&space->slots[at + 1], &space->slots[at],
		(space->count - at - 1) * sizeof(time_slot_t));
	space->slots[at + 1] = (time_slot_t) {
		time, arena_copy(space->arena, space->slots[at].reserved,
				 space->words * sizeof(uint64_t))
	};
	return at + 1;
}

uint64_t *node_space_words(const node_space_t *space, const ints_t *nodes)
{
	uint64_t *words = xcalloc(space->words, sizeof(*words));

	for (int i = 0; i < nodes->count; i++) {
		if (nodes->at[i] < space->node_count)
			words[nodes->at[i] / 64] |= 1ULL << nodes->at[i] % 64;
	}
	return words;
}

void node_space_add(node_space_t *space, const ints_t *nodes, time_t start,
		    time_t end)
{
	uint64_t *words;
	int first, last;

	if ((int64_t) space->count * space->words > MOST_WORDS)
		return;
	words = node_space_words(space, nodes);
	first = split_at(space, start);
	last = split_at(space, end);
	for (int i = first; i < last; i++) {
		for (int word = 0; word < space->words; word++)
			space->slots[i].reserved[word] |= words[word];
	}
	xfree(words);
}

/*
 * Takes from free what the slots reserve, from last back to first. Returns the
 * slot at which too few are left, or NONE.
 */
static int find_shortage(const node_space_t *space, uint64_t *free, int first,
			 int last, int needed)
{
	for (int i = last; i >= first; i--) {
		int count = 0;

		for (int word = 0; word < space->words; word++) {
			if ((free[word] &= ~space->slots[i].reserved[word]))
				count += __builtin_popcountll(free[word]);
		}
		if (count < needed)
			return i;
	}
	return NONE;
}

static time_t start_in_slot(const node_space_t *space, const space_need_t *need,
			    const uint64_t *free, int slot, time_t start)
{
	ints_t nodes = { xmalloc_nz((space->node_count + 1) * sizeof(int)), 0 };

	for (int word = 0; word < space->words; word++) {
		for (uint64_t rest = free[word]; rest; rest &= rest - 1)
			nodes.at[nodes.count++] =
				64 * word + __builtin_ctzll(rest);
	}
	start = earliest_by_count(
		need->free_at, &nodes, need->count, start,
		slot + 1 < space->count ? space->slots[slot + 1].start - 1 : 0);
	xfree(nodes.at);
	return start;
}

time_t node_space_not_before(const node_space_t *space,
			     const space_need_t *need, time_t start)
{
	size_t size = space->words * sizeof(uint64_t);
	uint64_t *free = xmalloc_nz(size);
	time_t found = 0;

	for (int slot = slot_at(space, start); !found && slot < space->count;
	     slot++) {
		time_t from = MAX(start, space->slots[slot].start);
		int shortage = find_shortage(
			space, memcpy(free, need->usable, size), slot,
			slot_at(space, from + need->duration - 1), need->count);

		/* Any start up to that slot spans all of those slots. */
		if (shortage != NONE)
			slot = shortage;
		else
			found = start_in_slot(space, need, free, slot, from);
	}
	xfree(free);
	return found;
}
