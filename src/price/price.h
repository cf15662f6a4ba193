/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_PRICE_PRICE_H
#define STRATA_PRICE_PRICE_H

#include "model/model.h"

/* license_string.c: Slurm's strings, such as "power:10,matlab;lic(n1):2". */

/* Between resource and layer in the name of a layer's licence row. */
#define LAYER_SEPARATOR '/'

/* After a resource's name, in that of the licence for its totals. */
#define TOTAL_ENDING "_total"

typedef struct {
	char *name;
	char *nodes; /* in parentheses after the name, or NULL */
	char *value; /* or NULL */
} license_item_t;

/* In that field: the layer should have a reading of its own, and has none. */
#define LICENCE_UNMETERED ((int64_t) 1 << 31)

/* What strays in a layer, and the proven part, share a field of its row. */
static inline int64_t licence_pack_stray(int64_t stray, int64_t proven,
					 bool is_unmetered)
{
	return MIN(stray, MOST_AMOUNT) << 32 | MIN(proven, MOST_AMOUNT) |
	       is_unmetered * LICENCE_UNMETERED;
}

static inline int64_t licence_stray(int64_t packed, bool proven_only)
{
	return proven_only ? packed & MOST_AMOUNT : packed >> 32;
}

/* Cuts the next item out of *text, which may be NULL. False at the end. */
bool license_string_next(char **text, license_item_t *item);

/* The id of the text's first licence that has one of the names, or NONE. */
int license_string_find(const char *text, const names_t *names);

/* The layer that a row's name, "resource/layer", stands for; or NONE. */
int license_string_layer(const model_t *model, const char *name);

/* The resource whose totals a name would stand for, or NONE. */
int license_string_total_of(const model_t *model, const char *name);

/* request.c: What a job asks of the layered resources. */

#define MOST_DEMANDS (MOST_NAMED + MOST_DEFAULTS)

/* Ends the licence name under which a share of a resource's rate is stored. */
#define SHARE_MARK '%'

/* On each node it costs the more of its amount and its share of the rate. */
typedef struct {
	int resource;
	int amount;
	bool implied; /* it is not named, so nodes in no layer stay usable */
	int layer; /* MODE_1: the layer that already pays, or NONE */
	int share; /* percent */

	/* Once the nodes are known, and only where rates bear on it. */
	const int *prices; /* in the order of those nodes */
	const char *terms; /* how the dearest is made up, or NULL */

	bool as_asked; /* priced as if every node could take its share off */
	int ceiling; /* the share that throttle plans it at, or 0 */
	bool wakes; /* it also pays for waking a node that is powered down */
} demand_t;

/* Whether its price on a node follows from the rates. */
static inline bool demand_is_rated(const demand_t *demand)
{
	return demand->share || demand->wakes;
}

static inline const resource_t *demand_resource(const model_t *model,
						const demand_t *demand)
{
	return &model->resources[demand->resource];
}

typedef struct quote quote_t;

typedef struct {
	int count;
	const quote_t *quote; /* or NULL */
	demand_t at[MOST_DEMANDS];
} request_t;

/* The resource that a licence name is a count or a share of; or NONE. */
int request_resource(const model_t *model, const char *name);

/* If the name is no plain licence, adds those that there are to choices. */
typedef bool (*is_licence_fn)(const char *name, names_t *choices);

/*
 * Reads a licence string, which may be NULL. Names that are not resources must
 * pass is_licence, if it is given. Returns NULL, or the first fault for the
 * caller to xfree; the request then still holds every demand that was sound.
 */
char *request_parse(const model_t *model, const char *text,
		    is_licence_fn is_licence, request_t *request);

/* The same where a fault needs no words. Returns whether there was none. */
bool request_read(const model_t *model, const char *text, request_t *request);

/* The text's other licences and the request's counts, or NULL; to be xfreed. */
char *request_rewrite(const model_t *model, const char *text,
		      const request_t *request);

/* These return NULL, or which amount is below its minimum, to be xfreed. */
char *demand_check_minimum(const resource_t *resource, const demand_t *demand);
char *request_check_minimums(const model_t *model, const request_t *request);

/*
 * Adds what a job pays without asking: defaults, rates, the minimum share under
 * a count, and the resources that follow.
 */
void request_add_defaults(const model_t *model, request_t *request);

/* The last of those alone. */
void request_add_followers(const model_t *model, request_t *request);

/*
 * Under throttle, prices it at the share that it asks for, and not at plan_at.
 */
void request_plan_in_full(request_t *request);

/* For a job that has yet to start, and so to wake its nodes. */
void request_add_waking(const model_t *model, request_t *request);

/*
 * For a proof that a job can never run. A device may be mended, so a node's
 * reach proves nothing; and the job's nodes will be awake, whatever they are
 * now.
 */
void request_take_as_asked(request_t *request);

/* Drops the demands that bind nothing: those for 0, or only observed. */
void request_drop_unbinding(const model_t *model, request_t *request);

/* The request's own demand for a resource, or NULL. */
demand_t *request_find(const request_t *request, int resource);

