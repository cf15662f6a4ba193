/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What only Slurm can say of a configuration. Its library exits on a fault, so
 * each question is put in a process of its own.
 */
#ifndef STRATA_CLI_CHECK_SLURM_H
#define STRATA_CLI_CHECK_SLURM_H

#include "config/config.h"

/* Reports what Slurm's own parser finds in a slurm.conf. */
void check_with_slurm(const char *path, diags_t *diags);

/*
 * Reports layers that limits and reservations name, and the model lacks. Only
 * this machine's own controller is asked, and it need not be up.
 */
void check_with_controller(const char *path, const config_files_t *files,
			   const model_t *model, diags_t *diags);

#endif
