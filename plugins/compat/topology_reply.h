/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The reply to scontrol show topology as bytes, for the strata command. */
#ifndef STRATA_COMPAT_TOPOLOGY_REPLY_H
#define STRATA_COMPAT_TOPOLOGY_REPLY_H

#include "config/snapshot.h"

/*
 * Asks slurmctld, through libslurm, which must have been started. Returns
 * false, with errno, if it does not answer. The bytes are the arena's, and may
 * be none.
 */
bool compat_load_topology_reply(arena_t *arena, snapshot_t *reply);

#endif
