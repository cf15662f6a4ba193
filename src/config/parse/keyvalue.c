/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "config/parse/parse.h"

#define BLANKS " \t\f\v"
#define DEEPEST_INCLUDE 8
#define MOST_FILES 10000

typedef struct {
	reader_t *reader;
	statement_fn each;
	void *context;
	int depth;
	int files;
	const char *cluster; /* ClusterName, once it has been read */
} lexer_t;

static bool read_file(lexer_t *lexer, const char *path, where_t asked);

static char *skip_blanks(const char *text)
{
	return (char *) text + strspn(text, BLANKS);
}

static bool starts_pair(const char *text)
{
	const char *end = text;

	while (isalnum((unsigned char) *end) || *end == '_')
		end++;
	return end > text && *skip_blanks(end) == '=';
}

/* A blank ends a value, except inside brackets or beside a comma. */
static const char *end_of_bare_value(const char *text)
{
	bool inside = false;

	for (; *text; text++) {
		if (*text == '[' || *text == ']') {
			inside = *text == '[';
		} else if (strchr(BLANKS, *text)) {
			const char *next = skip_blanks(text);

			if (!*next || starts_pair(next) ||
			    !(inside || text[-1] == ',' || *next == ','))
				break;
			text = next - 1;
		}
	}
	return text;
}

/* Returns the text after the value, or NULL if a quote is left open. */
static const char *read_value(arena_t *arena, const char *text, pair_t *pair)
{
	const char *start = skip_blanks(text), *end;

	if (*start == '"' || *start == '\'') {
		end = strchr(start + 1, *start);
		if (!end)
			return NULL;
		pair->value = arena_strndup(arena, start + 1, end - start - 1);
		return end + 1;
	}
	end = start > text && starts_pair(start) ? start
						 : end_of_bare_value(start);
	pair->value = arena_strndup(arena, start, end - start);
	return end;
}

static void read_statement(lexer_t *lexer, const char *text, where_t where)
{
	arena_t *arena = lexer->reader->scratch;
	statement_t statement = { .where = where };

	while (*(text = skip_blanks(text))) {
		size_t length = strcspn(text, "=" BLANKS);
		pair_t *pair =
			ARENA_PUSH(arena, statement.pairs, statement.count);

		pair->key = arena_strndup(arena, text, length);
		text = skip_blanks(text + length);
		if (*text == '=' &&
		    !(text = read_value(arena, text + 1, pair))) {
			diag_error(
				lexer->reader->diags, where,
				"a quote after %.40s= is not closed; close it",
				pair->key);
			return;
		}
		if (!strcasecmp(pair->key, "ClusterName"))
			lexer->cluster = pair->value;
	}
	if (statement.count)
		lexer->each(lexer->context, &statement);
}

static const char *include_path(arena_t *arena, const char *name,
				const char *includer)
{
	const char *slash = strrchr(includer, '/');
	int folder = slash && *name != '/' ? (int) (slash - includer) + 1 : 0;
	int length = (int) strlen(name);

	if (length > 1 && *name == '"' && name[length - 1] == '"') {
		name++;
		length -= 2;
		folder = *name == '/' ? 0 : folder;
	}
	return arena_printf(arena, "%.*s%.*s", folder, includer, length, name);
}

/* Slurm puts the cluster's name, in lower case, for %c. */
static const char *with_cluster(const lexer_t *lexer, const char *name)
{
	const char *mark = lexer->cluster ? strstr(name, "%c") : NULL;
	char *result;

	if (!mark)
		return name;
	result = arena_printf(lexer->reader->scratch, "%.*s%s%s",
			      (int) (mark - name), name, lexer->cluster,
			      mark + 2);
	for (size_t i = 0; i < strlen(lexer->cluster); i++)
		result[mark - name + i] =
			(char) tolower((unsigned char) lexer->cluster[i]);
	return result;
}

static void include(lexer_t *lexer, const char *name, where_t where)
{
	arena_t *arena = lexer->reader->model->arena;
	const char *path =
		include_path(arena, with_cluster(lexer, name), where.file);
	const char **found = NULL;
	int count;

	if (lexer->depth == DEEPEST_INCLUDE || lexer->files > MOST_FILES) {
		diag_error(
			lexer->reader->diags, where,
			"Include goes beyond %d levels or %d files; make sure that no file includes itself",
			DEEPEST_INCLUDE, MOST_FILES);
		lexer->files = MOST_FILES + 1;
		return;
	}
	lexer->depth++;
	count = strchr(name, '*') ? reader_glob(lexer->reader, path, &found)
				  : 0;
	for (int i = 0; i < count; i++)
		read_file(lexer, found[i], where);
	if (!count)
		read_file(lexer, path, where);
	lexer->depth--;
}

/* Cuts one logical line from *text, in place, and counts its physical lines. */
static char *next_line(char **text, int *line)
{
	char *start = *text, *end = start;
	bool continued = true;

	while (continued && **text) {
		size_t length = strcspn(*text, "\n");
		size_t kept = strcspn(*text, "#\n");
		char *from = *text;

		*text += length + (from[length] == '\n');
		while (kept && strchr(BLANKS, from[kept - 1]))
			kept--;
		continued = kept && from[kept - 1] == '\\';
		kept -= continued;
		memmove(end, from, kept);
		end += kept;
		++*line;
	}
	*end = '\0';
	return skip_blanks(start);
}

static bool read_file(lexer_t *lexer, const char *path, where_t asked)
{
	size_t word = strlen("include");
	char *text = reader_text(lexer->reader, path, asked);
	int lines = 0;

	lexer->files++;
	if (!text)
		return false;
	while (*text) {
		where_t where = { path, lines + 1 };
		const char *line = next_line(&text, &lines);

		if (!strncasecmp(line, "include", word) &&
		    isblank((unsigned char) line[word]))
			include(lexer, skip_blanks(line + word), where);
		else
			read_statement(lexer, line, where);
	}
	return true;
}

bool keyvalue_read(reader_t *reader, const char *path, statement_fn each,
		   void *context)
{
	lexer_t lexer = { .reader = reader, .each = each, .context = context };

	path = arena_strdup(reader->model->arena, path);
	return read_file(&lexer, path, (where_t) { path, 0 });
}

void keyvalue_skim(const char *path, statement_fn each, void *context)
{
	reader_t reader = reader_open(diags_create());

	keyvalue_read(&reader, path, each, context);
	diags_destroy(reader.diags);
	reader_close(&reader);
}
