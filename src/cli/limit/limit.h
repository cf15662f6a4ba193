/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CLI_LIMIT_LIMIT_H
#define STRATA_CLI_LIMIT_LIMIT_H

#include "cli/view/view.h"

/* options.c: A limit as given. Both say what is wrong, and return a status. */

/* Sets the limit's name and layer. */
int limit_read_layer(const model_t *model, const char *name, limit_t *limit);

/* Sets its count, and whether it sheds. It has its layer. */
int limit_read_count(const model_t *model, const char *amount, bool shed,
		     limit_t *limit);

/* outlook.c: What a new limit would do to the jobs that run now. */

typedef struct {
	const job_t *job;
	int share;
} slowed_job_t;

typedef struct {
	shed_victim_t *victims;
	int victim_count;
	slowed_job_t *slowed;
	int slowed_count;
} limit_outlook_t;

/* In the view's arena. It leaves the view counting jobs at their minimum. */
limit_outlook_t limit_outlook(view_t *view, const limit_t *limit, time_t now);

/* report.c: What strata limit prints, as text or JSON. */

/* The view's limits: all there are, or under --clear those that go. */
void limit_report_list(const command_t *command, const view_t *view);

/* A new limit, and the jobs that it would slow or shed as things stood in the
 * view. */
void limit_report_new(const command_t *command, view_t *view,
		      const limit_t *limit, time_t now);

/* preemptable.c: Which running jobs the site's rules let others preempt. */

/* By the view's jobs, in its arena. If any may be, it asks the controller. */
const bool *preemptable_find(view_t *view);

#endif
