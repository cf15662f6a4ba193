/* SPDX-License-Identifier: GPL-2.0-or-later */
/* strata show --jobs: the running jobs, by what they draw over what they are
 * charged. */
#ifndef STRATA_CLI_DRAWS_H
#define STRATA_CLI_DRAWS_H

#include "cli/view.h"

/* Returns a status, after saying what is wrong. */
int draws_print(const command_t *command, const view_t *view);

/* Names the jobs that draw more than they are charged. There must be a meter.
 */
void draws_print_overdrafts(const view_t *view);

/* How many jobs draw more than their charges. The model has a meter. */
int draws_count_overdrafts(const view_t *view);

#endif