/* price.c: What a job pays on one node for its allotment. Nothing fails. */

typedef struct {
	int64_t cpus;
	bool is_asleep; /* the node */
	bool has_packages; /* its CPUs make up whole packages */
	int64_t gres[MOST_RATED_GRES]; /* as many as the model has */
} allotment_t;

void allotment_clear(const model_t *model, allotment_t *allotment);

/* The entry that prices a demand on a node, or NULL. */
const rate_t *price_rate(const model_t *model, const demand_t *demand,
			 int node);

/* The only routine that prices. With no rate, the allotment is not read. */
int price_of(const model_t *model, const demand_t *demand, const rate_t *rate,
	     const allotment_t *allotment);

/* Whether a demand can cost more on one node than on another. */
bool price_varies(const model_t *model, const demand_t *demand);
bool request_varies(const model_t *model, const request_t *request);

/* A node in no layer of the leader pays nothing of it, or of its followers. */
static inline bool price_is_due(const model_t *model, const demand_t *demand,
				int node)
{
	return membership_class(
		&model->resources[model->resources[demand->resource].leader]
			 .members,
		node);
}

/* What a job is given on each of its nodes. */
typedef struct allocation allocation_t;

struct allocation {
	const ints_t *nodes; /* the model's ids */

	/* Where the type of a GRES is open, the rate shows the dearest. */
	void (*allot)(const allocation_t *allocation, int nth,
		      const rate_t *rate, allotment_t *allotment);
	const void *context;
};

/*
 * Gives prices to the demands that rates bear on, unless they have them; with
 * explain, terms too. Both are in the arena.
 */
void request_price(arena_t *arena, const model_t *model, request_t *request,
		   const allocation_t *allocation, bool explain);

/* How one node holds a job under enforce. */
typedef struct {
	/* The part of the rate that it asks to do without, of EXACT_ONE. */
	int unpaid;
	bool has_packages;

	/* Its price at the minimum share, as it is planned, and as it asks. */
	int least;
	int planned;
	int most;
	int swing; /* what its devices give up between 100% and the minimum */
} node_cut_t;

/* By node, in the arena. NULL if the request lacks the enforced resource. */
const node_cut_t *request_cuts(arena_t *arena, const model_t *model,
			       const request_t *request,
			       const allocation_t *allocation);

/* The shares between which throttle moves a job, and their prices by node. */
typedef struct {
	int minimum;
	int planned;
	int asked; /* 0 if the job has no range */
	bool is_exempt;
	const int *least;
	const int *swing;
	const int *most;
} share_range_t;

/* Whether a GRES is a whole GPU, which has a limit of its own. */
bool price_is_throttled(const model_t *model, int gres);

/* That part of a rate, which is what a device is to give up. */
int64_t price_cut(int64_t rate, int unpaid);

/*
 * Adds to the enforced resource's prices, and its followers', what each node
 * has failed to take off. That may be NULL.
 */
void request_add_unheld(arena_t *arena, const model_t *model,
			request_t *request, const int *unheld, int nodes);

/*
 * Makes a job that pays nothing of the metered resource pay 0, so that it has a
 * claim to raise.
 */
void request_add_metered(arena_t *arena, const model_t *model,
			 request_t *request, int nodes);

/* The highest of a demand's prices on so many nodes, or else its amount. */
int price_dearest(const demand_t *demand, int nodes);

/*
 * node_kinds.c: What the nodes have, as far as a price depends on it. Nodes of
 * one kind also have the same rates. Nothing here fails.
 */

/* No padding: kinds are compared as bytes. Sets are bits by GRES id. */
typedef struct {
	int64_t cpus; /* that jobs may have; 0 if the node is not known */
	int64_t threads; /* of a core */
	int64_t socket_cpus;
	uint64_t on_request; /* not part of a whole node, unless asked for */
	uint64_t unconsumed; /* never allocated */
	int64_t is_asleep;
	int64_t gres[MOST_RATED_GRES];
} node_kind_t;

typedef struct {
	const model_t *model;
	arena_t *arena;
	membership_t members; /* a node's class is its kind; no sets */
	node_kind_t *at;
	int count;
	names_t keys;
	int last; /* the node that was set last, or NONE */
	uint64_t mixed; /* GRES that a node has in types at different rates */
} kinds_t;

/* In the arena, for the nodes that the model has so far. None is known yet. */
kinds_t *kinds_create(arena_t *arena, const model_t *model);

/* node may be NONE. */
void kinds_set(kinds_t *kinds, int node, const node_kind_t *kind);

static inline const node_kind_t *kinds_of(const kinds_t *kinds, int node)
{
	return &kinds->at[membership_class(&kinds->members, node)];
}

/* Whether a job that is given this GRES has a part of a GPU. */
bool gres_is_shared(const char *name);

/* Adds the GRES of such a text as a node's Gres=, which may be NULL. */
void kind_add_gres(const model_t *model, const char *text, node_kind_t *kind);

