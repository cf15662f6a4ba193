/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "workload/internal.h"

#define DELIMITERS "|\t;,"
#define MOST_COLUMNS 256
#define MOST_PIECES 1024 /* of a record, between delimiters */
#define MOST_LINES 2000 /* of a record */

/* Users write these, and Strata reads none. */
static const char *const text_columns[] = {
	"JobName", "Comment",	"AdminComment", "SystemComment",
	"WorkDir", "Extra",	"StdIn",	"StdOut",
	"StdErr",  "Container", "WCKey",	"Reason",
};

/* A line, cut at each delimiter that is not in quotes. */
typedef struct {
	char *text; /* xmalloced */
	char *at[MOST_PIECES];
	int count;
	bool is_open; /* it ends inside quotes */
} pieces_t;

struct table_reader {
	table_row_t row;
	char delimiter;
	bool has_quotes; /* otherwise it is as Slurm wrote it */
	char *header; /* the whole line */
	char *names[MOST_COLUMNS];
	field_kind_t kinds[MOST_COLUMNS];
	int fields[MOST_COLUMNS]; /* or NONE */
	int width;
	int padding; /* columns with no name, after the last */
	int first_text; /* column, or the width */
	pieces_t pieces;
};

/* The first piece of each column, and after them the count. */
typedef struct {
	int starts[MOST_COLUMNS + 1];
	bool is_greedy; /* the early columns take all that they can */
	bool *is_dead_end; /* by column and by the pieces that it is shifted */
} layout_t;

/* Copies one piece down to *to, without its quotes. Returns what follows it. */
static char *cut_piece(const table_reader_t *table, char *from, char **to,
		       bool *is_open)
{
	char *quote = from + strspn(from, " ");

	*is_open = table->has_quotes && *quote == '"';
	for (from = *is_open ? quote + 1 : from;
	     *from && (*is_open || *from != table->delimiter); from++) {
		if (*is_open && *from == '"' && from[1] != '"')
			*is_open = false;
		else
			*(*to)++ = *(from += *is_open && *from == '"');
	}
	return *from ? from + 1 : NULL;
}

static void cut(table_reader_t *table, const char *line)
{
	pieces_t *pieces = &table->pieces;
	char *rest, *to;

	xfree(pieces->text);
	rest = to = pieces->text = xstrdup(line);
	for (pieces->count = 0; rest && pieces->count < MOST_PIECES;
	     *to++ = '\0') {
		pieces->at[pieces->count++] = to;
		rest = cut_piece(table, rest, &to, &pieces->is_open);
	}
	for (int i = 0; i < table->padding && pieces->count > table->width &&
			!*text_trim(pieces->at[pieces->count - 1]);
	     i++)
		pieces->count--;
}

/* In any case, and with any spaces or underscores. */
static bool is_named(const char *text, const char *name)
{
	for (; *(text += strspn(text, BLANKS "_")); text++, name++) {
		if (tolower((unsigned char) *text) !=
		    tolower((unsigned char) *name))
			return false;
	}
	return !*name;
}

static int field_named(const field_t *fields, int count, const char *text)
{
	while (count-- && !is_named(text, fields[count].name))
		continue;
	return count;
}

static field_kind_t kind_of_other(const char *text)
{
	for (int i = 0; i < COUNT_OF(text_columns); i++) {
		if (is_named(text, text_columns[i]))
			return FIELD_TEXT;
	}
	return FIELD_WORD;
}

static bool is_header(table_reader_t *table, const char *line, int count)
{
	int known = 0;

	table->has_quotes = table->delimiter != '|' || strchr(line, '"');
	cut(table, line);
	for (int i = 0; i < table->pieces.count; i++)
		known += field_named(table->row.fields, count,
				     table->pieces.at[i]) != NONE;
	return known > 1 && table->pieces.count <= MOST_COLUMNS;
}

static void read_header(table_reader_t *table, arena_t *arena, int count)
{
	table->width = table->pieces.count;
	for (; !*text_trim(table->pieces.at[table->width - 1]); table->width--)
		table->padding++;
	table->first_text = table->width;
	for (int i = table->width - 1; i >= 0; i--) {
		char *name =
			arena_strdup(arena, text_trim(table->pieces.at[i]));
		int field = field_named(table->row.fields, count, name);

		table->names[i] = name;
		table->fields[i] = field;
		table->kinds[i] = field == NONE ? kind_of_other(name)
						: table->row.fields[field].kind;
		if (table->kinds[i] >= FIELD_EXPRESSION)
			table->first_text = i;
		if (field != NONE)
			table->row.cells[field] = "";
	}
}

