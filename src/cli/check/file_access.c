/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/check/check.h"

#include <dirent.h>
#include <grp.h>
#include <pwd.h>
#include <sys/xattr.h>

#define MOST_GROUPS 1024

/* Another case or ending, as in Resources.yml; not a kept copy, as in
 * resources.yaml.old. */
static bool is_meant_as(const char *name, const char *right)
{
	size_t stem = strcspn(right, ".");
	const char *ending = name + MIN(stem, strlen(name));

	return !strncasecmp(name, right, stem) && strcmp(name, right) != 0 &&
	       (!strcasecmp(ending, ".yaml") || !strcasecmp(ending, ".yml"));
}

void check_file_names(const char *folder, const config_files_t *files,
		      diags_t *diags)
{
	const struct {
		const char *name;
		bool is_replaced; /* by a file that is read */
	} known[] = {
		{ "resources.yaml", files->resources_yaml },
		{ OWN_RESOURCES, files->resources_yaml },
		{ "topology.yaml",
		  files->topology_yaml || (files->topology_conf &&
					   files->conf_use != CONF_UNUSED) },
	};
	DIR *listing = opendir(folder);
	const struct dirent *entry;

	while (listing && (entry = readdir(listing))) {
		for (int i = 0; i < COUNT_OF(known); i++) {
			if (is_meant_as(entry->d_name, known[i].name))
				diag_add(
					diags,
					known[i].is_replaced ? DIAG_NOTE
							     : DIAG_ERROR,
					(where_t) { arena_printf(diags->arena,
								 "%s/%s",
								 folder,
								 entry->d_name),
						    0 },
					"nothing reads a file of this name, so it has no effect; name it %s",
					known[i].name);
		}
	}
	if (listing)
		closedir(listing);
}

static bool is_member(const struct passwd *user, gid_t group)
{
	gid_t groups[MOST_GROUPS];
	int count = MOST_GROUPS;

	getgrouplist(user->pw_name, user->pw_gid, groups, &count);
	for (int i = 0; i < MIN(count, MOST_GROUPS); i++) {
		if (groups[i] == group)
			return true;
	}
	return false;
}

/* An access list is taken on trust. */
static bool may_read(const struct passwd *user, const char *path)
{
	struct stat status;

	if (!user->pw_uid || stat(path, &status) ||
	    getxattr(path, "system.posix_acl_access", NULL, 0) > 0)
		return true;
	if (status.st_uid == user->pw_uid)
		return status.st_mode & S_IRUSR;
	return status.st_mode &
	       (is_member(user, status.st_gid) ? S_IRGRP : S_IROTH);
}

void check_file_modes(const sources_t *sources, const char *slurm_user,
		      diags_t *diags)
{
	char *end = NULL;
	uid_t number = slurm_user ? strtoul(slurm_user, &end, 10) : 0;
	const struct passwd *user =
		end && *end ? getpwnam(slurm_user) : getpwuid(number);

	for (int i = 0; user && i < sources->paths.count; i++) {
		if (!may_read(user, sources->paths.at[i]))
			diag_error(
				diags, (where_t) { sources->paths.at[i], 0 },
				"SlurmUser %s may not read this file; change its mode or owner",
				user->pw_name);
	}
}
