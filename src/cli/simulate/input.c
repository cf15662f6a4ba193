/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/simulate/simulate.h"

static const char *name_of(const char *path)
{
	return strcmp(path, "-") ? path : "standard input";
}

/* NULL if there is no path, or after an error. */
static FILE *open_input(const char *path, diags_t *diags)
{
	FILE *file;

	if (!path || diags->errors)
		return NULL;
	if (!(file = strcmp(path, "-") ? fopen(path, "r") : stdin))
		diag_error(diags, (where_t) { path, 0 }, "cannot read it: %m");
	return file;
}

static void close_input(FILE *file)
{
	if (file && file != stdin)
		fclose(file);
}

static void add_outages(history_t *history, history_part_t part,
			const char *path, diags_t *diags)
{
	FILE *file = open_input(path, diags);

	if (file)
		history_read_outages(history, part, file, name_of(path), diags);
	close_input(file);
}

history_t *history_open(const command_t *command, diags_t *diags)
{
	FILE *file = open_input(command->jobs, diags);
	history_t *history;

	/* With no TZ, the C library looks at that file again for every date. */
	setenv("TZ", ":/etc/localtime", false);
	history = file ? history_read(command->arena, file,
				      name_of(command->jobs), diags)
		       : NULL;
	close_input(file);
	add_outages(history, HAS_RESERVATIONS, command->reservations, diags);
	add_outages(history, HAS_EVENTS, command->events, diags);
	if (!diags->errors)
		return history;
	history_destroy(history);
	return NULL;
}
