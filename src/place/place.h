/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_PLACE_PLACE_H
#define STRATA_PLACE_PLACE_H

#include "place/thresholds.h"
#include "price/price.h"

/*
 * The work that all the searches for one job may do together, since any user
 * can submit the worst one. It is counted and not timed, so results repeat.
 * Until it is far overdrawn, a search still makes its first, greedy try, which
 * is enough to find a placement where layers nest with the leaves.
 */

typedef struct {
	int64_t steps; /* that are left */
	int64_t examined; /* the same */
} budget_t;

static inline budget_t budget_for(int nodes)
{
	return (budget_t) { MAX(BUDGET_STEPS,
				(int64_t) BUDGET_STEPS_A_NODE * nodes),
			    BUDGET_EXAMINED + nodes };
}

/* Whether a loop around searches should stop, or go to its last resort. */
static inline bool budget_is_spent(const budget_t *budget)
{
	return budget->steps < BUDGET_STEPS / 8 || budget->examined < 0;
}

/*
 * place.c: Chooses a job's nodes under switch, block and layer limits together.
 * doc/placement.md has the rules. Nothing here locks, or changes the model.
 */

#define PLACE_TRES MOST_TOTALS

/* No padding: traits are compared as bytes. */
typedef struct {
	uint64_t weight; /* lighter classes are tried first */
	int32_t order; /* among equals, the lower is taken first */
	int32_t required;
	uint32_t tres_avail[PLACE_TRES];
} traits_t;

typedef enum {
	STYLE_TIGHT,
	STYLE_SCATTERED, /* one leaf, or else as many as possible */
	STYLE_CONSECUTIVE, /* in the caller's numbering; takes no topology */
} style_t;

typedef enum {
	TIGHT_NO,
	TIGHT_SWITCH, /* counts levels of switches, from 1 for a leaf */
	TIGHT_LEAVES, /* counts leaves, or base blocks */
} tight_kind_t;

#define MOST_TIGHT_STEPS 32

/* A job of at least so many nodes may spread over so many levels or leaves. */
typedef struct {
	int nodes;
	int most;
} tight_step_t;

/* The largest job comes first, and the last step is for any count. With no step
 * it limits nothing. */
typedef struct {
	tight_kind_t kind;
	int count;
	tight_step_t steps[MOST_TIGHT_STEPS];
} tight_limit_t;

/* The step for a count of nodes. The limit must have one. */
static inline const tight_step_t *tight_step(const tight_limit_t *limit,
					     int nodes)
{
	const tight_step_t *step = limit->steps;

	while (step->nodes > nodes)
		step++;
	return step;
}

typedef struct {
	int min_nodes;
	int want_nodes; /* the top of a range */
	int max_nodes; /* above want_nodes only to meet needs */
	uint64_t tres_needed[PLACE_TRES];
	style_t style;
	int max_leaves; /* of a tree or a fabric; 0: any number */
	int segment; /* 0: none */
	bool spread_segments;
	bool consolidate_segments;
	int cpus_per_task; /* if not 0, segments need equal numbers of tasks */
	bool any_nodes; /* the first that are legal will do, however loose */
	bool needs_no_proof; /* a failure may be left undecided */
	const tight_limit_t *tight; /* NULL, or with a step */
} shape_t;

typedef struct {
	ints_t indexes; /* as added, one segment after another */
	ints_t nodes; /* the model's ids, in the same order */
	portion_t *portions; /* the same; NULL unless prices depend on them */
	int leaves; /* or base blocks */
	bool cut_short; /* it may be loose; or after a failure, may yet fit */
} placement_t;

typedef enum {
	REFUSED_NODES,
	REFUSED_SHAPE, /* on any cluster */
	REFUSED_TOPOLOGY,
	REFUSED_LAYER,
} refusal_kind_t;

typedef struct {
	refusal_kind_t kind;
	shortfall_t shortfall; /* for REFUSED_LAYER */
	bool proven; /* the caller sets it, if no search was cut short */
	char text[320];
	int price; /* of the shortfall's resource, on the dearest node */
	char terms[240]; /* of that, or empty */
} refusal_t;

