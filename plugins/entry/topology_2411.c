/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The topology entry points of Slurm 24.11, which has one topology. */
#include "entry/topology.h"

/* Slurm reads this after init(), so topology.yaml can overrule slurm.conf. */
uint32_t plugin_id = PLUGIN_ID;

static topology_kind_t kind = PLUGIN_KIND;

int init(void)
{
	static const uint32_t ids[] = {
		[TOPOLOGY_FLAT] = COMPAT_FLAT_ID,
		[TOPOLOGY_TREE] = TOPOLOGY_PLUGIN_TREE,
		[TOPOLOGY_BLOCK] = TOPOLOGY_PLUGIN_BLOCK,
	};

	strata_topology_loaded(PLUGIN_KIND);
	kind = strata_topology_default_kind(PLUGIN_KIND);
	if (kind != PLUGIN_KIND) {
		strata_topology_loaded(kind);
		plugin_id = ids[kind];
	}
	return SLURM_SUCCESS;
}

int topology_p_build_config(void)
{
	strata_topology_build();
	return SLURM_SUCCESS;
}

int topology_p_eval_nodes(topology_eval_t *eval)
{
	return strata_topology_choose(NULL, eval);
}

int topology_p_whole_topo(bitstr_t *nodes)
{
	strata_topology_widen(NULL, nodes);
	return SLURM_SUCCESS;
}

bitstr_t *topology_p_get_bitmap(char *name)
{
	return strata_topology_bitmap(NULL, name);
}

bool topology_p_generate_node_ranking(void)
{
	/* Stock keeps slurm.conf's order for blocks: it ranks no node. */
	return strata_topology_rank_nodes(NULL, TOPOLOGY_TREE) ||
	       kind == TOPOLOGY_BLOCK;
}

int topology_p_get_node_addr(char *node, char **address, char **pattern)
{
	return strata_topology_address(NULL, node, address, pattern);
}

int topology_p_split_hostlist(hostlist_t *hosts, hostlist_t ***parts,
			      int *count, uint16_t width)
{
	return strata_topology_split(hosts, parts, count, width);
}

int topology_p_get(topology_data_t type, void *data)
{
	if (type != TOPO_DATA_EXCLUSIVE_TOPO)
		return strata_topology_get(NULL, type, plugin_id, data);
	*(int *) data = kind == TOPOLOGY_BLOCK;
	return SLURM_SUCCESS;
}

int topology_p_topology_free(void *rows)
{
	strata_topoinfo_free(rows);
	return SLURM_SUCCESS;
}

int topology_p_topology_pack(void *rows, buf_t *buffer, uint16_t protocol)
{
	strata_topoinfo_pack(kind, rows, buffer, protocol);
	return SLURM_SUCCESS;
}

int topology_p_topology_unpack(void **rows, buf_t *buffer, uint16_t protocol)
{
	return strata_topoinfo_unpack(kind, (topoinfo_t **) rows, buffer,
				      protocol);
}

/* The one argument is a switch or block if there is such, and else nodes. */
int topology_p_topology_print(void *rows, char *wanted, char **out)
{
	bool is_unit = strata_topoinfo_have(rows, wanted);

	*out = strata_topoinfo_print(kind, rows, is_unit ? NULL : wanted,
				     is_unit ? wanted : NULL);
	if (!*out && kind != TOPOLOGY_FLAT && wanted && *wanted)
		error("Topology information contains no %s or node named %s",
		      kind == TOPOLOGY_TREE ? "switch" : "block", wanted);
	else if (!*out && kind != TOPOLOGY_FLAT)
		error("No topology information available");
	return SLURM_SUCCESS;
}

uint32_t topology_p_get_fragmentation(bitstr_t *available)
{
	return strata_topology_fragmentation(NULL, available);
}