table_reader_t *table_open(lines_t *lines, const char *line,
			   const field_t *fields, int count)
{
	arena_t *arena = lines->history->arena;
	table_reader_t *table = ARENA_NEW(arena, table_reader_t, 1);

	table->row = (table_row_t) { lines, lines->where.line, fields };
	for (const char *next = DELIMITERS; (table->delimiter = *next);
	     next++) {
		if (!is_header(table, line, count))
			continue;
		table->header = arena_strdup(arena, line);
		read_header(table, arena, count);
		return table;
	}
	table_close(table);
	return NULL;
}

void table_close(table_reader_t *table)
{
	xfree(table->pieces.text);
}

const table_row_t *table_row(const table_reader_t *table)
{
	return &table->row;
}

void table_list_others(const table_reader_t *table, names_t *names)
{
	for (int i = 0; i < table->width; i++) {
		if (table->fields[i] == NONE && *table->names[i])
			names_add(names, table->names[i]);
	}
}

static bool read_value(field_kind_t kind, const char *text, int64_t *value)
{
	static const char *const blanks[] = { "",     "NaN",  "NaT",
					      "<NA>", "NULL", "#N/A" };

	*value = 0;
	if (!isdigit((unsigned char) *text) &&
	    text_among(text, blanks, COUNT_OF(blanks)) != NONE)
		return true;
	if (kind == FIELD_TIME)
		return value_time(text, value);
	if (kind == FIELD_DURATION)
		return value_duration(text, value);
	if (kind == FIELD_COUNT)
		return value_count(text, 1024, value);
	return kind != FIELD_ID || isdigit((unsigned char) *text);
}

int64_t row_value(const table_row_t *row, int field)
{
	field_kind_t kind = row->fields[field].kind;
	const char *text = row_text(row, field);
	int64_t value;

	if (read_value(kind, text, &value))
		return value;
	if (!row->lines->diags->errors)
		diag_error(
			row->lines->diags,
			(where_t) { row->lines->where.file, row->line },
			"%s is \"%.40s\"; write it as Slurm does, such as %s",
			row->fields[field].name, text,
			kind == FIELD_TIME ? "2024-09-08T13:05:00 or 1725800700"
			: kind == FIELD_DURATION ? "1-12:00:00"
						 : "16 or 1800000");
	return 0;
}

/* A time limit may be a word. */
static bool may_be(field_kind_t kind, const char *piece)
{
	char text[64];
	int64_t value;

	snprintf(text, sizeof(text), "%s", piece);
	if (kind == FIELD_NAME)
		return !strchr(text_trim(text), ' ');
	return kind == FIELD_DURATION ||
	       read_value(kind, text_trim(text), &value) ||
	       (kind == FIELD_COUNT && (!strcasecmp(text, "UNLIMITED") ||
					!strcasecmp(text, "Partition_Limit")));
}

/* Whether a column can be so many pieces. A command's first word has no bar. */
static bool may_span(field_kind_t kind, char *const *pieces, int count)
{
	if (count == 1)
		return may_be(kind, *pieces);
	for (int i = 0; kind == FIELD_EXPRESSION && i < count; i++) {
		if (!*pieces[i] || strchr(pieces[i], ' '))
			return false;
	}
	return kind == FIELD_COMMAND ? !!strchr(*pieces, ' ')
				     : kind >= FIELD_EXPRESSION;
}

/* Depth first, from that column on. Each dead end is tried once. */
static bool lay_out(const table_reader_t *table, layout_t *layout, int column)
{
	int start = layout->starts[column], shift = start - column;
	int surplus = table->pieces.count - table->width;
	int most = table->kinds[column % table->width] >= FIELD_EXPRESSION
			   ? surplus - shift
			   : 0;
	bool *is_dead_end =
		&layout->is_dead_end[column * (surplus + 1) + shift];

	if (column == table->width || *is_dead_end)
		return column == table->width && shift == surplus;
	for (int i = 0; i <= most; i++) {
		int count = 1 + (layout->is_greedy ? most - i : i);

		layout->starts[column + 1] = start + count;
		if (may_span(table->kinds[column], &table->pieces.at[start],
			     count) &&
		    lay_out(table, layout, column + 1))
			return true;
	}
	*is_dead_end = true;
	return false;
}

