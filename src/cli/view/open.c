/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/view/view.h"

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

static void take_settings(view_t *view, const settings_t *settings)
{
	const char *select =
		settings ? settings->select_parameters.value : NULL;

	view->grain = xstrcasestr(select, "CR_Socket") ? BY_SOCKET
		      : xstrcasestr(select, "CR_CPU")  ? BY_CPU
						       : BY_CORE;
	view->is_least_loaded = xstrcasestr(select, "CR_LLN");
	view->topology_param = settings ? settings->topology_param.value : NULL;
	add_configured_nodes(view, settings);
}

static view_t *open_folder(arena_t *arena, const char *folder)
{
	const char *path =
		config_if_present(arena_printf(arena, "%s/slurm.conf", folder));
	diags_t *diags = diags_create();
	const settings_t *settings =
		path ? settings_read(arena, path, diags) : NULL;
	model_t *model = path ? settings_load_model(settings, diags)
			      : load_without_slurm_conf(folder, diags);
	view_t *view = model ? view_create(arena, model) : NULL;

	if (view)
		take_settings(view, settings);
	else
		print_diags(diags, stderr);
	diags_destroy(diags);
	return view;
}

static view_t *open_live(arena_t *arena, node_sight_t sight)
{
	view_t *view = loaded_config_open(arena);

	if (!view || live_read(view, sight))
		return view;
	view_close(view);
	return NULL;
}

view_t *view_open(const command_t *command, node_sight_t sight)
{
	view_t *view = command->config
			       ? open_folder(command->arena, command->config)
			       : open_live(command->arena, sight);

	for (int i = 0; view && i < view->model->topology_count; i++)
		topology_index(&view->model->topologies[i],
			       view->model->nodes.count);
	return view;
}
