/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_TOPOLOGY_INTERNAL_H
#define STRATA_TOPOLOGY_INTERNAL_H

#include "config/config.h"

/*
 * load.c: Reads the files for a daemon or a client. A slip in the resource file
 * must not stop slurmctld, so that goes on with the last file that had no
 * errors.
 */

typedef struct {
	model_t *model; /* NULL if there is no good configuration */
	diags_t *diags; /* about the present files; the rest is in its arena */
	config_files_t files; /* that the model was read from */
	snapshot_facts_t facts;
} loaded_t;

/*
 * has_state says that slurmctld has loaded its nodes, so that its saved
 * reservations can be read. The caller destroys the model and the diags.
 */
loaded_t load_files(bool has_state);

/* Keeps the files for a later fall-back, unless they are one. */
void load_save(const loaded_t *loaded);

#endif
