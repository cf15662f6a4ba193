/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the nodes have, as far as a price depends on it. Nodes of one kind also
 * have the same rates. Nothing here fails.
 */
#ifndef STRATA_LEDGER_KINDS_H
#define STRATA_LEDGER_KINDS_H

#include "model/model.h"

/*
 * No padding: kinds are compared as bytes. Sets are bits by the model's GRES.
 */
typedef struct {
	int64_t cpus; /* that jobs may have; 0 if the node is not known */
	int64_t threads; /* of a core */
	int64_t socket_cpus;
	uint64_t on_request; /* not part of a whole node, unless asked for */
	uint64_t unconsumed; /* never allocated */
	int64_t gres[MOST_RATED_GRES];
} node_kind_t;

typedef struct {
	const model_t *model;
	arena_t *arena;
	membership_t
		members; /* a node's class is its kind; there are no sets */
	node_kind_t *at;
	int count;
	names_t keys;
	int last; /* the node that was set last, or NONE */
	uint64_t mixed; /* GRES of which some node has types at different rates
			 */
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

#endif
