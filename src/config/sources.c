/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "config/config.h"

sources_t *sources_create(arena_t *arena)
{
	sources_t *sources = ARENA_NEW(arena, sources_t, 1);

	sources->paths.arena = arena;
	return sources;
}

/* Any user may ask for these texts, and a comment is nobody's business. */
static char *without_comments(arena_t *arena, const char *text)
{
	char *copy = arena_alloc(arena, strlen(text) + 1), *end = copy;
	char quote = 0, last = '\n';

	for (; *text; last = *text++) {
		if (*text == '#' && !quote && isspace((unsigned char) last)) {
			while (end > copy && isblank((unsigned char) end[-1]))
				end--;
			text += strcspn(text, "\n") - 1;
			continue;
		}
		if (quote == '"' && *text == '\\' && text[1])
			*end++ = *text++;
		else if (*text == quote)
			quote = 0;
		else if (!quote && strchr("\"'", *text) &&
			 (last == *text || strchr(" \t\n[{,:=", last)))
			quote = *text;
		*end++ = *text;
	}
	*end = '\0';
	return copy;
}

void sources_add(sources_t *sources, const char *path, const char *text)
{
	arena_t *arena = sources->paths.arena;
	int count = sources->paths.count;

	if (names_add(&sources->paths, path) == count)
		*ARENA_PUSH(arena, sources->texts, count) =
			without_comments(arena, text);
}

const char *sources_find(const sources_t *sources, const char *path)
{
	int id = names_find(&sources->paths, path);

	return id == NONE ? NULL : sources->texts[id];
}

bool sources_have_text(const sources_t *sources, const char *text)
{
	for (int i = 0; i < sources->paths.count; i++) {
		if (!strcmp(sources->texts[i], text))
			return true;
	}
	return false;
}
