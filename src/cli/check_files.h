/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Files that slurmctld would not read: for their names, or their permissions.
 */
#ifndef STRATA_CLI_CHECK_FILES_H
#define STRATA_CLI_CHECK_FILES_H

#include "config/config.h"

void check_file_names(const char *folder, const config_files_t *files,
		      diags_t *diags);

/* Says nothing of a user that this machine lacks. */
void check_file_modes(const sources_t *sources, const char *slurm_user,
		      diags_t *diags);

#endif
