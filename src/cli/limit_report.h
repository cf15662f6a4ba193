/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What strata limit prints, as text or JSON. */
#ifndef STRATA_CLI_LIMIT_REPORT_H
#define STRATA_CLI_LIMIT_REPORT_H

#include "cli/view.h"

/* The view's limits: all there are, or under --clear those that go. */
void limit_report_list(const command_t *command, const view_t *view);

/* A new limit, and the jobs that it would shed as things stood in the view. */
void limit_report_new(const command_t *command, view_t *view,
		      const limit_t *limit, time_t now);

#endif
