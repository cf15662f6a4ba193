/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The part of a site's configuration that a replay may use. */
#ifndef STRATA_SIMULATE_ALLOWED_H
#define STRATA_SIMULATE_ALLOWED_H

#include "config/diag.h"

/* It names no program, path, port or address. All of it is in one arena. */
typedef struct {
	const char *slurm_conf; /* nodes, partitions and settings */
	const char *scheduler_parameters; /* each after a comma */
	const char *gres_conf;
	const char *topology_conf;
	const char *topology_yaml; /* these two are NULL if there is none */
	const char *resources_yaml;
	const char *own_resources;
	names_t left_out; /* keys of slurm.conf */
} allowed_t;

/* Reads slurm.conf and the files in its folder. Faults go to diags. */
allowed_t *allowed_read(arena_t *arena, const char *slurm_conf,
			const char *folder, diags_t *diags);

#endif
