/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The Standard Workload Format. Private to history/. */
#ifndef STRATA_HISTORY_SWF_H
#define STRATA_HISTORY_SWF_H
#include "history/lines.h"

/* Adds the jobs to the history; stops at the first error. */
void swf_read(lines_t *lines);

#endif
