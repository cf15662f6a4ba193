/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_PLACE_SUPPLY_SUPPLY_H
#define STRATA_PLACE_SUPPLY_SUPPLY_H

#include "place/place.h"

/* candidates.c: The inside of the candidates. */

/* Consecutive candidates that nothing tells apart. */
typedef struct {
	int first; /* in the candidates' lists */
	int count;
	traits_t traits;
} node_run_t;

struct candidates {
	arena_t *arena;
	const model_t *model;
	const topology_t *topology;
	const topology_t *fabric; /* of blocks, if it has nodes; or NULL */
	const request_t *request;
	budget_t *budget; /* or NULL */
	int *indexes;
	int *nodes;
	int count;
	int capacity;
	node_run_t *runs;
	int run_count;

	/* How a search prices a node; see uneven_prices.c. */
	portion_t least_portion;
	portion_t portion; /* or less, if the node has less */
	bool cheapest_types;

	bool ignores_weight;
	const membership_t *shunned; /* if set, its members are not used */

	/* What tells nodes apart. */
	const membership_t *sorts[3 * MOST_DEMANDS + 3];
	int sort_count;
};

/* The same nodes for a job with no request, in the fewest runs. The copy lives
 * in their arena. */
candidates_t candidates_without_request(const candidates_t *candidates);

static inline int node_of(const candidates_t *candidates,
			  const node_run_t *node_run)
{
	return candidates->nodes[node_run->first];
}

/* What the search takes a node to give. */
static inline portion_t candidates_portion(const candidates_t *candidates,
					   const traits_t *traits)
{
	portion_t portion;

	for (int i = 0; i < PLACE_TRES; i++)
		portion.of[i] = MAX(
			candidates->least_portion.of[i],
			MIN(candidates->portion.of[i], traits->tres_avail[i]));
	return portion;
}

/*
 * supply.c: The candidates that a job can use, counted by run and by leaf, and
 * a stack of takings that keeps within every MODE_3 layer and can be undone.
 */

/* A node run that the layers let the job use. */
typedef struct {
	const node_run_t *node_run;
	const ints_t *leaves;
	ints_t caps; /* the MODE_3 layers that may bind, innermost first */
	ints_t costs; /* of a node, by those caps */
	const int *prices; /* by demand; NULL if each is its amount */
	int64_t price; /* orders the runs */
	uint64_t hits; /* by demand: in a MODE_1 layer that has room */
	uint64_t owes; /* by demand: using it calls for such a hit */
	int64_t worth; /* of one node, toward the scarcest need */
	int64_t company; /* orders runs to share MODE_2 layers */
	int tier; /* equal for runs that differ only in their names */
	int taken;
	bool usable;
} usable_run_t;

/* A leaf, a base block, or all nodes if there is no topology. */
typedef struct {
	ints_t runs;
	int64_t supply; /* the worth that it could give alone */
	uint64_t hits;
	int rank; /* by best fit; NONE if it supplies nothing */
	int taken;
} leaf_t;

typedef struct {
	int run;
	int leaf;
	int count;
} taking_t;

typedef struct {
	arena_t *arena;
	const candidates_t *candidates;
	const shape_t *shape;
	const int64_t *room;
	const topology_t *topology; /* NULL: one leaf */

	usable_run_t *runs; /* the preferred first */
	int run_count;
	int node_count;
	ints_t required; /* runs */
	leaf_t *leaves;
	int leaf_count;
	ints_t ranked; /* leaves, the least supply first */

	int fewest; /* nodes that might meet the needs */
	int surely; /* nodes that meet them whichever they are */
	int scarcest; /* the tres that worth measures, or NONE for nodes */
	bool unequal; /* some nodes give more toward the needs than others */
	bool overlapping; /* some node is in two leaves */
	bool crossing; /* caps do not nest with each other and the leaves */
	bool priced; /* under some cap, some nodes cost more than others */
	bool cheapest_first; /* if so: that order takes the most nodes */
	int families; /* of nested caps, that they fall into; or 3 */
	uint64_t second_family; /* by demand, if there are two */

	int *runs_in; /* by layer that is a cap */
	uint8_t *demand_of; /* the same */
	struct network *network; /* max_flow.c's scratch space */

	int64_t *slots; /* by layer: what it can still pay, in costs */
	taking_t *stack;
	int depth;
	int capacity;
	int nodes;
	uint64_t got[PLACE_TRES];
	int tres_count; /* got counts none from this one on: none is needed */
	int64_t steps; /* of work so far */
} supply_t;

