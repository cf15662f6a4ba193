/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the configuration files say, checked and indexed. Nodes are numbered by
 * the model's own table of names, whether or not Slurm knows them.
 */
#ifndef STRATA_MODEL_MODEL_H
#define STRATA_MODEL_MODEL_H

#include "model/membership.h"
#include "util/names.h"

/* Above any sum of charges, and far from overflow. */
#define UNLIMITED (INT64_MAX / 4)

/* Slurm keeps a job's licence counts in signed 32 bits. */
#define MOST_AMOUNT INT32_MAX

#define MOST_BLOCK_SIZES 24

/* Resources that one job may name, and that it may pay without naming. */
#define MOST_NAMED 32
#define MOST_DEFAULTS 32

/* GRES and types that have rates, in all resources together. */
#define MOST_RATED_GRES 64

typedef struct {
	const char *file;
	int line;
} where_t;

typedef enum {
	TOPOLOGY_FLAT,
	TOPOLOGY_TREE,
	TOPOLOGY_BLOCK,
	TOPOLOGY_FOREIGN, /* left to one of Slurm's own plugins */
} topology_kind_t;

/* A switch or a base block. Leaves and base blocks have level 0. */
typedef struct {
	const char *name;
	where_t where;
	uint32_t link_speed;
	ints_t nodes; /* a set */
	ints_t children;
	const char *nodes_text; /* as written, or NULL */
	const char *children_text;

	/* Set by topology_index(). */
	int level;
	int parent; /* the first, or NONE */
	ints_t leaves; /* at or below it; a set */
} unit_t;

typedef struct topology {
	const char *name;
	where_t where;
	topology_kind_t kind;
	unit_t *units; /* in file order */
	int unit_count;
	names_t unit_names;
	int sizes[MOST_BLOCK_SIZES];
	int size_count;
	struct topology *fabric; /* the tree that joins the blocks, or NULL */

	/* Set by topology_index(). */
	arena_t *index;
	membership_t members; /* of leaves or base blocks */
	ints_t scopes; /* switches with distinct leaves, lowest first */
} topology_t;

typedef enum {
	MODE_UNKNOWN, /* only in a file that has errors */
	MODE_1,
	MODE_2,
	MODE_3,
} resource_mode_t;

typedef struct {
	const char *name;
	where_t where;
	int resource;
	ints_t nodes; /* a set */
	int64_t count; /* or UNLIMITED */
	int64_t base; /* in MODE_3, with that of the layers inside */
	int64_t idle; /* of its nodes */
	int64_t capacity; /* what those two leave for jobs */
	int parent; /* the narrowest layer around it, or NONE */
	bool disabled;
} layer_t;

/* What each of a node's CPUs and GPUs can give up, in parts of EXACT_ONE. */
typedef struct {
	int64_t cpu;
	int64_t gpu;
} device_reach_t;

/* An entry of rates. All but idle are in parts of EXACT_ONE. */
typedef struct {
	where_t where;
	ints_t nodes; /* a set */
	int64_t idle;
	int64_t per_node;
	int64_t per_cpu;
	int64_t per_gres[MOST_RATED_GRES]; /* by the model's GRES */
	const device_reach_t *reach; /* NULL, or UNLIMITED, unless it falls
				 short; see reach.h */
} rate_t;

typedef struct {
	const char *name;
	where_t where;
	resource_mode_t mode;
	names_t variable_names;
	int64_t *variables;
	int64_t default_amount; /* the default amount, or NONE */
	int64_t minimum;
	int minimum_share; /* percent */
	const char *unit; /* or NULL */
	bool observe; /* it is charged, and holds no job */
	int leader; /* whose price it is charged: at the end of its follows, or
		       itself */
	rate_t *rates;
	int rate_count;
	membership_t rated; /* by entry; not built without rates */

	/* Its layers are the model's first..first+count-1, narrowest first. */
	int first;
	int count;
	names_t layer_names; /* these two count from 0, not from first */
	membership_t members;
} resource_t;

/* The key meter, which one resource may have. */
typedef struct {
	int resource; /* or NONE */
	where_t where;
	time_t trust_after; /* or 0 */
	int margin; /* percent */
	bool shed;
} metering_t;

typedef struct {
	arena_t *arena;
	names_t nodes;
	topology_t *topologies;
	int topology_count;
	int default_topology; /* NONE without topologies */
	resource_t *resources;
	int resource_count;
	names_t resource_names;
	layer_t *layers;
	int layer_count;
	names_t gres; /* that have rates: name, and after it each name:type */
	int untyped[MOST_RATED_GRES]; /* by those: the one with no type */
	uint64_t slices; /* by those: parts of a GPU, which have no limit of
			    their own */
	metering_t meter;
	int enforced; /* the resource that has enforce, or NONE */
	where_t enforced_where;

	/* Private to reach.c. */
	arena_t *reach_arena;
	rate_t *written_rates;
	membership_t written_rated;
} model_t;

/* Whether the resource has the meter, or follows the one that has. */
static inline bool model_is_metered(const model_t *model, int resource)
{
	return model->resources[resource].leader == model->meter.resource;
}

model_t *model_create(void);
void model_destroy(model_t *model);

/* A NULL name means the default. Returns NULL if there is no such topology. */
topology_t *model_topology(const model_t *model, const char *name);

/* The model's index of a resource's layer, or NONE. */
int model_layer(const model_t *model, int resource, const char *name);

/* The resource's layer that has just these nodes, or NONE. */
int model_layer_with(const model_t *model, int resource, const ints_t *nodes);

#endif
