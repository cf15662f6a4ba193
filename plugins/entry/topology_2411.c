/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The topology entry points of Slurm 24.11, which has one topology. */
#include "entry/topology.h"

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

bool topology_p_generate_node_ranking(void)
{
	/* Stock keeps slurm.conf's order for blocks: it ranks no node. */
	return strata_topology_rank_nodes(NULL, TOPOLOGY_TREE) ||
	       kind == TOPOLOGY_BLOCK;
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
