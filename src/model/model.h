/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_MODEL_MODEL_H
#define STRATA_MODEL_MODEL_H

#include "util/util.h"

/*
 * membership.c: Which of some sets each node is in. Nodes that are in the same
 * sets share a class, so callers can treat them as one.
 */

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

/*
 * model.c: What the configuration files say, checked and indexed. Nodes are
 * numbered by the model's own table of names, whether or not Slurm knows them.
 */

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
	int64_t idle; /* of its nodes, at powered_down where that is given */
	int64_t waking; /* what they add to that when all are awake */
	int64_t capacity; /* what those two leave for jobs */
	int parent; /* the narrowest layer around it, or NONE */
	bool disabled;
} layer_t;

/* What each of a node's CPUs and GPUs can give up, in parts of EXACT_ONE. */
typedef struct {
	int64_t cpu;
	int64_t gpu;
} device_reach_t;

/* An entry of rates. All but idle and waking are in parts of EXACT_ONE. */
typedef struct {
	where_t where;
	ints_t nodes; /* a set */
	int64_t idle;

	/* Of that, what the node saves when it is powered down. */
	int64_t waking;
	int64_t per_node;
	int64_t per_cpu;
	int64_t per_gres[MOST_RATED_GRES]; /* by the model's GRES */
	const device_reach_t *reach; /* NULL or UNLIMITED unless it is short */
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
	int leader; /* whose price it pays: the end of its follows, or itself */
	rate_t *rates;
	int rate_count;
	bool has_sleepers; /* some rate has powered_down */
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
	bool by_nodes; /* their readings count, if Slurm has any */
	const char
		*readings; /* the path of a file of layers' readings, or NULL */
	time_t max_age; /* of those */
} metering_t;

/* The key throttle, of the enforced resource. */
typedef struct {
	int plan_at; /* percent; 0 without the key */
	where_t where;
	names_t exempt_qos; /* in lower case, as Slurm has them */
} throttle_rules_t;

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
	uint64_t slices; /* by those: parts of a GPU, with no limit of theirs */
	metering_t meter;
	int enforced; /* the resource that has enforce, or NONE */
	where_t enforced_where;
	throttle_rules_t throttle;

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

/* The same for enforce. */
static inline bool model_is_enforced(const model_t *model, int resource)
{
	return model->resources[resource].leader == model->enforced;
}

static inline const resource_t *layer_resource(const model_t *model, int layer)
{
	return &model->resources[model->layers[layer].resource];
}

model_t *model_create(void);
void model_destroy(model_t *model);

/* A NULL name means the default. Returns NULL if there is no such topology. */
topology_t *model_topology(const model_t *model, const char *name);

/* The model's index of a resource's layer, or NONE. */
int model_layer(const model_t *model, int resource, const char *name);

/* The resource's layer that has just these nodes, or NONE. */
int model_layer_with(const model_t *model, int resource, const ints_t *nodes);

/* invariants.c: The model's invariants, for tests and strata_check. */

/*
 * Returns NULL, or the first that is broken as static text. Changes nothing.
 * A topology whose index is out of date is checked without it.
 */
const char *model_check(const model_t *model);

/* move.c: The one edit of a loaded model: a node's place in a topology. */

/*
 * Puts a node in the base block or leaf that path names, and in no other; a
 * NULL path puts it in none. A tree's path may be top:...:leaf, and creates the
 * switches that are missing below a known one. Returns NULL, or what is wrong
 * with nothing changed. The topology needs topology_index() afterwards.
 */
const char *topology_move_node(topology_t *topology, int node,
			       const char *path);

/*
 * The same in every topology, from a node's Topology= value, "name:path,...".
 * A path that is at fault changes nothing.
 */
void model_move_node(model_t *model, int node, const char *places);

/* rates.c: Finding a node's rates, and the GRES that have any. */

/* The resource's own entry for a node, which may be NONE; or NULL. */
static inline const rate_t *rates_of(const resource_t *resource, int node)
{
	int class = membership_class(&resource->rated, node);

	return class ? &resource->rates[resource->rated.sets[class].at[0]]
		     : NULL;
}

/*
 * Adds to each layer that has the node what it saves when it is powered down.
 */
void rates_add_waking(const model_t *model, int node, int sign, int64_t *sums);

/* Whether any resource has rates. */
bool rates_exist(const model_t *model);

/* typed is name:type, or name. Returns its id; NONE if there are too many. */
int rates_add_gres(model_t *model, const char *name, const char *typed);

/* That of the type, which may be NULL; else that of the name; else NONE. */
int rates_find_gres(const model_t *model, const char *name, const char *type);

/* Whether a name or name:type is part of a GPU: a MIG slice, shard or MPS. */
bool rates_is_slice(const char *typed);

/*
 * reach.c: Under enforce, a job is let off only what its nodes can take off.
 * Nodes that cannot go down to the minimum get copies of their rates that say
 * how far they can. Until reach_apply(), every node counts as able.
 */

/* In StateSaveLocation. */
#define REACH_FILE "strata_reach"

/* A node that has never answered. It counts as able to take off nothing. */
#define REACH_UNKNOWN ((device_reach_t) { NONE, NONE })

/* Reaches are by the model's nodes, as many as it had when it was loaded. */
int reach_node_count(const model_t *model);

/* No rate of the enforced resource that was looked up earlier stays valid. */
void reach_apply(model_t *model, const device_reach_t *reaches);

/* The known reaches as doc/formats.md has them; the caller xfrees the text. */
char *reach_write(const model_t *model, const device_reach_t *reaches);

/* In the arena. The text may be NULL. */
device_reach_t *reach_read(arena_t *arena, const model_t *model,
			   const char *text);

/* Whether the model's GRES is a GPU, of any type. */
bool reach_is_gpu(const model_t *model, int gres);

/* topology.c: Indexing and querying the switches or blocks of one topology. */

#define DEEPEST_TREE 32

/* Returns the new unit's index, or NONE if the name is taken. */
int topology_add_unit(topology_t *topology, const char *name, where_t where);

/*
 * Derives levels, leaves and membership, of its fabric too. The switches must
 * form no cycle and be at most DEEPEST_TREE deep. Does nothing if the index is
 * current.
 */
void topology_index(topology_t *topology, int node_count);

/* The same, within so many entries. Returns how many it takes, or more. */
int64_t topology_index_within(topology_t *topology, int node_count,
			      int64_t most);

/* Marks the index as out of date, after an edit. */
void topology_touch(topology_t *topology);

/* Whether any node is in a leaf or base block. */
bool topology_has_members(const topology_t *topology);

/* The tree, or the blocks' fabric; NULL if no switch has a node. Takes NULL. */
const topology_t *topology_switches(const topology_t *topology);

/* The first of the lowest switches that have all the nodes, or NONE. */
int topology_lowest_switch(const topology_t *tree, const ints_t *nodes);

/* The nodes at or below a unit, as a set. */
ints_t topology_nodes(const topology_t *topology, int unit, arena_t *arena);

/* The same for base blocks first..first+count-1. */
ints_t topology_block_nodes(const topology_t *topology, int first, int count,
			    arena_t *arena);

/* The number of base blocks in a block of sizes[level]. */
static inline int topology_span(const topology_t *topology, int level)
{
	return topology->sizes[level] / topology->sizes[0];
}

#endif
