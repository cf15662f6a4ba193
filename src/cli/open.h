/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes the view that a command works on. */
#ifndef STRATA_CLI_OPEN_H
#define STRATA_CLI_OPEN_H

#include "cli/view.h"

/*
 * Live, unless the command has --config. Returns NULL after saying why;
 * otherwise the caller closes the view.
 */
view_t *view_open(const command_t *command, node_sight_t sight);

#endif
