/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/show/show.h"

static bool read_count(const char *option, const char *text, int *count)
{
	if (number_parse_count(text, INT_MAX, count))
		return true;
	fail(STATUS_USAGE, "%s is \"%.40s\"; give a whole number above 0",
	     option, text);
	return false;
}

bool show_filter_read(const command_t *command, show_filter_t *choice)
{
	const char *slash = command->layer ? strchr(command->layer, '/') : NULL;

	*choice = (show_filter_t) { command->resource, command->topology,
				    command->layer };
	if (slash && !command->resource && !command->topology) {
		choice->resource = arena_strndup(command->arena, command->layer,
						 slash - command->layer);
		choice->layer = slash + 1;
	}
	return read_count("--depth", command->depth, &choice->depth) &&
	       read_count("--fullest", command->fullest, &choice->fullest);
}

static bool is_chosen(const show_filter_t *choice, const section_t *section)
{
	if (choice->resource || choice->topology)
		return !xstrcmp(section->name, section->resource
						       ? choice->resource
						       : choice->topology);
	return section->resource || !choice->fullest;
}

static bool has_section(const outline_t *outline, const char *name,
			bool is_resource)
{
	for (int i = 0; name && i < outline->count; i++) {
		if (!outline->sections[i].resource == !is_resource &&
		    !strcmp(outline->sections[i].name, name))
			return true;
	}
	if (name)
		fail(STATUS_FAULT, "there is no %s named %.80s; see --depth 1",
		     is_resource ? "resource" : "tree or block topology", name);
	return !name;
}

/* Keeps the first row of that name, as the outermost, and those inside it. */
static void keep_inside(section_t *section, const char *name)
{
	const outline_row_t *end = section->rows + section->count;
	int top;

	while (section->rows < end && strcmp(section->rows->name, name) != 0)
		section->rows++;
	section->count = section->rows < end;
	top = section->count ? section->rows->depth : 0;
	while (section->rows + section->count < end &&
	       section->rows[section->count].depth > top)
		section->count++;
	for (int i = 0; i < section->count; i++)
		section->rows[i].depth -= top;
}

static void keep_levels(section_t *section, int levels)
{
	int count = 0;

	for (int i = 0; i < section->count; i++) {
		section->rows[i].has_children &=
			section->rows[i].depth + 1 < levels;
		if (section->rows[i].depth < levels)
			section->rows[count++] = section->rows[i];
	}
	section->count = count;
}

static int fullest_first(const void *left, const void *right)
{
	const outline_row_t *a = left, *b = right;
	int order = ORDER(row_fullness(b), row_fullness(a));

	return order ? order : strverscmp(a->name, b->name);
}

static void keep_fullest(section_t *section, int most)
{
	if (section->count)
		qsort(section->rows, section->count, sizeof(outline_row_t),
		      fullest_first);
	section->count = MIN(section->count, most);
	for (int i = 0; i < section->count; i++) {
		section->rows[i].depth = 0;
		section->rows[i].has_children = false;
	}
}

bool show_filter_apply(const show_filter_t *choice, outline_t *outline)
{
	int count = 0;

	if (!has_section(outline, choice->resource, true) ||
	    !has_section(outline, choice->topology, false))
		return false;
	for (int i = 0; i < outline->count; i++) {
		section_t section = outline->sections[i];

		if (choice->layer)
			keep_inside(&section, choice->layer);
		if (choice->depth)
			keep_levels(&section, choice->depth);
		if (choice->fullest)
			keep_fullest(&section, choice->fullest);
		if (is_chosen(choice, &section) &&
		    (section.count || !choice->layer))
			outline->sections[count++] = section;
	}
	outline->count = count;
	if (count || (!choice->layer && !choice->fullest))
		return true;
	if (choice->layer)
		fail(STATUS_FAULT,
		     "there is no layer, switch or block named %.80s",
		     choice->layer);
	else
		fail(STATUS_FAULT,
		     "there are no layers to rank; for switches or blocks, add --topology");
	return false;
}
