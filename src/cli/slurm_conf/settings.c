/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/slurm_conf/slurm_conf.h"
#include "config/lint/lint.h"
#include "sched/state/state.h"

#include <libgen.h>

#define CONFIGLESS_CACHE "/conf-cache"
#define TOPOLOGY "topology/"
#define SPANK_PLUGIN "spank_strata.so"

/* A NodeSet may stand before its nodes. */
typedef struct {
	const char *name;
	const char *nodes;
	const char *feature;
} node_set_t;

typedef struct {
	settings_t *settings;
	reader_t *reader;
	node_line_t defaults;
	node_set_t *sets;
	int set_count;
} parse_t;

const char *folder_of(arena_t *arena, const char *path)
{
	return dirname(arena_strdup(arena, path));
}

static setting_t *setting_for(settings_t *settings, const char *key)
{
	const struct {
		const char *key;
		setting_t *setting;
	} known[] = {
		{ "PluginDir", &settings->plugin_dir },
		{ "JobSubmitPlugins", &settings->submit_plugins },
		{ "SelectType", &settings->select_type },
		{ "SelectTypeParameters", &settings->select_parameters },
		{ "TopologyPlugin", &settings->topology_plugin },
		{ "TopologyParam", &settings->topology_param },
		{ "SlurmUser", &settings->slurm_user },
		{ "AcctGatherEnergyType", &settings->energy_type },
		{ "AcctGatherNodeFreq", &settings->node_freq },
		{ "AccountingStorageEnforce", &settings->accounting_enforce },
		{ "PrologFlags", &settings->prolog_flags },
		{ "PrEpPlugins", &settings->prep_plugins },
		{ "SchedulerParameters", &settings->scheduler_parameters },
		{ "Licenses", &settings->licences },
		{ "PlugStackConfig", &settings->plugstack },
	};

	for (int i = 0; i < COUNT_OF(known); i++) {
		if (!strcasecmp(key, known[i].key))
			return known[i].setting;
	}
	return NULL;
}

static const char *value_of(const statement_t *statement, const char *key)
{
	for (int i = 0; i < statement->count; i++) {
		if (!strcasecmp(statement->pairs[i].key, key))
			return statement->pairs[i].value;
	}
	return NULL;
}

static void read_other_names(parse_t *parse, const statement_t *statement)
{
	slurm_names_t *names = &parse->settings->slurm_names;
	arena_t *arena = names->nodes.arena;

	if (value_of(statement, "NodeSet"))
		*ARENA_PUSH(arena, parse->sets,
			    parse->set_count) = (node_set_t) {
			arena_strdup(arena, value_of(statement, "NodeSet")),
			arena_strdup(arena, value_of(statement, "Nodes")),
			arena_strdup(arena, value_of(statement, "Feature"))
		};
	slurm_names_add_gres(names, value_of(statement, "GresTypes"));
	if (value_of(statement, "NodeName"))
		slurm_names_add_gres(names, value_of(statement, "Gres"));
}

static void read_node_line(parse_t *parse, const statement_t *statement,
			   const char *names)
{
	settings_t *settings = parse->settings;
	arena_t *arena = settings->nodes.arena;
	node_line_t line = parse->defaults;
	ints_t ids = { 0 };

	node_line_read(arena, statement, &line);
	if (!strcasecmp(names, "DEFAULT")) {
		parse->defaults = line;
		return;
	}
	reader_names(parse->reader, names, statement->where, &settings->nodes,
		     &ids);
	slurm_names_add_nodes(&settings->slurm_names, names,
			      value_of(statement, "NodeHostname"),
			      line.features);
	node_line_settle(&line);
	while (settings->hardware_count < settings->nodes.count)
		*ARENA_PUSH(arena, settings->hardware,
			    settings->hardware_count) = line;
}

