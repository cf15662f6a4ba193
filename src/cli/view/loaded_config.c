/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/view/view.h"

#include "src/common/pack.h"
#include "src/common/read_config.h"

/* Slurm would wait a minute for a file that is named and not there. */
static bool start_libslurm(void)
{
	const char *named = getenv("SLURM_CONF");

	if (named && access(named, R_OK)) {
		fail(STATUS_FAULT, "cannot read %s, which SLURM_CONF names: %m",
		     named);
		return false;
	}
	slurm_init(NULL);
	return true;
}

/* A file that is not here, or that the user may not read, says nothing. */
static void note_other_files(view_t *view, const config_files_t *in_force)
{
	config_files_t here = config_files_in(
		folder_of(view->arena, compat_slurm_conf_path()),
		config_conf_use(slurm_conf.topology_plugin), view->arena);
	diags_t *diags = diags_create();

	here.sources = sources_create(view->arena);
	here.slurm_names = in_force->slurm_names;
	model_destroy(config_load(&here, diags));
	diags_destroy(diags);
	for (int i = 0; i < here.sources->paths.count; i++) {
		const char *path = here.sources->paths.at[i];

		if (sources_have_text(in_force->sources,
				      here.sources->texts[i]))
			continue;
		names_add(&view->other_files, path);
		fail(STATUS_OK,
		     "note: %s is not what slurmctld has in force, which is used here; scontrol reconfigure loads the controller's files",
		     path);
	}
}

static model_t *load_snapshot(const config_files_t *files, diags_t *diags)
{
	model_t *model = config_load(files, diags);

	if (model)
		return model;
	print_diags(diags, stderr);
	fail(STATUS_FAULT,
	     "this command cannot read what slurmctld has loaded; install the controller's version of Strata here");
	return NULL;
}

static model_t *load_local_files(arena_t *arena, diags_t *diags)
{
	model_t *model = settings_load_model(
		settings_read(arena, compat_slurm_conf_path(), diags), diags);

	if (!model)
		print_diags(diags, stderr);
	fail(STATUS_OK,
	     "%sslurmctld does not send its configuration, as it has no Strata, an older one, or a ring or torus by default; %s",
	     model ? "note: " : "",
	     model ? "the files here are used, and may differ"
		   : "run this where its files are");
	return model;
}

/* Only SlurmUser and root can, on the controller. */
static bool read_saved(arena_t *arena, const snapshot_facts_t *sent,
		       config_files_t *files)
{
	buf_t *file = create_mmap_buf(arena_printf(
		arena, "%s/" SNAPSHOT_FILE, slurm_conf.state_save_location));
	snapshot_facts_t unused;
	config_files_t saved;
	bool is_read = file &&
		       snapshot_read(arena,
				     &(snapshot_t) { get_buf_data(file),
						     size_buf(file) },
				     &saved, &unused) &&
		       snapshot_is_of(sent, saved.sources);

	FREE_NULL_BUFFER(file);
	if (is_read)
		*files = saved;
	return is_read;
}

static model_t *load_quietly(const config_files_t *files)
{
	diags_t *diags = diags_create();
	model_t *model = config_load(files, diags);

	diags_destroy(diags);
	return model;
}

/* The controller sent no text, so the user gets what they can read here. */
static view_t *open_private(arena_t *arena, const config_files_t *sent,
			    const snapshot_facts_t *facts)
{
	diags_t *diags = diags_create();
	const settings_t *settings =
		settings_read(arena, compat_slurm_conf_path(), diags);
	config_files_t files =
		config_files_in(settings->folder, sent->conf_use, arena);
	model_t *model = NULL;
	bool is_whole;
	view_t *view;

	diags_destroy(diags);
	files.slurm_names = &settings->slurm_names;
	files.sources = sources_create(arena);
	if (files.resources_yaml || !sent->resources_yaml)
		model = load_quietly(&files);
	is_whole = model;
	files.resources_yaml = NULL;
	if (!model && !(model = load_quietly(&files)))
		model = model_create();
	view = view_create(arena, model);
	view->resources_hidden = !is_whole && sent->resources_yaml;
	view->is_in_force = is_whole && snapshot_is_of(facts, files.sources);
	if (is_whole && !view->is_in_force)
		fail(STATUS_OK,
		     "note: slurmctld keeps its files private, so those here are used, and they differ");
	return view;
}

static view_t *open_snapshot(arena_t *arena, config_files_t *files,
			     const snapshot_facts_t *facts, diags_t *diags)
{
	model_t *model;
	view_t *view;

	if (facts->is_private && !read_saved(arena, facts, files))
		return open_private(arena, files, facts);
	/* The last good file may name a topology that is gone. */
	files->topology_elsewhere = facts->fault;
	if (!(model = load_snapshot(files, diags)))
		return NULL;
	view = view_create(arena, model);
	view->is_in_force = true;
	note_other_files(view, files);
	return view;
}

view_t *loaded_config_open(arena_t *arena)
{
	snapshot_facts_t facts;
	config_files_t files;
	snapshot_t reply;
	diags_t *diags;
	model_t *model;
	view_t *view = NULL;

	if (!start_libslurm())
		return NULL;
	if (!compat_load_topology_reply(arena, &reply)) {
		fail(STATUS_FAULT, "cannot get the topology from slurmctld: %s",
		     slurm_strerror(errno));
		return NULL;
	}
	diags = diags_create();
	if (snapshot_read(arena, &reply, &files, &facts))
		view = open_snapshot(arena, &files, &facts, diags);
	else if ((model = load_local_files(arena, diags)))
		view = view_create(arena, model);
	diags_destroy(diags);
	if (!view)
		return NULL;
	view->live = true;
	view->fault = facts.fault;
	if (facts.reach && view->model->enforced != NONE)
		reach_apply(view->model,
			    reach_read(arena, view->model, facts.reach));
	return view;
}
