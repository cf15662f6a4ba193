/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "model/model.h"

/* A class is an earlier class plus one set. */
typedef struct {
	int parent;
	int set;
	int depth;
	int child; /* the latest class split from this one */
} class_t;

static void list_sets(ints_t *sets, arena_t *arena, const class_t *classes,
		      int class)
{
	sets->count = classes[class].depth;
	sets->at = ARENA_NEW(arena, int, sets->count);
	for (; class; class = classes[class].parent)
		sets->at[classes[class].depth - 1] = classes[class].set;
}

void membership_build(membership_t *membership, arena_t *arena, int node_count,
		      int set_count, const ints_t *(*set_at)(const void *, int),
		      const void *owner)
{
	arena_t *scratch = arena_create();
	int *class_of = ARENA_NEW(arena, int, node_count);
	class_t *classes = NULL;
	int count = 0;

	*ARENA_PUSH(scratch, classes, count) = (class_t) { .set = NONE };
	for (int set = 0; set < set_count; set++) {
		const ints_t *nodes = set_at(owner, set);

		for (int i = 0; i < nodes->count; i++) {
			int old = class_of[nodes->at[i]];

			if (classes[classes[old].child].set != set) {
				class_t split = { old, set,
						  classes[old].depth + 1, 0 };

				classes[old].child = count;
				*ARENA_PUSH(scratch, classes, count) = split;
			}
			class_of[nodes->at[i]] = classes[old].child;
		}
	}
	membership->node_count = node_count;
	membership->class_of = class_of;
	membership->sets = ARENA_NEW(arena, ints_t, count);
	for (int node = 0; node < node_count; node++) {
		ints_t *sets = &membership->sets[class_of[node]];

		if (!sets->at)
			list_sets(sets, arena, classes, class_of[node]);
	}
	arena_destroy(scratch);
}
