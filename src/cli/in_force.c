/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/in_force.h"

#include <errno.h>
#include <unistd.h>

#include "cli/output.h"
#include "cli/settings.h"
#include "compat/client.h"
#include "compat/topology_reply.h"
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
		folder_of(view->arena, settings_default_path()),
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
	const char *path = settings_default_path();
	const settings_t *settings = settings_read(arena, path, diags);
	model_t *model;

	settings_refuse_copy(settings, diags);
	model = diags->errors ? NULL : settings_load_model(settings, diags);
	if (!model)
		print_diags(diags, stderr);
	fail(STATUS_OK,
	     "%sslurmctld does not send its configuration, as it has no Strata, an older one, or a ring or torus by default; %s",
	     model ? "note: " : "",
	     model ? "the files here are used, and may differ"
		   : "run this where its files are");
	return model;
}

view_t *in_force_open(arena_t *arena)
{
	config_files_t files;
	snapshot_t reply;
	diags_t *diags;
	model_t *model;
	view_t *view;
	bool is_sent;

	if (!start_libslurm())
		return NULL;
	if (!compat_load_topology_reply(arena, &reply)) {
		fail(STATUS_FAULT, "cannot get the topology from slurmctld: %s",
		     slurm_strerror(errno));
		return NULL;
	}
	diags = diags_create();
	is_sent = snapshot_read(arena, &reply, &files);
	model = is_sent ? load_snapshot(&files, diags)
			: load_local_files(arena, diags);
	diags_destroy(diags);
	if (!model)
		return NULL;
	view = view_create(arena, model);
	view->live = true;
	view->is_in_force = is_sent;
	if (is_sent)
		note_other_files(view, &files);
	return view;
}
