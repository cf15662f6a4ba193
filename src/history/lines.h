/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A history's text, line by line. Private to history/. */
#ifndef STRATA_HISTORY_LINES_H
#define STRATA_HISTORY_LINES_H
#include "history/history.h"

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

/* Cuts off the blanks at both ends, in place. */
static inline char *trimmed(char *text)
{
	char *end = text + strlen(text);

	while (end > text && strchr(BLANKS, end[-1]))
		*--end = '\0';
	return text + strspn(text, BLANKS);
}

/* The next line that has content; NULL at the end, or after an error. */
static inline char *lines_next(lines_t *lines)
{
	char *line;

	while (!lines->diags->errors && (line = strsep(&lines->rest, "\n"))) {
		lines->where.line++;
		if (line[strspn(line, BLANKS "|")])
			return trimmed(line);
	}
	return NULL;
}

#endif
