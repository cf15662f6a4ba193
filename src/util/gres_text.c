/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/util.h"

#define SUFFIXES "KMGTP"

/* A type may start with a digit, as 1g.10gb does. */
static bool read_count(const char *word, int64_t *count)
{
	const char *rest = word + strspn(word, "0123456789");
	const char *suffix = *rest ? strchr(SUFFIXES, *rest & ~0x20) : NULL;
	int shift = suffix ? 10 * (int) (suffix - SUFFIXES + 1) : 0;

	if (rest == word || (*rest && (!suffix || rest[1])))
		return false;
	*count = MIN(strtoll(word, NULL, 10), INT64_MAX >> shift) << shift;
	return true;
}

/* Drops what is in parentheses, which may hold commas and colons. */
static char *cut_item(char **text)
{
	char *item = *text, *from = item, *to = item;

	for (int depth = 0; *from && (depth || *from != ','); from++) {
		depth += *from == '(';
		if (!depth)
			*to++ = *from;
		depth -= depth && *from == ')';
	}
	*text = *from ? from + 1 : from;
	*to = '\0';
	return item;
}

bool gres_text_next(char **text, gres_item_t *item)
{
	char *words;

	if (!*text || !**text)
		return false;
	words = cut_item(text);
	*item = (gres_item_t) { strsep(&words, ":"), .count = 1 };
	for (char *word; (word = strsep(&words, ":"));) {
		if (!strcmp(word, "no_consume"))
			item->no_consume = true;
		else if (*word && (words || !read_count(word, &item->count)))
			item->type = word;
	}
	return true;
}
