/* SPDX-License-Identifier: GPL-2.0-or-later */
/* strata check: every fault in a folder, or in some files. */

#include "cli/check/check.h"
#include "config/lint/lint.h"
#include "cli/common/common.h"
#include "compat/compat.h"

typedef struct {
	config_files_t files;
	const char *slurm_conf;
} inputs_t;

static bool is_folder(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISDIR(status.st_mode);
}

static inputs_t inputs_in(arena_t *arena, const char *folder)
{
	return (inputs_t) {
		config_files_in(folder, CONF_EITHER, arena),
		config_if_present(arena_printf(arena, "%s/slurm.conf", folder)),
	};
}

static bool is_own_resources(const char *path)
{
	return !strncmp(basename(path), OWN_RESOURCES, strlen(OWN_RESOURCES));
}

/* A generated file may have any name; where that fails, its content decides. */
static const char **role_of(inputs_t *inputs, const char *path)
{
	const char *name = basename(path), *ending = strrchr(name, '.');
	bool is_yaml = strstr(name, ".yaml") || !xstrcmp(ending, ".yml");

	if (!strncmp(name, "slurm.conf", strlen("slurm.conf")))
		return &inputs->slurm_conf;
	if (!is_yaml)
		return &inputs->files.topology_conf;
	if (!strncmp(name, "resources.", strlen("resources.")) ||
	    is_own_resources(path) || config_has_resources(path))
		return &inputs->files.resources_yaml;
	return &inputs->files.topology_yaml;
}

static void check_inputs(arena_t *arena, inputs_t *inputs, bool whole_folder,
			 diags_t *diags)
{
	config_files_t *files = &inputs->files;
	settings_t *settings = NULL;
	model_t *model;

	if (inputs->slurm_conf) {
		settings = settings_read(arena, inputs->slurm_conf, diags);
		files->conf_use =
			config_conf_use(settings->topology_plugin.value);
	}
	if (settings && whole_folder) {
		*files = config_files_in(settings->folder, files->conf_use,
					 arena);
		check_file_names(settings->folder, files, diags);
	}
	files->topology_elsewhere =
		!whole_folder && !files->topology_conf && !files->topology_yaml;
	files->slurm_names = settings ? &settings->slurm_names : NULL;
	files->sources = sources_create(arena);
	model = config_load(files, diags);
	if (settings) {
		settings_check(settings, model, diags);
		check_installed(settings, diags);
		check_with_slurm(inputs->slurm_conf, diags);
		check_file_modes(files->sources, settings->slurm_user.value,
				 diags);
	}
	if (settings && model && whole_folder)
		check_with_controller(inputs->slurm_conf, files, model, diags);
	if (settings && model && settings->nodes.count)
		config_check_nodes(model, &settings->nodes, diags);
	if (!whole_folder && files->resources_yaml &&
	    !is_own_resources(files->resources_yaml))
		files->stock_resources = files->resources_yaml;
	if (model) {
		config_check_intent(model, diags);
		config_check_stock_forms(files,
					 settings ? COMPAT_STOCK_PARSER
						  : STOCK_PARSER_NONE,
					 diags);
	}
	model_destroy(model);
}

static void check_folder(arena_t *arena, const char *folder, diags_t *diags)
{
	inputs_t inputs = inputs_in(arena, folder);

	if (!inputs.slurm_conf)
		check_file_names(folder, &inputs.files, diags);
	if (inputs.slurm_conf || inputs.files.topology_conf ||
	    inputs.files.topology_yaml || inputs.files.resources_yaml)
		check_inputs(arena, &inputs, true, diags);
	else
		diag_error(
			diags, (where_t) { folder, 0 },
			"there is no slurm.conf, topology.conf, topology.yaml or resources.yaml here; name another folder");
}

/* Files of different kinds are checked together, a second of a kind apart. */
static void check_files(const command_t *command, diags_t *diags)
{
	const inputs_t none = { .files.conf_use = CONF_EITHER };
	inputs_t inputs = none;

	for (int i = 0; i < command->operand_count; i++) {
		const char *path = command->operands[i];
		const char **role = role_of(&inputs, path);
		bool is_topology = role == &inputs.files.topology_conf ||
				   role == &inputs.files.topology_yaml;

		if (*role || (is_topology && (inputs.files.topology_conf ||
					      inputs.files.topology_yaml))) {
			check_inputs(command->arena, &inputs, false, diags);
			inputs = none;
		}
		*role = path;
	}
	check_inputs(command->arena, &inputs, false, diags);
}

static void print_json(const diags_t *diags)
{
	json_object *report = report_create(), *faults, *notes;

	put_number(report, "errors", diags->errors);
	put_number(report, "warnings", diags->warnings);
	faults = put_list(report, "faults");
	notes = put_list(report, "notes");
	FOR_EACH (const diag_t, diag, diags->at, diags->count) {
		json_object *fault =
			append_object(diag->is_note ? notes : faults);

		put_text(fault, "file", diag->where.file);
		put_number(fault, "line", diag->where.line);
		if (!diag->is_note)
			put_text(fault, "severity",
				 diag->is_error ? "error" : "warning");
		put_text(fault, "message", diag->text);
	}
	report_print(report);
}

static void print_text(diags_t *diags)
{
	print_diags(diags, stdout);
	printf("%d error%s, %d warning%s\n", diags->errors,
	       diags->errors == 1 ? "" : "s", diags->warnings,
	       diags->warnings == 1 ? "" : "s");
}

int command_check(const command_t *command)
{
	arena_t *arena = command->arena;
	diags_t *diags = diags_create();
	bool failed;

	if (!command->operand_count) {
		inputs_t inputs = { .slurm_conf = compat_slurm_conf_path() };

		check_inputs(arena, &inputs, true, diags);
	} else if (command->operand_count == 1 &&
		   is_folder(command->operands[0])) {
		check_folder(arena, command->operands[0], diags);
	} else {
		check_files(command, diags);
	}
	diags_sort(diags);
	if (command->json)
		print_json(diags);
	else
		print_text(diags);
	failed = diags->errors || (command->strict && diags->warnings);
	diags_destroy(diags);
	return failed ? STATUS_FAULT : STATUS_OK;
}
