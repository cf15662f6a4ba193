/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Checked access to a YAML tree. */
#include "config/parse/parse.h"

#define DEEPEST_MERGE 32
#define LONGEST_NAME 64

typedef struct {
	reader_t *reader;
	const char *what;
	const char *const *keys;
	int count;
	const item_t **values;
} fields_t;

static void gather(fields_t *fields, const item_t *map, int depth);

static void merge(fields_t *fields, const item_t *source, int depth)
{
	if (depth < DEEPEST_MERGE && source->kind == ITEM_MAP) {
		gather(fields, source, depth + 1);
	} else if (depth < DEEPEST_MERGE && source->kind == ITEM_LIST) {
		for (int i = 0; i < source->count; i++)
			merge(fields, source->at[i], depth + 1);
	} else {
		diag_error(fields->reader->diags, source->where,
			   "<< cannot merge this; give it an alias of a map");
	}
}

static bool is_merge_key(const item_t *key)
{
	return key->text && !strcmp(key->text, "<<");
}

static void gather(fields_t *fields, const item_t *map, int depth)
{
	diags_t *diags = fields->reader->diags;
	uint32_t given = 0;

	for (int i = 0; i + 1 < map->count; i += 2) {
		const item_t *key = map->at[i];
		const char *name = key->text ? key->text : "";
		int field = 0;

		if (is_merge_key(key))
			continue;
		while (field < fields->count &&
		       strcmp(name, fields->keys[field]) != 0)
			field++;
		if (field == fields->count)
			diag_error(diags, key->where,
				   "unknown key \"%.40s\" in %s; %s", name,
				   fields->what,
				   diag_suggest(diags, name, fields->keys,
						fields->count));
		else if (given & (1U << field))
			diag_error(
				diags, key->where,
				"%s is given twice in %s; keep one, or start a new entry with a dash",
				name, fields->what);
		else if (!fields->values[field])
			fields->values[field] = map->at[i + 1];
		given |= 1U << field;
	}
	for (int i = 0; i + 1 < map->count; i += 2) {
		if (is_merge_key(map->at[i]))
			merge(fields, map->at[i + 1], depth);
	}
}

bool item_fields(reader_t *reader, const item_t *item, const char *what,
		 const char *const *keys, int count, const item_t **values)
{
	fields_t fields = { reader, what, keys, count, values };

	for (int i = 0; i < count; i++)
		values[i] = NULL;
	if (item->kind != ITEM_MAP) {
		diag_error(reader->diags, item->where,
			   "%s must be a map; write keys such as \"%s:\"", what,
			   keys[0]);
		return false;
	}
	gather(&fields, item, 0);
	return true;
}

void item_require(reader_t *reader, const item_t *map, const char *what,
		  const char *key, const item_t *value)
{
	if (!value)
		diag_error(reader->diags, map->where,
			   "%s has no %s; add \"%s:\"", what, key, key);
}

int item_length(reader_t *reader, const item_t *item, const char *key)
{
	if (!item || item->kind == ITEM_NULL)
		return 0;
	if (item->kind == ITEM_LIST)
		return item->count;
	diag_error(reader->diags, item->where,
		   "%s must be a list; start each entry with a dash", key);
	return 0;
}

const char *item_text(reader_t *reader, const item_t *item, const char *key)
{
	if (item && item->kind == ITEM_SCALAR)
		return item->text;
	if (item)
		diag_error(reader->diags, item->where,
			   "%s %s; give it one value", key,
			   item->kind == ITEM_NULL ? "is empty"
						   : "is a list or a map");
	return NULL;
}

bool item_flag(reader_t *reader, const item_t *item, const char *key)
{
	static const char *const words[] = { "false", "true", "no",
					     "yes",   "off",  "on" };
	const char *text = item_text(reader, item, key);
	int word = text_among(text, words, COUNT_OF(words));

	if (text && word == NONE)
		diag_error(reader->diags, item->where,
			   "%s is \"%.40s\"; write true or false", key, text);
	return word % 2 == 1;
}

bool item_number(reader_t *reader, const item_t *item, const char *key,
		 int64_t least, int64_t most, int64_t *value)
{
	const char *text = item_text(reader, item, key);

	if (!text)
		return false;
	if (text[0] == '0' && text[1] && strchr("0123456789", text[1])) {
		diag_error(
			reader->diags, item->where,
			"%s is %.40s, which some YAML readers take as octal; drop the leading zeros",
			key, text);
		return false;
	}
	return reader_number(reader, key, text, item->where, least, most,
			     value);
}

const char *item_joined(reader_t *reader, const item_t *item, const char *key)
{
	char *joined = NULL, *end = NULL;

	if (!item)
		return NULL;
	if (item->kind == ITEM_NULL)
		return "";
	if (item->kind != ITEM_LIST)
		return item_text(reader, item, key);
	for (int i = 0; i < item->count; i++) {
		const char *text = item_text(reader, item->at[i], key);

		if (text)
			xstrfmtcatat(joined, &end, "%s%s", joined ? "," : "",
				     text);
	}
	return joined ? arena_adopt(reader->scratch, joined) : "";
}

const char *item_name(reader_t *reader, const item_t *item, const char *key)
{
	const char *name = item_text(reader, item, key);
	bool plain;

	if (!name)
		return NULL;
	plain = *name && strlen(name) <= LONGEST_NAME;
	for (const char *c = name; *c; c++)
		plain &= isalnum((unsigned char) *c) || strchr("_.-", *c);
	if (plain)
		return name;
	diag_error(
		reader->diags, item->where,
		"%s \"%.80s\" is not a usable name; use up to %d letters, digits, dots, dashes and underscores",
		key, name, LONGEST_NAME);
	return NULL;
}