static void read_statement(void *context, const statement_t *statement)
{
	parse_t *parse = context;
	arena_t *arena = parse->settings->nodes.arena;

	read_other_names(parse, statement);
	FOR_EACH (const pair_t, pair, statement->pairs, statement->count) {
		setting_t *setting = setting_for(parse->settings, pair->key);

		if (!pair->value)
			continue;
		if (setting)
			*setting = (setting_t) {
				arena_strdup(arena, pair->value),
				{ arena_strdup(arena, statement->where.file),
				  statement->where.line }
			};
		else if (!strcasecmp(pair->key, "NodeName"))
			read_node_line(parse, statement, pair->value);
	}
}

settings_t *settings_read(arena_t *arena, const char *path, diags_t *diags)
{
	settings_t *settings = ARENA_NEW(arena, settings_t, 1);
	reader_t reader = reader_open(diags);
	parse_t parse = { settings, &reader };

	settings->folder = folder_of(arena, path);
	settings->nodes.arena = arena;
	settings->slurm_names = slurm_names_create(arena);
	settings->plugin_dir.where = settings->submit_plugins.where =
		settings->topology_plugin.where = (where_t) { path, 0 };
	keyvalue_read(&reader, path, read_statement, &parse);
	slurm_names_add_all(&settings->slurm_names);
	for (int i = 0; i < parse.set_count; i++)
		slurm_names_add_set(&settings->slurm_names, parse.sets[i].name,
				    parse.sets[i].nodes, parse.sets[i].feature);
	reader_close(&reader);
	return settings;
}

/* A configless node's copy lacks the other files. */
static void refuse_copy(const settings_t *settings, diags_t *diags)
{
	char *folder = realpath(settings->folder, NULL);

	if (folder && !strcmp(strrchr(folder, '/'), CONFIGLESS_CACHE))
		diag_error(
			diags, (where_t) { settings->folder, 0 },
			"this is slurmd's copy on a configless node, to which Slurm sends no resources.yaml; use the controller's folder");
	free(folder);
}

model_t *settings_load_model(const settings_t *settings, diags_t *diags)
{
	config_files_t files = config_files_in(
		settings->folder,
		config_conf_use(settings->topology_plugin.value), diags->arena);

	files.slurm_names = &settings->slurm_names;
	refuse_copy(settings, diags);
	return diags->errors ? NULL : config_load(&files, diags);
}

static bool has_file(arena_t *arena, const char *folder, const char *name)
{
	return !access(arena_printf(arena, "%s/%s", folder, name), F_OK);
}

/* The files may be meant for another machine, so a name is taken on trust. */
static bool is_stratas(arena_t *arena, const char *folder)
{
	return has_file(arena, folder, "libstrata.so") ||
	       (strstr(folder, "slurm-strata") &&
		!has_file(arena, folder, "."));
}

static void check_plugin_dir(const setting_t *setting, diags_t *diags)
{
	char *rest = arena_strdup(diags->arena, setting->value);
	bool found = false, shadowed = false, followed = false;
	const char *folder;

	while ((folder = strsep(&rest, ":"))) {
		followed = found;
		found |= is_stratas(diags->arena, folder);
		shadowed |= !found && (has_file(diags->arena, folder,
						"select_cons_tres.so") ||
				       !has_file(diags->arena, folder, "."));
	}
	if (!found || shadowed || !followed)
		diag_error(
			diags, setting->where,
			"PluginDir must list Strata's folder and then Slurm's; write PluginDir=" STRATA_PLUGINS
			":" SLURM_PLUGINS);
}

static void check_submit_plugins(const setting_t *setting, diags_t *diags)
{
	if (!text_lists(setting->value, "strata") &&
	    !text_lists(setting->value, "job_submit/strata"))
		diag_error(diags, setting->where,
			   "JobSubmitPlugins lacks strata; add it");
}

/* Slurm takes these for no topology. */
static bool is_no_topology(const char *plugin)
{
	return !plugin || xstrcasestr(plugin, "none") ||
	       !strcasecmp(plugin, "topology/default") ||
	       (SLURM_SINCE(25, 5) && !strcasecmp(plugin, "default"));
}

