/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the strata command must know of Slurm's versions. */
#ifndef STRATA_COMPAT_CLIENT_H
#define STRATA_COMPAT_CLIENT_H

#include "util/base.h"

#include "slurm/slurm.h"

#include "compat/version.h"

/* Whether Slurm parses the YAML files itself, before any plugin can. */
#define COMPAT_SLURM_READS_YAML SLURM_SINCE(25, 5)

/* Whether that parser knows MODE_3. */
#define COMPAT_SLURM_READS_MODE_3 SLURM_SINCE(25, 11)

/* The same two, as config/config.h wants them. */
#define COMPAT_STOCK_PARSER                                                    \
	(COMPAT_SLURM_READS_MODE_3 ? STOCK_PARSER_ALL_MODES                    \
	 : COMPAT_SLURM_READS_YAML ? STOCK_PARSER_TWO_MODES                    \
				   : STOCK_PARSER_NONE)

/* Whether it has plugins for rings and tori. */
#define COMPAT_HAS_RINGS SLURM_SINCE(26, 5)

/* Whether --resources comes from Strata's SPANK plugin. */
#define COMPAT_NEEDS_SPANK (!SLURM_SINCE(25, 11))

#if SLURM_SINCE(25, 5)
#define COMPAT_NODE_TOPOLOGY(node) ((node)->topology_str)
#define COMPAT_PARTITION_TOPOLOGY(partition) ((partition)->topology_name)
#define COMPAT_LOAD_TOPO(reply) slurm_load_topo(reply, NULL)
#else
#define COMPAT_NODE_TOPOLOGY(node) NULL
#define COMPAT_PARTITION_TOPOLOGY(partition) NULL
#define COMPAT_LOAD_TOPO(reply) slurm_load_topo(reply)
#endif

#if SLURM_SINCE(25, 11)
#define COMPAT_JOB_ID(job) ((job)->step_id.job_id)
#define COMPAT_TOPOINFO_UNPACK topology_g_topoinfo_unpack
#define COMPAT_SELECT(flag) SELECT_##flag
#else
#define COMPAT_JOB_ID(job) ((job)->job_id)
#define COMPAT_TOPOINFO_UNPACK topology_g_topology_unpack
#define COMPAT_SELECT(flag) CR_##flag
#endif

/* A job, as an argument of libslurm's calls; and how two of their results are
 * freed. */
#if SLURM_SINCE(26, 5)
#define COMPAT_JOB(id)                                                         \
	((slurm_step_id_t) {                                                   \
		.job_id = (id), .step_id = NO_VAL, .step_het_comp = NO_VAL })
#define COMPAT_FREE_CONF slurm_free_conf
#define COMPAT_FREE_RESV_NAME(name) xfree(name)
#else
#define COMPAT_JOB(id) (id)
#define COMPAT_FREE_CONF slurm_free_ctl_conf
#define COMPAT_FREE_RESV_NAME(name) free(name)
#endif

static inline int compat_cpus_used(const node_info_t *node)
{
#if SLURM_SINCE(25, 5)
	return node->alloc_cpus;
#else
	uint16_t cpus = 0;

	slurm_get_select_nodeinfo(node->select_nodeinfo, SELECT_NODEDATA_SUBCNT,
				  NODE_STATE_ALLOCATED, &cpus);
	return cpus;
#endif
}

#endif
