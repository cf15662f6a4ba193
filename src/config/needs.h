/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The settings of slurm.conf without which meter and enforce would not work. */
#ifndef STRATA_CONFIG_NEEDS_H
#define STRATA_CONFIG_NEEDS_H

#include "config/diag.h"

/* Each is as slurm.conf has it, or NULL. */
typedef struct {
	const char *energy_type;
	const char *node_freq;
	const char *prolog_flags;
	const char *prep_plugins;
} needed_settings_t;

/* Reports each that is missing, at the key that needs it. */
void needs_check(const model_t *model, const needed_settings_t *settings,
		 diags_t *diags);

#endif
