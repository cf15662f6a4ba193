/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/util.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

void text_normalise(char *text)
{
	const char *from = text;

	if (!strncmp(from, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		from += strlen(BYTE_ORDER_MARK);
	while (*from) {
		if (*from == '\r') {
			from += from[1] == '\n' ? 2 : 1;
			*text++ = '\n';
		} else if (from[0] == NO_BREAK_SPACE[0] &&
			   from[1] == NO_BREAK_SPACE[1]) {
			from += 2;
			*text++ = ' ';
		} else {
			*text++ = *from++;
		}
	}
	*text = '\0';
}

bool text_lists(const char *list, const char *item)
{
	size_t length = strlen(item);

	for (const char *at = list; at && *item && (at = strstr(at, item));
	     at++) {
		if ((at == list || strchr(", ", at[-1])) &&
		    strchr(", ", at[length]))
			return true;
	}
	return false;
}

char *text_printable(char *text)
{
	for (char *c = text; c && *c; c++) {
		if (*c < ' ' || *c > '~')
			*c = '?';
	}
	return text;
}

int text_among(const char *word, const char *const *words, int count)
{
	while (count-- && xstrcasecmp(word, words[count]))
		continue;
	return count;
}

char *text_trim(char *text)
{
	size_t length;

	text += strspn(text, " \t");
	length = strlen(text);
	while (length && isblank((unsigned char) text[length - 1]))
		text[--length] = '\0';
	return text;
}
