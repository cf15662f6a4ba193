/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/check/check.h"
#include "compat/compat.h"
#include "format/format.h"

#include "src/common/read_config.h"

#define LOST "lost: "

#define STOPS "slurmctld " SLURM_VERSION_STRING " would stop on this "
#define UNKNOWN_KEY "unrecognized key: "

static bool is_this_machines(const char *path)
{
	struct stat given, own;

	return !stat(path, &given) && !stat(compat_slurm_conf_path(), &own) &&
	       given.st_dev == own.st_dev && given.st_ino == own.st_ino;
}

static void parse(const void *unused)
{
	(void) unused;
	if (slurm_conf_init(NULL))
		_exit(EXIT_FAILURE);
}

static const char *message_in(const char *line)
{
	const char *error = strstr(line, "error: "),
		   *fatal = strstr(line, "fatal: ");

	return error   ? error + strlen("error: ")
	       : fatal ? fatal + strlen("fatal: ")
		       : NULL;
}

typedef struct {
	const char *key;
	where_t where;
	arena_t *arena;
} key_search_t;

static void note_key(void *context, const statement_t *statement)
{
	key_search_t *search = context;

	for (int i = 0; !search->where.file && i < statement->count; i++) {
		if (!strcasecmp(statement->pairs[i].key, search->key))
			search->where =
				(where_t) { arena_strdup(search->arena,
							 statement->where.file),
					    statement->where.line };
	}
}

/* Slurm names the key, and not always its line. No file if it names none. */
static where_t place_of(arena_t *arena, const char *path, const char *message)
{
	const char *unknown = strstr(message, UNKNOWN_KEY),
		   *value = strstr(message, " value (");
	key_search_t search = { .arena = arena };

	if (unknown)
		search.key = unknown + strlen(UNKNOWN_KEY);
	else if (value)
		search.key = arena_strndup(arena, message, value - message);
	if (search.key)
		keyvalue_skim(path, note_key, &search);
	return search.where;
}

/* Users, folders and plugins of another machine's file need not be here. */
void check_with_slurm(const char *path, diags_t *diags)
{
	const char *cause = "it gives no reason";
	int errors = diags->errors;
	child_output_t output;

	if (access(path, R_OK))
		return;
	if (!compat_library_fits()) {
		diag_error(diags, (where_t) { path }, OTHER_LIBRARY);
		return;
	}
	output = run_apart(diags->arena, path, parse, NULL);
	for (int i = 0; output.has_failed && i < output.count; i++) {
		const char *message = message_in(output.lines[i]);
		where_t where = message ? place_of(diags->arena, path, message)
					: (where_t) { 0 };

		if (where.file)
			diag_error(diags, where,
				   STOPS "line: %s; correct or remove it",
				   strstr(message, "Parsing")
					   ? strstr(message, "Parsing")
					   : message);
		if (message && !strstr(message, "Unable to process"))
			cause = message;
	}
	if (output.has_failed && errors == diags->errors &&
	    (is_this_machines(path) || strstr(cause, "Parse error")))
		diag_error(diags, (where_t) { path }, STOPS "file: %s", cause);
}

static void list_lost(const void *model)
{
	reserve_info_msg_t *all;
	bool is_up = false;

	slurm_init(NULL);
	for (uint32_t i = 0; !is_up && i < slurm_conf.control_cnt; i++)
		is_up = !slurm_ping((int) i);
	if (!is_up || slurm_load_reservations(0, &all))
		return;
	FOR_EACH (const reserve_info_t, one, all->reservation_array,
		  all->record_count) {
		char *fault =
			layers_in_use_check(model, one->name, one->comment,
					    one->licenses, slurm_conf.licenses);

		if (fault && one->end_time > time(NULL))
			fprintf(stderr, LOST "%s\n", fault);
		xfree(fault);
	}
}

void check_with_controller(const char *path, const config_files_t *files,
			   const model_t *model, diags_t *diags)
{
	child_output_t output = { 0 };

	if (is_this_machines(path) && compat_library_fits())
		output = run_apart(diags->arena, path, list_lost, model);
	for (int i = 0; i < output.count; i++) {
		if (!strncmp(output.lines[i], LOST, strlen(LOST)))
			diag_error(diags,
				   (where_t) { files->resources_yaml
						       ? files->resources_yaml
						       : path },
				   "%s", output.lines[i] + strlen(LOST));
	}
}
