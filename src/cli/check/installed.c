/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/check/check.h"
#include "compat/version.h"

#include "src/common/pack.h"

#define VERSION_FORMAT "%15[0-9.]"

typedef struct {
	char text[16]; /* such as 24.11.5; empty if it is not known */
} version_t;

static const char *in_folder(arena_t *arena, const char *folder,
			     const char *name)
{
	return arena_printf(arena, "%s/%s", folder, name);
}

/* NULL if this machine has none of them. */
static const char *first_with(arena_t *arena, const char *folders,
			      const char *name)
{
	char *rest = arena_strdup(arena, folders);

	for (const char *folder; (folder = strsep(&rest, ":"));) {
		if (*folder == '/' &&
		    !access(in_folder(arena, folder, name), F_OK))
			return folder;
	}
	return NULL;
}

/* The library is not loaded: a file that is being checked must run no code. */
static version_t built_for(const char *library)
{
	buf_t *file = create_mmap_buf(library);
	const char *at = file ? get_buf_data(file) : NULL;
	const char *end = file ? at + size_buf(file) : NULL;
	version_t version = { "" };

	if (at && (at = memmem(at, end - at, BUILT_FOR, strlen(BUILT_FOR))) &&
	    memchr(at, '\0', end - at))
		sscanf(at, BUILT_FOR VERSION_FORMAT, version.text);
	FREE_NULL_BUFFER(file);
	return version;
}

/* A user's PATH often lacks sbin. */
static const char *find_daemon(arena_t *arena, const char *name)
{
	const char *path = getenv("PATH");
	const char *folder = first_with(
		arena,
		arena_printf(arena, "%s:" SLURM_DAEMONS, path ? path : ""),
		name);

	return folder ? in_folder(arena, folder, name) : NULL;
}

static void print_version(const void *program)
{
	dup2(STDERR_FILENO, STDOUT_FILENO);
	execl(program, program, "-V", NULL);
}

static version_t version_of(arena_t *arena, const char *program)
{
	child_output_t output = run_apart(arena, NULL, print_version, program);
	version_t version = { "" };

	for (int i = 0; !*version.text && i < output.count; i++)
		sscanf(output.lines[i], "slurm%*[^0-9]" VERSION_FORMAT,
		       version.text);
	return version;
}

typedef struct {
	const char *name;
	const char *plugin; /* that only its package has */
	const char *package;
	bool needs_plugin;
} daemon_t;

/* A machine may have a daemon that it never runs, so this is no error. */
static void check_package(const daemon_t *daemon, const char *folder,
			  where_t where, diags_t *diags)
{
	if (daemon->needs_plugin &&
	    access(in_folder(diags->arena, folder, daemon->plugin), F_OK))
		diag_warning(
			diags, where,
			"%s would not start here, since %s lacks %s; install the package %s",
			daemon->name, folder, daemon->plugin, daemon->package);
}

void check_installed(const settings_t *settings, diags_t *diags)
{
	arena_t *arena = diags->arena;
	where_t where = settings->plugin_dir.where;
	const char *folder =
		first_with(arena, settings->plugin_dir.value, "libstrata.so");
	const daemon_t daemons[] = {
		{ "slurmctld", "job_submit_strata.so", "slurm-strata", true },
		{ "slurmd", "prep_strata.so", "slurm-strata-slurmd",
		  xstrstr(settings->prep_plugins.value, "strata") },
	};
	version_t built;

	if (!folder)
		return;
	built = built_for(in_folder(arena, folder, "libstrata.so"));
	FOR_EACH (const daemon_t, daemon, daemons, COUNT_OF(daemons)) {
		const char *program = find_daemon(arena, daemon->name);
		version_t installed;

		if (!program)
			continue;
		check_package(daemon, folder, where, diags);
		installed = version_of(arena, program);
		if (*built.text && *installed.text &&
		    strcmp(built.text, installed.text) != 0)
			diag_error(
				diags, where,
				"the plugins in %s were built for Slurm %s, but %s is %s and would refuse them; before it restarts, build Strata for Slurm %s with auxdir/package, and install that",
				folder, built.text, program, installed.text,
				installed.text);
	}
}
