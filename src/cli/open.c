/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/open.h"

#include "cli/live.h"
#include "cli/output.h"
#include "cli/settings.h"
#include "compat/client.h"
#include "model/topology.h"

static model_t *load_without_slurm_conf(const char *folder, diags_t *diags)
{
	config_files_t files =
		config_files_in(folder, CONF_EITHER, diags->arena);

	if (files.topology_conf || files.topology_yaml || files.resources_yaml)
		return config_load(&files, diags);
	diag_error(diags, (where_t) { folder, 0 },
		   "there is no configuration here; name another folder");
	return NULL;
}

static model_t *load(const command_t *command, settings_t **settings)
{
	arena_t *arena = command->arena;
	const char *folder = command->config;
	const char *path = folder ? config_if_present(arena_printf(
					    arena, "%s/slurm.conf", folder))
				  : settings_default_path();
	diags_t *diags = diags_create();
	model_t *model;

	if (path) {
		*settings = settings_read(arena, path, diags);
		model = diags->errors ? NULL
				      : settings_load_model(*settings, diags);
	} else {
		model = load_without_slurm_conf(folder, diags);
	}
	if (!model)
		print_diags(diags, stderr);
	diags_destroy(diags);
	return model;
}

static void add_configured_nodes(view_t *view, const settings_t *settings)
{
	const names_t *names = settings && settings->nodes.count
				       ? &settings->nodes
				       : &view->model->nodes;

	for (int i = 0; i < names->count; i++) {
		presence_t *node = view_node(view, names->at[i]);

		node->known = true;
		if (settings && i < settings->hardware_count)
			node->hardware = settings->hardware[i];
	}
}

static grain_t grain_in(const settings_t *settings)
{
	const char *parameters =
		settings ? settings->select_parameters.value : NULL;

	if (xstrcasestr(parameters, "CR_Socket"))
		return BY_SOCKET;
	return xstrcasestr(parameters, "CR_CPU") ? BY_CPU : BY_CORE;
}

view_t *view_open(const command_t *command)
{
	settings_t *settings = NULL;
	model_t *model = load(command, &settings);
	view_t *view;

	if (!model)
		return NULL;
	view = view_create(command->arena, model);
	view->live = !command->config;
	view->grain = grain_in(settings);
	if (view->live)
		slurm_init(NULL);
	if (view->live && !live_read(view)) {
		view_close(view);
		return NULL;
	}
	if (!view->live || view->nodes_hidden)
		add_configured_nodes(view, settings);
	for (int i = 0; i < model->topology_count; i++)
		topology_index(&model->topologies[i], model->nodes.count);
	return view;
}
