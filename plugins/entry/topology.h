/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The entry points that the three topology plugins have in every version. */
#ifndef STRATA_ENTRY_TOPOLOGY_H
#define STRATA_ENTRY_TOPOLOGY_H

#include "cons_tres/eval/eval.h"

#if PLUGIN_KIND == 1
#define PLUGIN_TYPE "topology/tree"
#define PLUGIN_ID TOPOLOGY_PLUGIN_TREE
#elif PLUGIN_KIND == 2
#define PLUGIN_TYPE "topology/block"
#define PLUGIN_ID TOPOLOGY_PLUGIN_BLOCK
#else
#define PLUGIN_TYPE COMPAT_FLAT_PLUGIN
#define PLUGIN_ID COMPAT_FLAT_ID
#endif

_Static_assert(TOPOLOGY_TREE == 1 && TOPOLOGY_BLOCK == 2 && TOPOLOGY_FLAT == 0,
	       "the build sets PLUGIN_KIND by these values");

const char plugin_name[] = "Strata topology plugin";
const char plugin_type[] = PLUGIN_TYPE;
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

#if SLURM_SINCE(25, 5)
/* Hooks get their topology's record, or in a client NULL. */
#define AND_CONTEXT , void *context __attribute__((unused))
#define NAME_IN(context)                                                       \
	((context) ? ((const topology_ctx_t *) (context))->name : NULL)
const uint32_t plugin_id = PLUGIN_ID;
#else
#define AND_CONTEXT
#define NAME_IN(context) NULL
/* Slurm reads this after init(), so topology.yaml can overrule slurm.conf. */
uint32_t plugin_id = PLUGIN_ID;
#endif

#if SLURM_SINCE(25, 11)
#define TOPOINFO(name) topology_p_topoinfo_##name
#else
#define TOPOINFO(name) topology_p_topology_##name
#endif

static topology_kind_t kind = PLUGIN_KIND;

compat_fini_t fini(void)
{
	return COMPAT_FINI_RESULT;
}

int topology_p_eval_nodes(topology_eval_t *eval)
{
	return strata_topology_choose(NAME_IN(eval->tctx), eval);
}

int topology_p_whole_topo(bitstr_t *nodes AND_CONTEXT)
{
	strata_topology_widen(NAME_IN(context), nodes);
	return SLURM_SUCCESS;
}

bitstr_t *topology_p_get_bitmap(char *name AND_CONTEXT)
{
	return strata_topology_bitmap(NAME_IN(context), name);
}

int topology_p_get_node_addr(char *node, char **address,
			     char **pattern AND_CONTEXT)
{
	return strata_topology_address(NAME_IN(context), node, address,
				       pattern);
}

int topology_p_split_hostlist(hostlist_t *hosts, hostlist_t ***parts,
			      int *count, uint16_t width AND_CONTEXT)
{
	return strata_topology_split(hosts, parts, count, width);
}

int topology_p_get(topology_data_t type, void *data AND_CONTEXT)
{
	if (type != TOPO_DATA_EXCLUSIVE_TOPO)
		return strata_topology_get(NAME_IN(context), type, plugin_id,
					   data);
	*(int *) data = kind == TOPOLOGY_BLOCK;
	return SLURM_SUCCESS;
}

uint32_t topology_p_get_fragmentation(bitstr_t *available AND_CONTEXT)
{
	return strata_topology_fragmentation(NAME_IN(context), available);
}

int TOPOINFO(free)(void *rows)
{
	strata_topoinfo_free(rows);
	return SLURM_SUCCESS;
}

int TOPOINFO(pack)(void *rows, buf_t *buffer, uint16_t protocol)
{
	strata_topoinfo_pack(kind, rows, buffer, protocol);
	return SLURM_SUCCESS;
}

int TOPOINFO(unpack)(void **rows, buf_t *buffer, uint16_t protocol)
{
	return strata_topoinfo_unpack(kind, (topoinfo_t **) rows, buffer,
				      protocol);
}

#endif
