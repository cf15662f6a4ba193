/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "config/config.h"

#define MOST_KEPT 1000
#define LONGEST_TEXT 700
#define LONGEST_HOSTS 120
#define MOST_LISTED 12

diags_t *diags_create(void)
{
	arena_t *arena = arena_create();
	diags_t *diags = ARENA_NEW(arena, diags_t, 1);

	diags->arena = arena;
	return diags;
}

void diags_destroy(diags_t *diags)
{
	if (diags)
		arena_destroy(diags->arena);
}

void diag_add(diags_t *diags, severity_t severity, where_t where,
	      const char *format, ...)
{
	int *counts[] = { &diags->notes, &diags->warnings, &diags->errors };
	char text[LONGEST_TEXT];
	va_list args;

	if (++*counts[severity] > MOST_KEPT + 1)
		return;
	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	if (*counts[severity] > MOST_KEPT)
		snprintf(text, sizeof(text), "more follow; mend these %d first",
			 MOST_KEPT);

	/* Messages quote the file, and go to logs and terminals. */
	where.file = text_printable(arena_strdup(diags->arena, where.file));
	*ARENA_PUSH(diags->arena, diags->at, diags->count) =
		(diag_t) { severity == DIAG_ERROR, where,
			   text_printable(arena_strdup(diags->arena, text)),
			   severity == DIAG_NOTE };
}

static int by_place(const void *left, const void *right)
{
	const diag_t *a = left, *b = right;
	int order = strcmp(a->where.file, b->where.file);

	if (!order)
		order = ORDER(a->where.line, b->where.line);
	return order ? order : strcmp(a->text, b->text);
}

void diags_sort(diags_t *diags)
{
	if (diags->count)
		qsort(diags->at, diags->count, sizeof(diag_t), by_place);
}

const char *diag_format(diags_t *diags, const diag_t *diag)
{
	return arena_printf(diags->arena, "%s:%d: %s: %s", diag->where.file,
			    MAX(diag->where.line, 1),
			    diag->is_error  ? "error"
			    : diag->is_note ? "note"
					    : "warning",
			    diag->text);
}

const char *diag_suggest(diags_t *diags, const char *word,
			 const char *const *known, int count)
{
	const char *nearest, *list;

	if (!count)
		return "define it or remove this use";
	if (diags->errors > MOST_KEPT)
		return "";
	nearest = name_nearest(word, known, count);
	if (nearest)
		return arena_printf(diags->arena, "did you mean %s?", nearest);
	if (count > MOST_LISTED)
		return "check the spelling";
	list = known[0];
	for (int i = 1; i < count; i++)
		list = arena_printf(diags->arena, "%s%s%s", list,
				    i + 1 < count ? ", " : " or ", known[i]);
	return arena_printf(diags->arena, "use %s", list);
}

const char *diag_hosts(diags_t *diags, const names_t *names, const ints_t *ids)
{
	const char *text = arena_adopt(diags->arena, hosts_format(names, ids));

	return strlen(text) <= LONGEST_HOSTS
		       ? text
		       : arena_printf(diags->arena, "%.*s... (%d in all)",
				      LONGEST_HOSTS, text, ids->count);
}
