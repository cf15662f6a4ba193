/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "topology/internal.h"
#include "compat/compat.h"
#include "compat/ctld/ctld.h"
#include "config/lint/lint.h"
#include "format/format.h"

#include <libgen.h>

/* One way to get a model, and what is wrong with it. */
typedef struct {
	config_files_t files;
	model_t *model; /* or NULL */
	diags_t *diags;
	int lost; /* layers that limits and reservations name, and it lacks */
} attempt_t;

/* Node records do not exist yet when the files are first read. */
static slurm_names_t *read_slurm_names(arena_t *arena, bool has_state)
{
	slurm_names_t *names = ARENA_NEW(arena, slurm_names_t, 1);
	slurm_conf_nodeset_t **sets;
	slurm_conf_node_t **lines;
	const node_record_t *node;

	*names = slurm_names_create(arena);
	if (!running_in_slurmctld() && !running_in_slurmd())
		return names;
	for (int i = 0, count = slurm_conf_nodename_array(&lines); i < count;
	     i++) {
		slurm_names_add_nodes(names, lines[i]->nodenames,
				      lines[i]->hostnames, lines[i]->feature);
		slurm_names_add_gres(names, lines[i]->gres);
	}
	for (int i = 0; has_state && (node = next_node(&i)); i++) {
		if (IS_NODE_DYNAMIC_NORM(node))
			slurm_names_add_nodes(names, node->name, NULL,
					      node->features);
	}
	slurm_names_add_gres(names, slurm_conf.gres_plugins);
	slurm_names_add_all(names);
	for (int i = 0, count = slurm_conf_nodeset_array(&sets); i < count; i++)
		slurm_names_add_set(names, sets[i]->name, sets[i]->nodes,
				    sets[i]->feature);
	return names;
}

static const char *path_of(arena_t *arena, const char *name)
{
	return arena_adopt(arena, get_extra_conf_path((char *) name));
}

static config_files_t find_files(arena_t *arena, bool has_state)
{
	config_files_t files = {
		.topology_conf = path_of(arena, "topology.conf"),
		.topology_yaml =
			config_if_present(path_of(arena, "topology.yaml")),
		.conf_use = config_conf_use(slurm_conf.topology_plugin),
		.slurm_names = read_slurm_names(arena, has_state),
	};

	if (running_in_slurmctld()) {
		config_choose_resources(&files, path_of(arena, OWN_RESOURCES),
					path_of(arena, "resources.yaml"));
		files.sources = sources_create(arena);
	}
	return files;
}

static void check_settings(const model_t *model, diags_t *diags)
{
	char *flags = prolog_flags2str(slurm_conf.prolog_flags);

	config_check_settings(
		model,
		&(needed_settings_t) {
			slurm_conf.acct_gather_energy_type,
			arena_printf(diags->arena, "%d",
				     slurm_conf.acct_gather_node_freq),
			flags, slurm_conf.prep_plugins, slurm_conf.licenses,
			slurm_conf.accounting_storage_enforce &
					ACCOUNTING_ENFORCE_QOS
				? "qos"
				: NULL },
		diags);
	xfree(flags);
}

static void check_reservation(void *context, const slurmctld_resv_t *saved)
{
	attempt_t *attempt = context;
	const char *path = attempt->files.resources_yaml;
	char *fault =
		saved->end_time > time(NULL)
			? layers_in_use_check(attempt->model, saved->name,
					      saved->comment, saved->licenses,
					      slurm_conf.licenses)
			: NULL;

	if (fault)
		diag_error(attempt->diags,
			   (where_t) { path ? path : OWN_RESOURCES }, "%s",
			   fault);
	attempt->lost += !!fault;
	xfree(fault);
}

static attempt_t try_files(config_files_t files, diags_t *diags, bool has_state)
{
	attempt_t attempt = { files, config_load(&files, diags), diags };

	if (!attempt.model || !running_in_slurmctld())
		return attempt;
	check_settings(attempt.model, diags);
	if (files.resources_yaml &&
	    !xstrcmp(files.resources_yaml, files.stock_resources))
		config_check_stock_forms(
			&(config_files_t) { .stock_resources =
						    files.stock_resources },
			COMPAT_STOCK_PARSER, diags);
	if (diags->errors) {
		model_destroy(attempt.model);
		attempt.model = NULL;
	} else if (has_state) {
		resv_state_for_each(check_reservation, &attempt);
	}
	return attempt;
}

