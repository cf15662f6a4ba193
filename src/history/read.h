/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads the output of sacct, or the Standard Workload Format. */
#ifndef STRATA_HISTORY_READ_H
#define STRATA_HISTORY_READ_H
#include "history/history.h"

/*
 * The name is for messages. Returns a history of at least one job, in the
 * arena, or NULL after adding an error to diags, which must have none yet.
 */
history_t *history_read(arena_t *arena, FILE *file, const char *name,
			diags_t *diags);

#endif
