/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The rules of doc/placement.md, applied to every subset of a small cluster.
 * Shares no code or types with the placer. A set of nodes is a bit mask.
 */
#ifndef STRATA_UNIT_ORACLE_H
#define STRATA_UNIT_ORACLE_H

#include <stdbool.h>
#include <stdint.h>

#define O_NODES 12
#define O_LEAVES 8
#define O_UNITS 16
#define O_RESOURCES 3
#define O_LAYERS 8
#define O_TYPES 3

typedef uint32_t set_t;

typedef struct {
	int mode;
	int layer_count;
	set_t layers[O_LAYERS];
	int room[O_LAYERS];
	int amount; /* 0: the job does not ask for it */
	bool is_default;

	/* A node of type O_TYPES has no rates, and costs the default. */
	bool is_rated;
	int idle[O_TYPES], per_node[O_TYPES], per_cpu[O_TYPES], otherwise;
	int share; /* in place of the amount */
	bool follows; /* the first resource */
} o_resource_t;

typedef struct {
	int leaf_count; /* the first units are the leaves or base blocks */
	int unit_count;
	set_t nodes[O_LEAVES];
	set_t children[O_UNITS]; /* of units with lower numbers */
} o_tree_t;

typedef struct {
	int node_count;
	enum {
		O_FLAT,
		O_TREE,
		O_BLOCK
	} kind;
	o_tree_t own;
	o_tree_t fabric; /* of blocks, if it has units */
	int sizes[5];
	int size_count;
	int resource_count;
	o_resource_t resources[O_RESOURCES];

	set_t candidates;
	set_t required;
	int weight[O_NODES];
	int cpus[O_NODES];
	int type[O_NODES];
	int cpus_each; /* 0: min_cpus fill the nodes in order */
	int min_nodes, want_nodes, max_nodes, min_cpus;
	int max_leaves, segment;
	bool spread, consolidate, consecutive;
} instance_t;

/* Lower is better, field by field. */
typedef struct {
	int fewer_nodes; /* than the job wants */
	int weight;
	int level;
	int leaves;
	int fabric_leaves;
	int supplies[O_LEAVES]; /* of those leaves, the largest first */
} grade_t;

/* What the nodes of a layer draw when idle. */
int oracle_idle(const instance_t *instance, int resource, int layer);

bool oracle_is_legal(const instance_t *instance, set_t chosen);

/* Whether each of these sets is legal as one segment. */
bool oracle_segments_are_legal(const instance_t *instance,
			       const set_t *segments, int count);

/* Of a legal set. */
grade_t oracle_grade(const instance_t *instance, set_t chosen);

/* Returns the best legal set, or 0 if there is none. */
set_t oracle_best(const instance_t *instance);

int oracle_compare(const grade_t *a, const grade_t *b, bool with_best_fit);

/*
 * For each count of nodes, the fewest levels of switches and the fewest leaves
 * or base blocks of any legal set; 0 where there is none.
 */
void oracle_tightest(const instance_t *instance, int *levels, int *leaves);

/* The same for one legal set. */
void oracle_spread(const instance_t *instance, set_t chosen, int *levels,
		   int *leaves);

/* The nodes under a unit, and those of aligned block number at of a size. */
set_t oracle_under(const instance_t *instance, int unit);
set_t oracle_block(const instance_t *instance, int size, int at);

#endif
