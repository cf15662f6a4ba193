/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CLI_CHECK_CHECK_H
#define STRATA_CLI_CHECK_CHECK_H

#include "cli/slurm_conf/slurm_conf.h"
#include "config/config.h"

/* child.c: Work in a process of its own, for a few seconds at most. */

typedef struct {
	const char **lines; /* that it wrote to standard error */
	int count;
	bool has_failed;
} child_output_t;

/* The path may be NULL. The lines live in the arena. */
child_output_t run_apart(arena_t *arena, const char *slurm_conf_path,
			 void (*work)(const void *), const void *argument);

/*
 * installed.c: Whether this machine's slurmctld and slurmd would load the
 * plugins in PluginDir. Says nothing of what this machine lacks.
 */

void check_installed(const settings_t *settings, diags_t *diags);

/* file_access.c: Files whose names or modes keep slurmctld from them. */

void check_file_names(const char *folder, const config_files_t *files,
		      diags_t *diags);

/* Says nothing of a user that this machine lacks. */
void check_file_modes(const sources_t *sources, const char *slurm_user,
		      diags_t *diags);

/*
 * slurm_verdict.c: What only Slurm can say of a configuration. Its library
 * exits on a fault, so each question is put in a process of its own.
 */

/* Reports what Slurm's own parser finds in a slurm.conf. */
void check_with_slurm(const char *path, diags_t *diags);

/*
 * Reports layers that limits and reservations name, and the model lacks. Only
 * this machine's own controller is asked, and it need not be up.
 */
void check_with_controller(const char *path, const config_files_t *files,
			   const model_t *model, diags_t *diags);

#endif
