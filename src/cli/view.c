/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/view.h"

#include "cli/output.h"
#include "cli/settings.h"
#include "config/reader.h"
#include "model/topology.h"
#include "util/hosts.h"

static model_t *load(const command_t *command, settings_t **settings)
{
	arena_t *arena = command->arena;
	const char *folder = command->config;
	const char *path = folder ? config_if_present(arena_printf(
					    arena, "%s/slurm.conf", folder))
				  : settings_default_path();
	diags_t *diags = diags_create();
	conf_use_t use = CONF_EITHER;
	config_files_t files;
	model_t *model = NULL;

	if (path) {
		*settings = settings_read(arena, path, diags);
		use = config_conf_use((*settings)->topology_plugin.value);
		folder = (*settings)->folder;
	}
	files = config_files_in(folder, use, arena);
	if (!path && !files.topology_conf && !files.topology_yaml &&
	    !files.resources_yaml)
		diag_error(
			diags, (where_t) { folder, 0 },
			"there is no configuration here; name another folder");
	if (!diags->errors)
		model = config_load(&files, diags);
	if (!model)
		print_diags(diags, stderr);
	diags_destroy(diags);
	return model;
}

/* Presences grow with the table of names, which hostlists add to. */
static presence_t *presence_of(view_t *view, int id)
{
	while (view->node_count < view->model->nodes.count)
		*ARENA_PUSH(view->arena, view->nodes, view->node_count) =
			(presence_t) { 0 };
	return id == NONE ? NULL : &view->nodes[id];
}

presence_t *view_node(view_t *view, const char *name)
{
	return presence_of(view, names_add(&view->model->nodes, name));
}

static void add_configured_nodes(view_t *view, const settings_t *settings)
{
	const names_t *names = settings && settings->nodes.count
				       ? &settings->nodes
				       : &view->model->nodes;

	for (int i = 0; i < names->count; i++)
		view_node(view, names->at[i])->known = true;
}

view_t *view_open(const command_t *command)
{
	view_t *view = ARENA_NEW(command->arena, view_t, 1);
	settings_t *settings = NULL;
	model_t *model = load(command, &settings);

	if (!model)
		return NULL;
	*view = (view_t) { command->arena, model, .live = !command->config };
	presence_of(view, NONE);
	view->layers = ARENA_NEW(view->arena, usage_t, model->layer_count);
	for (int i = 0; i < model->layer_count; i++)
		view->layers[i].capacity = model->layers[i].capacity;
	if (view->live && !view_read_live(view)) {
		view_close(view);
		return NULL;
	}
	if (!view->live || view->nodes_hidden)
		add_configured_nodes(view, settings);
	for (int i = 0; i < model->topology_count; i++)
		topology_index(&model->topologies[i], model->nodes.count);
	return view;
}

void view_close(view_t *view)
{
	model_destroy(view->model);
}

bool view_expand(view_t *view, const char *hosts, ints_t *ids)
{
	int64_t allowance = MOST_NAMES;
	const char *fault =
		hosts_expand(hosts, &view->model->nodes, ids, &allowance);

	presence_of(view, NONE);
	if (fault)
		fail(STATUS_FAULT, "%.80s: %s", hosts, fault);
	return !fault;
}

const char *view_hosts(const view_t *view, const ints_t *ids)
{
	char *text = hosts_format(&view->model->nodes, ids);
	const char *copy = plain(view->arena, text);

	xfree(text);
	return copy;
}