/* The candidate nodes for one job. */
typedef struct candidates candidates_t;

/*
 * The arguments must outlive the candidates, and each demand must bind. The
 * topology is indexed, or NULL for none.
 */
candidates_t *candidates_create(const model_t *model,
				const topology_t *topology,
				const request_t *request);
void candidates_destroy(candidates_t *candidates);

/* Their searches draw on that budget; otherwise each call has a whole one. */
void candidates_share_budget(candidates_t *candidates, budget_t *budget);

/* index, the caller's number for the node, must rise; node may be NONE. */
void candidates_add(candidates_t *candidates, int index, int node,
		    const traits_t *traits);

/* The same for several at once, where nodes gives the node of each index. */
void candidates_add_alike(candidates_t *candidates, const ints_t *indexes,
			  const int *nodes, const traits_t *traits);

/*
 * Returns whether it found nodes. room is by layer; NULL lifts all caps. The
 * placement's lists last as long as the candidates.
 */
bool place_job(candidates_t *candidates, const shape_t *shape,
	       const int64_t *room, placement_t *placement);

typedef enum {
	PLACE_FITS,
	PLACE_NO_FIT, /* and that is proved */
	PLACE_UNDECIDED, /* the search was cut short */
} place_verdict_t;

/* Whether place_job() would succeed, at less cost. */
place_verdict_t place_test(candidates_t *candidates, const shape_t *shape,
			   const int64_t *room);

/*
 * Sets the steps of a limit, whose kind is given, to the tightest that the job
 * can be on these candidates, whatever their weights.
 */
void place_measure(const candidates_t *candidates, const shape_t *shape,
		   const int64_t *room, tight_limit_t *limit);

/* Whether every candidate is in a layer of one of the request's resources. */
bool candidates_are_within(const candidates_t *candidates, int layer);

/* The least that so many of them, or more, could cost of a MODE_3 demand. */
int64_t candidates_least_total(const candidates_t *candidates,
			       const demand_t *demand, int nodes);

/* False if no node count in the shape's range is a multiple of its segment. */
bool shape_is_possible(const shape_t *shape);

/* Fills in a refusal, not proven, from a shortfall. */
void refusal_blame_layer(const model_t *model, const shortfall_t *shortfall,
			 refusal_t *refusal);

/*
 * Prices an allocation, and returns whether the room can pay for it. If not,
 * fills in the refusal, if one is given, as not proven. The caller clears the
 * charge.
 */
bool place_charge(const model_t *model, const request_t *request,
		  const allocation_t *allocation, const int64_t *room,
		  charge_t *charge, refusal_t *refusal);

/* Says why place_job() failed. */
void place_explain(candidates_t *candidates, const shape_t *shape,
		   const int64_t *room, refusal_t *refusal);

/* method.c: Turns a job's options into a shape and a topology. */

/* Slurm's ways to choose nodes that take the place of a tree. */
typedef enum {
	EVAL_TOPOLOGY,
	EVAL_PLAIN,
	EVAL_SPREAD,
	EVAL_BUSY,
	EVAL_LEAST_LOADED,
	EVAL_SERIAL_AT_END,
} eval_method_t;

/* What a job asks for, as a submission or a job record has it. */
typedef struct {
	const char *topology_param;
	uint64_t flags; /* the job's bit_flags */
	uint32_t min_nodes;
	uint32_t want_nodes;
	uint32_t max_nodes;
	uint32_t min_cpus;
	uint16_t segment;
	bool contiguous;
	bool has_switches; /* or waits for a tight place */
	bool least_loaded;
	bool busy_first;
	bool serial_at_end;
} job_options_t;

typedef struct {
	shape_t shape;
	eval_method_t eval_method;
	const topology_t *topology; /* only with EVAL_TOPOLOGY */
} method_t;

bool method_equal(const method_t *a, const method_t *b);

/* The topology may be NULL. in_blocks says whether some candidate is in one of
 * its blocks. */
method_t method_choose(const job_options_t *options, const topology_t *given,
		       bool in_blocks);

#endif
