/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds the tree from libyaml's events, within limits. */
#include "config/parse/parse.h"

#include <yaml.h>

#define DEEPEST_NESTING 32

/* Items and their characters, counting an alias as all that it stands for. */
#define LARGEST_DOCUMENT (2 * (int64_t) MOST_BYTES)
#define ITEM_SIZE 32

typedef struct {
	reader_t *reader;
	const char *path;
	yaml_parser_t parser;
	yaml_event_t event;
	names_t anchor_names;
	const item_t **anchors;
	int64_t size;
} builder_t;

static where_t here(const builder_t *builder)
{
	return (where_t) { builder->path,
			   (int) builder->event.start_mark.line + 1 };
}

static void report_syntax(builder_t *builder, const char *text)
{
	const yaml_parser_t *parser = &builder->parser;
	where_t where = { builder->path, (int) parser->problem_mark.line + 1 };

	if (parser->error == YAML_READER_ERROR) {
		for (size_t i = 0; i < parser->problem_offset && text[i]; i++)
			where.line += text[i] == '\n';
	}
	diag_error(
		builder->reader->diags, where,
		"this is not valid YAML: %s%s%s; indent with spaces, not tabs, and put quotes around a hostlist inside [ ]",
		parser->problem ? parser->problem : "it cannot be read",
		parser->context ? " " : "",
		parser->context ? parser->context : "");
}

static bool advance(builder_t *builder)
{
	yaml_event_delete(&builder->event);
	return yaml_parser_parse(&builder->parser, &builder->event);
}

static void fill_scalar(builder_t *builder, item_t *item)
{
	const char *text = (const char *) builder->event.data.scalar.value;
	size_t length = builder->event.data.scalar.length;
	char *copy = arena_strndup(builder->reader->scratch, text, length);
	bool plain =
		builder->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;

	/* An escaped NUL must not cut the value short unnoticed. */
	for (size_t i = 0; i < length; i++) {
		if (!copy[i])
			copy[i] = '\1';
	}
	item->text = copy;
	item->kind = plain && (!length || !strcmp(copy, "~") ||
			       !strcasecmp(copy, "null"))
			     ? ITEM_NULL
			     : ITEM_SCALAR;
	builder->size += (int64_t) length;
}

static const item_t *follow_alias(builder_t *builder)
{
	const char *name = (const char *) builder->event.data.alias.anchor;
	int id = names_find(&builder->anchor_names, name);

	if (id == NONE) {
		diag_error(
			builder->reader->diags, here(builder),
			"alias *%.40s has no anchor before it; define &%.40s first",
			name, name);
		return NULL;
	}
	if (!builder->reader->alias.line)
		builder->reader->alias = here(builder);
	builder->size += builder->anchors[id]->size;
	return builder->anchors[id];
}

static const char *anchor_of(const builder_t *builder)
{
	const yaml_event_t *event = &builder->event;
	const yaml_char_t *name = event->data.scalar.anchor;

	if (event->type == YAML_SEQUENCE_START_EVENT)
		name = event->data.sequence_start.anchor;
	else if (event->type == YAML_MAPPING_START_EVENT)
		name = event->data.mapping_start.anchor;
	return name ? arena_strdup(builder->reader->scratch,
				   (const char *) name)
		    : NULL;
}

static void set_anchor(builder_t *builder, const char *name, const item_t *item)
{
	builder->anchors =
		arena_grow(builder->reader->scratch, builder->anchors,
			   builder->anchor_names.count, sizeof(item_t *));
	builder->anchors[names_add(&builder->anchor_names, name)] = item;
}

static const item_t *build_item(builder_t *builder, int depth);

static bool fill_children(builder_t *builder, item_t *item, int depth)
{
	bool is_map = builder->event.type == YAML_MAPPING_START_EVENT;
	yaml_event_type_t end =
		is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT;

	item->kind = is_map ? ITEM_MAP : ITEM_LIST;
	while (advance(builder)) {
		const item_t *child;

		if (builder->event.type == end)
			return true;
		if (!(child = build_item(builder, depth + 1)))
			break;
		*ARENA_PUSH(builder->reader->scratch, item->at, item->count) =
			child;
	}
	return false;
}

static const item_t *build_item(builder_t *builder, int depth)
{
	int64_t before = builder->size;
	const char *anchor;
	item_t *item;

	if (depth > DEEPEST_NESTING || builder->size > LARGEST_DOCUMENT) {
		diag_error(
			builder->reader->diags, here(builder),
			"the file nests deeper than %d levels, or expands beyond 64 MiB; simplify it",
			DEEPEST_NESTING);
		return NULL;
	}
	if (builder->event.type == YAML_ALIAS_EVENT)
		return follow_alias(builder);
	item = ARENA_NEW(builder->reader->scratch, item_t, 1);
	item->where = here(builder);
	anchor = anchor_of(builder);
	builder->size += ITEM_SIZE;
	if (builder->event.type == YAML_SCALAR_EVENT)
		fill_scalar(builder, item);
	else if (!fill_children(builder, item, depth))
		return NULL;
	item->size = builder->size - before;
	if (anchor)
		set_anchor(builder, anchor, item);
	return item;
}

static const item_t *build_stream(builder_t *builder)
{
	item_t *empty = ARENA_NEW(builder->reader->scratch, item_t, 1);
	const item_t *root = empty;

	empty->where = (where_t) { builder->path, 1 };
	while (advance(builder)) {
		const item_t *item;

		if (builder->event.type == YAML_STREAM_END_EVENT)
			return root;
		if (builder->event.type != YAML_DOCUMENT_START_EVENT)
			continue;
		if (!advance(builder) || !(item = build_item(builder, 0)))
			break;
		if (item->kind == ITEM_NULL)
			continue;
		if (root != empty) {
			diag_error(
				builder->reader->diags, item->where,
				"a second YAML document starts here; remove the --- above it");
			break;
		}
		root = item;
	}
	return NULL;
}

/* libyaml would refuse a comment that is not UTF-8. */
static void make_comments_ascii(char *text)
{
	bool in_comment = false;

	for (char *c = text; *c; c++) {
		if (*c == '\n')
			in_comment = false;
		else if (*c == '#' && (c == text || strchr(" \t\n", c[-1])))
			in_comment = true;
		else if (in_comment && (unsigned char) *c > '~')
			*c = '?';
	}
}

const item_t *document_read(reader_t *reader, const char *path)
{
	builder_t builder = {
		.reader = reader,
		.path = arena_strdup(reader->model->arena, path),
		.anchor_names.arena = reader->scratch,
	};
	char *text = reader_text(reader, path, (where_t) { path, 0 });
	const item_t *root;

	if (!text)
		return NULL;
	if (!yaml_parser_initialize(&builder.parser)) {
		report_syntax(&builder, text);
		return NULL;
	}
	make_comments_ascii(text);
	yaml_parser_set_input_string(&builder.parser, (unsigned char *) text,
				     strlen(text));
	root = build_stream(&builder);
	if (builder.parser.error)
		report_syntax(&builder, text);
	yaml_event_delete(&builder.event);
	yaml_parser_delete(&builder.parser);
	return root;
}
