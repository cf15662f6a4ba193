/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the entry points of the three topology plugins share, in any version. */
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

compat_fini_t fini(void)
{
	return COMPAT_FINI_RESULT;
}

#endif
