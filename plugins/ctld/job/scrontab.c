/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/job/job.h"

#define DIRECTIVE "#SCRON"

/* Cuts out the next word, in place and without its quotes. NULL at the end. */
static char *next_word(char **line)
{
	char *word = *line + strspn(*line, " \t\r"), *from = word, *to = word;
	char quote = 0;

	for (; *from && (quote || !strchr(" \t\r", *from)); from++) {
		if (*from == '\\' && from[1])
			*to++ = *++from;
		else if (quote ? *from == quote : *from == '"' || *from == '\'')
			quote = quote ? 0 : *from;
		else
			*to++ = *from;
	}
	*line = *from ? from + 1 : from;
	if (from == word)
		return NULL;
	*to = '\0';
	return word;
}

static const char *read_line(char *line, const char *option,
			     const char *shortest, const char *found)
{
	for (char *word; (word = next_word(&line));) {
		size_t length = strcspn(word, "=");

		if (length >= strlen(shortest) &&
		    !strncmp(word, option, length))
			found = word[length] ? word + length + 1
					     : next_word(&line);
	}
	return found;
}

char *scrontab_option(const char *script, const char *option,
		      const char *shortest)
{
	char *copy = xstrdup(script), *rest = copy, *value;
	const char *found = NULL;

	for (char *line; (line = strsep(&rest, "\n"));) {
		line += strspn(line, " \t");
		if (!strncmp(line, DIRECTIVE, strlen(DIRECTIVE)))
			found = read_line(line + strlen(DIRECTIVE), option,
					  shortest, found);
	}
	value = xstrdup(found);
	xfree(copy);
	return value;
}
