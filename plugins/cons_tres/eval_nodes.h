/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The topology plugin's part in a pick: it chooses among the nodes that
 * cons_tres has found usable. name is a topology's, or NULL for the default.
 * The strata_ functions take site_lock() themselves.
 */
#ifndef STRATA_CONS_TRES_EVAL_NODES_H
#define STRATA_CONS_TRES_EVAL_NODES_H

#include "cons_tres/handover.h"

/*
 * topology_p_eval_nodes(). Returns a Slurm error, or success with the choice in
 * eval->node_map. When it was shown only samples, it fails on purpose and
 * leaves its answer in the sample state.
 */
int strata_topology_choose(const char *name, topology_eval_t *eval);

/* Whether the job that is being tried asks for a layered resource. */
bool strata_topology_has_demands(void);

/* topology_p_eval_node(), for jobs that Strata has no part in. */
int strata_topology_test_node(topology_eval_t *eval, int index);

/*
 * Gives the context's sample state a guess for its result, if the class cache
 * allows. eval is what cons_tres is expected to pass, with nothing examined.
 */
void eval_nodes_guess(const char *name, topology_eval_t *eval,
		      pick_context_t *context);

#endif
