/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_WORKLOAD_INTERNAL_H
#define STRATA_WORKLOAD_INTERNAL_H

#include "workload/workload.h"

/* A history's text, line by line. */

/* Bounds that keep sums of times and sizes far from overflow. */
#define MOST_SECONDS ((int64_t) 1 << 33)
#define MOST_RUN ((time_t) 365 * 24 * 3600)
#define MOST_UNITS_A_JOB 100000000

#define BLANKS " \t"

typedef struct {
	char *rest;
	where_t where; /* of the last line */
	history_t *history;
	diags_t *diags;
} lines_t;

/* The next line that has content; NULL at the end, or after an error. */
static inline char *lines_next(lines_t *lines)
{
	char *line;

	while (!lines->diags->errors && (line = strsep(&lines->rest, "\n"))) {
		lines->where.line++;
		if (line[strspn(line, BLANKS "|")])
			return text_trim(line);
	}
	return NULL;
}

/* sacct.c: The output of sacct --parsable2, with its header. */

/* Adds the jobs to the history; stops at the first error. */
void sacct_read(lines_t *lines);

/* swf.c: The Standard Workload Format. */

/* Adds the jobs to the history; stops at the first error. */
void swf_read(lines_t *lines);

#endif