/*
 * quote.c: What a job would be given on a node, worked out from its options.
 * The placer and the plans price with this; a start is priced by what Slurm
 * really gives.
 */

/* CPUs, and the generic resources that a job counts over all its nodes. */
#define MOST_TOTALS 4

#define MOST_GRES_ASKED 16

typedef struct {
	int id; /* the model's GRES, or NONE if it has no rate */
	bool any_type;
	int total; /* its place among the totals, or 0 */
	int64_t count; /* the least on a node */
	int cpus_each;
} gres_ask_t;

typedef enum {
	BY_CPU,
	BY_CORE,
	BY_SOCKET,
	BY_NODE,
} grain_t;

struct quote {
	const kinds_t *kinds;
	grain_t grain;
	int threads; /* that it uses of a core; 0 is all */
	int task_cpus; /* if no two tasks may share a core, and else 0 */
	bool shares_gpus; /* so a whole node comes without them */
	gres_ask_t gres[MOST_GRES_ASKED];
	int gres_count;
	uint32_t least[MOST_TOTALS]; /* on each node */
	uint64_t totals[MOST_TOTALS];
};

/* What one node gives toward the totals. */
typedef struct {
	uint32_t of[MOST_TOTALS];
} portion_t;

/* Whether it is open how a job on so many nodes is spread over them. */
bool quote_is_uneven(const quote_t *quote, int nodes);

/* Whether it is open which of a node's types, at different rates, it gets. */
bool quote_has_open_types(const quote_t *quote);

/*
 * Adds to a cleared allotment. A NULL portion is the least. Open types are the
 * dearest, unless cheapest.
 */
void quote_allot(const quote_t *quote, int node, const rate_t *rate,
		 const portion_t *portion, bool cheapest,
		 allotment_t *allotment);

/* Sets the allotment's CPUs, and whether they are whole packages. */
void quote_allot_cpus(const quote_t *quote, const node_kind_t *kind,
		      int64_t cpus, allotment_t *allotment);

/* Adds so many of a GRES that the job asks for. */
void quote_allot_gres(const node_kind_t *kind, const model_t *model,
		      const gres_ask_t *ask, const rate_t *rate, bool cheapest,
		      allotment_t *allotment);

/* A demand's price by those two. The request may lack a quote. */
int quote_price(const model_t *model, const request_t *request,
		const demand_t *demand, int node, const portion_t *portion,
		bool cheapest);

/* Whether a node plainly lacks a GRES, and so must not count as a cheap one. */
bool quote_rules_out(const model_t *model, const request_t *request,
		     const demand_t *demand, int node);

/* The nodes, with a portion each, or with NULL in equal portions. */
typedef struct {
	allocation_t allocation;
	const quote_t *quote;
	const portion_t *portions;
} estimate_t;

/* The arguments must outlive it. The quote may be NULL. */
estimate_t quote_estimate(const quote_t *quote, const ints_t *nodes,
			  const portion_t *portions);

/* The least of each part of a price, over some nodes. */
typedef struct {
	bool is_set;
	int price;
	double fixed;
	double each[MOST_TOTALS];
} least_cost_t;

void least_cost_add(least_cost_t *least, const model_t *model,
		    const request_t *request, const demand_t *demand, int node);

/* A job on so many of those nodes, or more, pays no less than this. */
int64_t least_cost_total(const least_cost_t *least, const request_t *request,
			 int nodes);

/* charge.c: The only routine for what a request costs each layer. */

typedef struct {
	int layer;
	int64_t amount;
} debit_t;

/* Each demand's debits stand together, narrowest layer first. */
typedef struct {
	debit_t *at;
	int count;
} charge_t;

typedef struct {
	int resource;
	int layer; /* NONE: a node is in no layer of the resource */
	int64_t need;
	int64_t room;
} shortfall_t;

/*
 * Sets the charge for the nodes, and returns whether room, which is indexed by
 * layer, can pay it. If not, the charge is still whole, since a running job
 * must be counted, and *shortfall, if given, is the widest layer that binds.
 * A demand that has no prices is charged the least that its quote allows.
 * A NULL room is that of an empty cluster.
 */
bool charge_compute(const model_t *model, const request_t *request,
		    const ints_t *nodes, const int64_t *room, charge_t *charge,
		    shortfall_t *shortfall);

/* What the whole job pays of a resource. */
int64_t charge_total(const model_t *model, const charge_t *charge,
		     int resource);

void charge_add(charge_t *charge, int layer, int64_t amount);

/* Adds a debit, and in MODE_3 the same to the layers around it. */
void charge_add_layer(const model_t *model, charge_t *charge, int layer,
		      int64_t amount);

/* Adds what a reservation's licence string, which may be NULL, sets aside. */
void charge_add_reserved(const model_t *model, const char *licences,
			 charge_t *charge);

/* The caller clears it. */
charge_t charge_copy(const charge_t *charge);

void charge_clear(charge_t *charge);

/* One sentence; the caller xfrees it. */
char *shortfall_describe(const model_t *model, const shortfall_t *shortfall);

#endif