static bool read_saved(arena_t *arena, config_files_t *files,
		       snapshot_facts_t *facts)
{
	snapshot_t bytes = { 0 };
	bool is_read;

	bytes.at = state_file_read(SNAPSHOT_FILE, &bytes.size);
	is_read = bytes.at && snapshot_read(arena, &bytes, files, facts);
	xfree(bytes.at);
	return is_read;
}

/* The present topology, with the saved resource file, read with these names. */
static void fall_back(attempt_t *best, const config_files_t *saved,
		      const slurm_names_t *names, bool has_state)
{
	config_files_t files = best->files;
	const char *text =
		saved->resources_yaml
			? sources_find(saved->sources, saved->resources_yaml)
			: NULL;
	diags_t *diags = diags_create();
	attempt_t attempt;

	files.resources_yaml = text ? saved->resources_yaml : NULL;
	files.stock_resources = NULL;
	files.topology_elsewhere = true;
	files.slurm_names = names;
	files.sources = sources_create(best->diags->arena);
	if (text)
		sources_add(files.sources, files.resources_yaml, text);
	attempt = try_files(files, diags, has_state);
	diags_destroy(diags);
	if (!attempt.model || (best->model && best->lost <= attempt.lost)) {
		model_destroy(attempt.model);
		return;
	}
	model_destroy(best->model);
	attempt.diags = best->diags;
	*best = attempt;
}

static const char *own_host(arena_t *arena)
{
	char *name = arena_alloc(arena, HOST_NAME_MAX + 1);

	gethostname(name, HOST_NAME_MAX);
	return name;
}

static bool anyone_may_read(arena_t *arena, const char *path)
{
	char *real = realpath(path, NULL);
	char *rest = arena_strdup(arena, real ? real : path);
	struct stat status;
	bool may = !stat(rest, &status) && (status.st_mode & S_IROTH);

	free(real);
	while (may && strcmp(rest = dirname(rest), "/") != 0 &&
	       strcmp(rest, ".") != 0)
		may = !stat(rest, &status) && (status.st_mode & S_IXOTH);
	return may;
}

/* Any user may ask for the snapshot, and the hook is not told who does. */
static bool is_private(arena_t *arena, const sources_t *sources)
{
	bool hides = slurm_conf.private_data & PRIVATE_DATA_NODES;

	for (int i = 0; !hides && i < sources->paths.count; i++)
		hides = !anyone_may_read(arena, sources->paths.at[i]);
	return hides;
}

static const char *first_error(diags_t *diags)
{
	for (int i = 0; i < diags->count; i++) {
		if (diags->at[i].is_error)
			return diag_format(diags, &diags->at[i]);
	}
	return "";
}

loaded_t load_files(bool has_state)
{
	diags_t *diags = diags_create();
	config_files_t files = find_files(diags->arena, has_state), saved;
	snapshot_facts_t facts = { own_host(diags->arena) }, saved_facts;
	bool has_saved = running_in_slurmctld() &&
			 read_saved(diags->arena, &saved, &saved_facts);
	attempt_t best;

	/*
	 * Removing the file lifts the caps; never having had it, as a backup,
	 * must not.
	 */
	if (has_saved && saved.resources_yaml && !files.resources_yaml &&
	    xstrcmp(saved_facts.host, facts.host))
		diag_error(
			diags, (where_t) { saved.resources_yaml },
			"%s had this file, and this controller lacks it; copy it here, or to cap nothing write []",
			saved_facts.host);
	best = try_files(files, diags, has_state);
	if (has_saved && (!best.model || best.lost))
		fall_back(&best, &saved, files.slurm_names, has_state);
	/*
	 * The slip may be in slurm.conf, as when a NodeSet comes to cross a
	 * layer.
	 */
	if (has_saved && (!best.model || best.lost))
		fall_back(&best, &saved, saved.slurm_names, has_state);
	if (best.files.sources != files.sources)
		facts.fault = first_error(diags);
	if (best.files.sources)
		facts.is_private = is_private(diags->arena, best.files.sources);
	return (loaded_t) { best.model, diags, best.files, facts };
}

void load_save(const loaded_t *loaded)
{
	snapshot_t bytes;

	if (loaded->facts.fault)
		return;
	bytes = snapshot_write(&loaded->files,
			       &(snapshot_facts_t) { loaded->facts.host });
	state_file_write(SNAPSHOT_FILE, bytes.at, bytes.size);
	xfree(bytes.at);
}