/* Takes up to most nodes, and returns how many. */
int supply_take(supply_t *supply, int run, int leaf, int most);
int supply_take_leaf(supply_t *supply, int leaf, int most);

/* Counts so many nodes of a run in leaf 0, unchecked and outside the stack. */
void supply_book(supply_t *supply, int run, int count);

/* Gives back all that was taken since the stack had this depth. */
void supply_undo(supply_t *supply, int depth);

bool supply_meets_needs(const supply_t *supply);

/* The demands that the takings owe a MODE_1 layer to, and do not hit. */
uint64_t supply_unpaid(const supply_t *supply, const taking_t *takings,
		       int count);

/* build.c: Builds the supply from the candidates, in the arena. */

/*
 * With a NULL topology in place of the candidates', only nodes outside that one
 * are used. Returns false if the job plainly cannot be placed.
 */
bool supply_build(supply_t *supply, arena_t *arena,
		  const candidates_t *candidates, const shape_t *shape,
		  const int64_t *room, const topology_t *topology);

/* Whether a run is in a layer of every resource that the job names. */
bool supply_covers(const candidates_t *candidates, const node_run_t *node_run);

/*
 * caps.c: What a node costs, and the MODE_3 layers that this makes caps. A cap
 * counts in nodes if all its nodes cost the same, and otherwise in their
 * prices.
 */

/* Sets the run's prices. Returns whether the job may use it. */
bool price_run(const supply_t *supply, usable_run_t *run);

static inline int run_price(const supply_t *supply, const usable_run_t *run,
			    int demand)
{
	return run->prices ? run->prices[demand]
			   : supply->candidates->request->at[demand].amount;
}

/* Gives the runs the caps of one demand. */
void caps_add(supply_t *supply, int demand);

/* Sets cheapest_first, once the runs are sorted and the families found. */
void caps_judge_order(supply_t *supply);

/*
 * laminar.c: Sorts a supply's caps into families. Those of one family nest: any
 * two are apart, or one is inside the other. Each resource's layers do, and
 * several resources' may.
 */

/* Sets crossing, families and second_family, and sorts each run's caps. */
void families_find(supply_t *supply);

/* Returns 0 or 1. */
static inline int family_of(const supply_t *supply, int cap)
{
	return (int) (supply->second_family >> supply->demand_of[cap] & 1);
}

/* Whether leaves are measured exactly, so that a failure can be a proof. */
bool families_allow_proof(const supply_t *supply);

/*
 * max_flow.c: How many nodes fit under two families of caps is a maximum flow:
 * in through one family from its outermost caps, along the runs, and out
 * through the other.
 */

/*
 * Takes as many nodes from the leaves as the caps allow, up to most, and
 * returns how many. It favours the leaves that are listed first. The supply
 * must have at most two families. The caller undoes the takings.
 */
int max_flow_take(supply_t *supply, const int *leaves, int count, int most);

/* best_fit.c: Best fit: the order of the leaves. */

/* Measures and ranks the leaves by what is usable and not taken. */
void rank_leaves(supply_t *supply);

/* The same among so many leaves from first on. No other may be searched. */
void rank_range(supply_t *supply, int first, int span);

typedef struct {
	leaf_t *leaves; /* the caller xfrees them */
	int count;
} ranking_t;

/* Ranking again would not bring one back, as runs may have been narrowed. */
ranking_t ranking_save(const supply_t *supply);
void ranking_restore(supply_t *supply, const ranking_t *ranking);

/* solution.c: A choice of nodes, and the order of tightness between choices. */

typedef struct {
	bool found;
	taking_t *takings;
	int count;
	int *ranks; /* of the leaves that it touches, the highest first */
	int leaves;
	int capacity;
} solution_t;

/* Sets the solution to what has been taken since the stack had this depth. */
void solution_capture(solution_t *solution, supply_t *supply, int depth);

void solution_copy(solution_t *to, const solution_t *from, supply_t *supply);

/* Takes the solution's nodes again. */
void solution_replay(const solution_t *solution, supply_t *supply);

/* Negative if a is tighter: fewer leaves, then smaller ones. Both are found. */
int solution_compare(const supply_t *supply, const solution_t *a,
		     const solution_t *b);

/* As above with ties broken by rank; any solution beats none. */
bool solution_beats(const supply_t *supply, const solution_t *a,
		    const solution_t *b);

/* Lists the nodes in the candidates' memory, less skip of the first run. */
void solution_export(const solution_t *solution, const supply_t *supply,
		     int skip, placement_t *placement);

#endif
