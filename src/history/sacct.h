/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The output of sacct --parsable2, with its header. Private to history/. */
#ifndef STRATA_HISTORY_SACCT_H
#define STRATA_HISTORY_SACCT_H
#include "history/lines.h"

/* Adds the jobs to the history; stops at the first error. */
void sacct_read(lines_t *lines);

#endif
