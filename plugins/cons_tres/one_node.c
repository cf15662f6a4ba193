/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Slurm 26.05's test of a single node, for jobs that Strata has no part in. */
#include "topology/topology.h"

#if SLURM_SINCE(26, 5)
#include "src/plugins/topology/common/common_topo.h"

int strata_topology_test_node(topology_eval_t *eval, int index)
{
	return common_test_node(eval, index);
}
#endif
