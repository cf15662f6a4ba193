/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "config/parse/parse.h"

/* A file that cannot be examined may exist, and must not be passed over. */
const char *config_if_present(const char *path)
{
	struct stat status;

	return !lstat(path, &status) || errno != ENOENT ? path : NULL;
}

void config_choose_resources(config_files_t *files, const char *own,
			     const char *stock)
{
	files->stock_resources = config_if_present(stock);
	files->resources_yaml =
		config_if_present(own) ? own : files->stock_resources;
}

config_files_t config_files_in(const char *folder, conf_use_t use,
			       arena_t *arena)
{
	const char *conf = arena_printf(arena, "%s/topology.conf", folder);
	config_files_t files = {
		.topology_conf =
			use == CONF_EITHER ? config_if_present(conf) : conf,
		.topology_yaml = config_if_present(
			arena_printf(arena, "%s/topology.yaml", folder)),
		.conf_use = use,
	};

	config_choose_resources(
		&files, arena_printf(arena, "%s/" OWN_RESOURCES, folder),
		arena_printf(arena, "%s/resources.yaml", folder));
	return files;
}

conf_use_t config_conf_use(const char *topology_plugin)
{
	if (!xstrcasecmp(topology_plugin, "topology/tree"))
		return CONF_TREE;
	if (!xstrcasecmp(topology_plugin, "topology/block"))
		return CONF_BLOCK;
	return CONF_UNUSED;
}

static reader_t read_files(const config_files_t *files, const char *all_nodes,
			   diags_t *diags)
{
	int earlier_errors = diags->errors;
	reader_t reader = reader_open(diags);

	reader.all_nodes = all_nodes;
	reader.slurm_names = files->slurm_names;
	reader.sources = files->sources;
	if (files->topology_yaml) {
		read_topology_yaml(&reader, files->topology_yaml);
	} else if (files->topology_conf && files->conf_use != CONF_UNUSED) {
		read_topology_conf(&reader, files->topology_conf,
				   files->conf_use);
		reader.any_topology_name = true;
	}
	reader.topology_unknown =
		files->topology_elsewhere || diags->errors > earlier_errors;
	if (files->resources_yaml)
		read_resources(&reader, files->resources_yaml);
	return reader;
}

/* With no slurm.conf, ALL is every node that a first reading has met. */
static reader_t read_with_all(const config_files_t *files, diags_t *diags)
{
	diags_t before = *diags;
	reader_t reader = read_files(files, NULL, diags);
	const names_t *met = &reader.model->nodes;
	char *all;

	if (!reader.lacks_all)
		return reader;
	all = met->count ? hosts_join(met->at, met->count, true)
			 : xstrdup("node");
	reader_close(&reader);
	*diags = before;
	reader = read_files(files, all, diags);
	xfree(all);
	return reader;
}

model_t *config_load(const config_files_t *files, diags_t *diags)
{
	int earlier_errors = diags->errors;
	reader_t reader = read_with_all(files, diags);
	model_t *model = NULL;

	if (files->stock_resources &&
	    xstrcmp(files->stock_resources, files->resources_yaml))
		diag_warning(
			diags, (where_t) { files->stock_resources, 0 },
			"Strata reads " OWN_RESOURCES
			" in place of this file; keep this one only for a roll-back");
	diags_sort(diags);
	if (diags->errors == earlier_errors) {
		model = reader.model;
		reader.model = NULL;
	}
	reader_close(&reader);
	return model;
}
