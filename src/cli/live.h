/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Fills a view by the queries of squeue and scontrol, with a user's rights. */
#ifndef STRATA_CLI_LIVE_H
#define STRATA_CLI_LIVE_H

#include "cli/view.h"

/* Asks the controller, through libslurm, which must have been started. Returns
 * false after saying why. */
bool live_read(view_t *view, node_sight_t sight);

/* What the layer's row says now, or NONE. */
int64_t live_capacity(const model_t *model, int layer);

#endif
