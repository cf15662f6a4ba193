/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A limit as a command gives it. Both return a status, after saying what is
 * wrong. */
#ifndef STRATA_CLI_LIMIT_OPTIONS_H
#define STRATA_CLI_LIMIT_OPTIONS_H

#include "cli/command.h"
#include "ledger/limit.h"

/* Sets the limit's name and layer. */
int limit_read_layer(const model_t *model, const char *name, limit_t *limit);

/* Sets its count, and whether it sheds. It has its layer. */
int limit_read_count(const model_t *model, const char *amount, bool shed,
		     limit_t *limit);

#endif
