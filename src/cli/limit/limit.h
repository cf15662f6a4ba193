/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CLI_LIMIT_LIMIT_H
#define STRATA_CLI_LIMIT_LIMIT_H

#include "cli/view/view.h"

/* options.c: A limit as given. These say what is wrong, and return a status. */

/* Sets the limit's name and layer. */
int limit_read_layer(const model_t *model, const char *name, limit_t *limit);

/* Sets its count, from an amount or a percentage. It has its layer. */
int limit_read_count(const model_t *model, const char *amount, limit_t *limit);

/*
 * Sets whether it sheds. A rehearsal may, even where a resource is only
 * observed.
 */
int limit_read_shed(const model_t *model, bool shed, bool is_rehearsal,
		    limit_t *limit);

/* Sets the seconds of --for, or 0 if the text is NULL. */
int limit_read_duration(const char *text, time_t *seconds);

/*
 * Makes it repeat, if the terms say so. It has its first start; a length of 0
 * is none.
 */
int limit_read_repeat(const limit_terms_t *terms, time_t length, time_t now,
		      limit_t *limit);

/*
 * Whether the text, which may be NULL, names a time and no day, as 16:00 does.
 */
bool limit_is_time_of_day(const char *text);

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

/*
 * For one window, which the view has. In its arena. It leaves the view counting
 * jobs at their minimum.
 */
limit_outlook_t limit_outlook(view_t *view, const limit_t *limit, time_t now);

/* report.c: What strata limit prints, as text or JSON. */

/* The view's stored limits: all there are, or under --clear those that go. */
void limit_report_list(const command_t *command, const view_t *view,
		       int staying);

/*
 * A new limit, and the jobs that it would slow or shed as things stood in the
 * view.
 */
void limit_report_new(const command_t *command, view_t *view,
		      const limit_t *limit, time_t now);

/* preemptable.c: Which running jobs the site's rules let others preempt. */

/* By the view's jobs, in its arena. If any may be, it asks the controller. */
const bool *preemptable_find(view_t *view);

#endif