static bool find_layout(const table_reader_t *table, layout_t *layout)
{
	bool is_found;

	layout->is_dead_end = xcalloc(table->width + 1,
				      table->pieces.count - table->width + 1);
	is_found = lay_out(table, layout, 0);
	xfree(layout->is_dead_end);
	return is_found;
}

static where_t here(const table_reader_t *table)
{
	return (where_t) { table->row.lines->where.file, table->row.line };
}

/*
 * Gives the surplus pieces to users' text, if every way to do so reads alike.
 */
static bool spread_surplus(const table_reader_t *table, layout_t *layout)
{
	layout_t other = { .is_greedy = true };
	diags_t *diags = table->row.lines->diags;

	if (table->delimiter == ',' || !find_layout(table, layout) ||
	    !find_layout(table, &other)) {
		diag_error(
			diags, here(table),
			"the line has %d fields and the header %d; leave out the fields that hold the delimiter, or use sacct --json",
			table->pieces.count, table->width);
		return false;
	}
	for (int i = 0; i < table->width; i++) {
		if (table->fields[i] == NONE ||
		    table->kinds[i] == FIELD_COMMAND ||
		    !memcmp(&layout->starts[i], &other.starts[i],
			    2 * sizeof(int)))
			continue;
		diag_error(
			diags, here(table),
			"some text holds the delimiter, so that %.40s can be read in two ways; leave out the fields that users write, or use sacct --json",
			table->names[i]);
		return false;
	}
	return true;
}

/* Pieces lie end to end, so a delimiter in place of each NUL joins them. */
static bool fill_row(table_reader_t *table)
{
	layout_t layout = { 0 };
	char **at = table->pieces.at;

	for (int i = 0; i <= table->width; i++)
		layout.starts[i] = i;
	if (table->pieces.count > table->width &&
	    !spread_surplus(table, &layout))
		return false;
	for (int i = 0; i < table->width; i++) {
		for (int j = layout.starts[i] + 1; j < layout.starts[i + 1];
		     j++)
			at[j][-1] = table->delimiter;
		if (table->fields[i] != NONE)
			table->row.cells[table->fields[i]] =
				text_trim(at[layout.starts[i]]);
	}
	return true;
}

static bool is_whole(const table_reader_t *table)
{
	return table->pieces.count >= table->width && !table->pieces.is_open;
}

/*
 * Whether the pieces can be the first columns, with a figure or a time among
 * them.
 */
static bool begins_a_record(const table_reader_t *table)
{
	bool has_figure = false;

	for (int i = 0; i < MIN(table->pieces.count, table->first_text); i++) {
		if (!may_be(table->kinds[i], table->pieces.at[i]))
			return false;
		has_figure |= table->kinds[i] > FIELD_NAME;
	}
	return has_figure || table->pieces.count > table->first_text;
}

/* A user's text may have line ends. Returns whether the record is whole. */
static bool add_lines(table_reader_t *table, const char *first)
{
	char *record = xstrdup(first), *line;
	int missing = MIN(table->pieces.count, table->width - 1);
	bool is_open = table->pieces.is_open;

	for (int i = 0; i < MOST_LINES && !is_whole(table) &&
			(table->pieces.is_open ||
			 table->pieces.count > table->first_text) &&
			(line = lines_next(table->row.lines));
	     i++) {
		bool is_another;

		cut(table, line);
		is_another = is_whole(table) && begins_a_record(table);
		xstrfmtcat(record, " %s", is_another ? "" : line);
		cut(table, record);
		if (is_another)
			break;
	}
	xfree(record);
	if (is_whole(table) || table->row.lines->diags->errors)
		return is_whole(table);
	if (is_open)
		diag_error(table->row.lines->diags, here(table),
			   "a quote is not closed; mend or remove the line");
	else
		diag_error(
			table->row.lines->diags, here(table),
			"the field %.40s is missing; mend or remove the line",
			table->names[missing]);
	return false;
}

bool table_next(table_reader_t *table)
{
	lines_t *lines = table->row.lines;
	char *line;

	while ((line = lines_next(lines))) {
		table->row.line = lines->where.line;
		cut(table, line);
		if (!strcasecmp(line, table->header))
			history_skip(lines, SKIP_HEADER, lines->where.line);
		else if (!is_whole(table) &&
			 table->kinds[table->width - 1] > FIELD_EXPRESSION &&
			 !begins_a_record(table))
			history_skip(lines, SKIP_CONTINUATION,
				     lines->where.line);
		else
			return (is_whole(table) || add_lines(table, line)) &&
			       fill_row(table);
	}
	return false;
}
