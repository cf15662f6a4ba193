/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The configuration that the controller has loaded, whatever the files say. */
#ifndef STRATA_CLI_IN_FORCE_H
#define STRATA_CLI_IN_FORCE_H

#include "cli/view.h"

/*
 * Starts libslurm, and makes a live view that has only the model. Says which
 * files differ. Returns NULL after saying why.
 */
view_t *in_force_open(arena_t *arena);

#endif
