/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the strata command must know of Slurm's versions. */
#ifndef STRATA_COMPAT_CLIENT_H
#define STRATA_COMPAT_CLIENT_H

#include "util/base.h"

#include "slurm/slurm.h"

#define CLIENT_SINCE_2511 (SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(25, 11, 0))

/* Whether Slurm parses the YAML files itself, before any plugin can. */
#define COMPAT_SLURM_READS_YAML CLIENT_SINCE_2511

/* Whether --resources comes from Strata's SPANK plugin. */
#define COMPAT_NEEDS_SPANK (!CLIENT_SINCE_2511)

#if CLIENT_SINCE_2511
#define COMPAT_JOB_ID(job) ((job)->step_id.job_id)
#define COMPAT_NODE_TOPOLOGY(node) ((node)->topology_str)
#else
#define COMPAT_JOB_ID(job) ((job)->job_id)
#define COMPAT_NODE_TOPOLOGY(node) NULL
#endif

#endif
