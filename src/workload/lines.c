/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "workload/internal.h"

/* What a spreadsheet leaves of an empty row. */
#define FILLERS BLANKS "|,;\""

static bool refill(lines_t *lines)
{
	where_t where = { lines->where.file, 0 };
	ssize_t length;

	errno = 0;
	length = getline(&lines->buffer, &lines->size, lines->file);
	if (length < 0 && errno)
		diag_error(lines->diags, where, "cannot read it: %s",
			   strerror(errno));
	else if (length > 0 && memchr(lines->buffer, '\0', length))
		diag_error(
			lines->diags, where,
			"the file holds NUL bytes, as compressed data and UTF-16 do; unpack it, or save it as UTF-8");
	if (length <= 0 || lines->diags->errors)
		return false;
	text_normalise(lines->buffer);
	lines->rest = lines->buffer;
	return true;
}

char *lines_next(lines_t *lines)
{
	while (!lines->diags->errors &&
	       ((lines->rest && *lines->rest) || refill(lines))) {
		char *line = strsep(&lines->rest, "\n");

		lines->where.line++;
		if (line[strspn(line, FILLERS)])
			return line;
	}
	return NULL;
}