/* From 25.05, Slurm loads the plugins of topology.yaml in its place. */
static void check_topology_plugin(const settings_t *settings, diags_t *diags)
{
	const setting_t *setting = &settings->topology_plugin;
	const char *kind =
		is_no_topology(setting->value) ? NULL : setting->value;

	if (!kind ||
	    (COMPAT_SLURM_READS_YAML &&
	     has_file(diags->arena, settings->folder, "topology.yaml")))
		return;
	if (strncmp(kind, TOPOLOGY, strlen(TOPOLOGY)) != 0 ||
	    !has_file(diags->arena, SLURM_PLUGINS,
		      arena_printf(diags->arena, "topology_%s.so",
				   kind + strlen(TOPOLOGY))))
		diag_error(
			diags, setting->where,
			"Slurm " SLURM_VERSION_STRING
			" has no plugin %.80s; use topology/tree or topology/block",
			kind);
}

/* 24.11 has only the default topology in use. */
static void check_rings(const model_t *model, diags_t *diags)
{
	for (int i = 0; !COMPAT_HAS_RINGS && i < model->topology_count; i++) {
		if (model->topologies[i].kind == TOPOLOGY_FOREIGN &&
		    (COMPAT_SLURM_READS_YAML || i == model->default_topology))
			diag_error(
				diags, model->topologies[i].where,
				"Slurm " SLURM_VERSION_STRING
				" has no rings or tori; make this a tree, blocks or flat");
	}
}

static void note_spank(void *found, const statement_t *statement)
{
	for (int i = 0; i < statement->count; i++)
		*(bool *) found |=
			!!strstr(statement->pairs[i].key, SPANK_PLUGIN);
}

static void check_plugstack(const settings_t *settings, const char *option,
			    diags_t *diags)
{
	const char *path = settings->plugstack.value;
	bool found = false;

	if (!path || *path != '/')
		path = arena_printf(diags->arena, "%s/%s", settings->folder,
				    path ? path : "plugstack.conf");
	keyvalue_skim(path, note_spank, &found);
	if (!found)
		diag_warning(
			diags, (where_t) { path, 0 },
			"sbatch will not know %s; add \"required " STRATA_PLUGINS
			"/" SPANK_PLUGIN "\"",
			option);
}

/* Returns whether the site has a default. */
static bool check_tight(const setting_t *setting, diags_t *diags)
{
	tight_option_t option;
	char *fault = tight_option_of_site(setting->value, &option);

	if (fault)
		diag_error(diags, setting->where, "%s", fault);
	xfree(fault);
	return option.kind;
}

void settings_check(const settings_t *settings, const model_t *model,
		    diags_t *diags)
{
	const setting_t *select = &settings->select_type;
	bool is_tight = check_tight(&settings->scheduler_parameters, diags);

	check_plugin_dir(&settings->plugin_dir, diags);
	check_submit_plugins(&settings->submit_plugins, diags);
	check_topology_plugin(settings, diags);
	refuse_copy(settings, diags);
	if (select->value && strcasecmp(select->value, "select/cons_tres") != 0)
		diag_error(
			diags, select->where,
			"Strata works only with select/cons_tres; set SelectType to that");
	if (!model)
		return;
	if (!model->topology_count &&
	    has_file(diags->arena, settings->folder, "topology.conf"))
		diag_warning(
			diags, settings->topology_plugin.where,
			"topology.conf is not in use; set TopologyPlugin to topology/tree or topology/block, or remove the file");
	check_rings(model, diags);
	config_check_settings(
		model,
		&(needed_settings_t) {
			settings->energy_type.value, settings->node_freq.value,
			settings->prolog_flags.value,
			settings->prep_plugins.value, settings->licences.value,
			settings->accounting_enforce.value },
		diags);
	if (COMPAT_NEEDS_SPANK && model->resource_count)
		check_plugstack(settings, "--resources", diags);
	else if (is_tight)
		check_plugstack(settings, "--tight", diags);
}
