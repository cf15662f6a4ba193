/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which of some sets each node is in. Nodes that are in the same sets share a
 * class, so callers can treat them as one.
 */
#ifndef STRATA_MODEL_MEMBERSHIP_H
#define STRATA_MODEL_MEMBERSHIP_H

#include "util/arena.h"

typedef struct {
	int node_count;
	int *class_of; /* by node; class 0 is in no set */
	ints_t *sets; /* by class, ascending */
} membership_t;

/* set_at(i) gives the nodes of set i, without repeats. */
void membership_build(membership_t *membership, arena_t *arena, int node_count,
		      int set_count, const ints_t *(*set_at)(const void *, int),
		      const void *owner);

/* Both accept NONE, and nodes that were named after the build. */
static inline int membership_class(const membership_t *membership, int node)
{
	return (unsigned) node < (unsigned) membership->node_count
		       ? membership->class_of[node]
		       : 0;
}

/* How many of one or more nodes, from the first on, have its class. */
static inline int membership_count_alike(const membership_t *membership,
					 const int *nodes, int count)
{
	const membership_t own = *membership;
	int class = membership_class(&own, nodes[0]), same = 1;

	while (same < count && membership_class(&own, nodes[same]) == class)
		same++;
	return same;
}

static inline const ints_t *membership_sets(const membership_t *membership,
					    int node)
{
	return &membership->sets[membership_class(membership, node)];
}

#endif
