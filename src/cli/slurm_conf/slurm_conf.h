/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CLI_SLURM_CONF_SLURM_CONF_H
#define STRATA_CLI_SLURM_CONF_SLURM_CONF_H

#include "compat/client/client.h"
#include "config/parse/parse.h"

/* node_line.c: A node's hardware, as a NodeName line has it. */

/* What is not known is 0 or NULL. */
typedef struct {
	int cpus;
	int boards;
	int sockets; /* once settled, of all boards */
	int cores; /* of a socket */
	int threads;
	const char *gres;
	int sockets_a_board;
	int spare_cores; /* that jobs cannot have */
	const char *features;
} node_line_t;

/* Sets what the statement gives; the text is copied into the arena. */
void node_line_read(arena_t *arena, const statement_t *statement,
		    node_line_t *line);

/* Fills in the rest as Slurm does. */
void node_line_settle(node_line_t *line);

/* settings.c: The parts of slurm.conf that concern Strata. */

typedef struct {
	const char *value; /* NULL if it is not set */
	where_t where;
} setting_t;

typedef struct {
	const char *folder;
	setting_t plugin_dir;
	setting_t submit_plugins;
	setting_t select_type;
	setting_t topology_plugin;
	setting_t topology_param;
	setting_t slurm_user;
	setting_t licences;
	setting_t plugstack;
	setting_t select_parameters;
	setting_t energy_type;
	setting_t node_freq;
	setting_t accounting_enforce;
	setting_t prolog_flags;
	setting_t prep_plugins;
	setting_t scheduler_parameters;
	names_t nodes;
	node_line_t *hardware; /* by those */
	int hardware_count;
	slurm_names_t slurm_names;
} settings_t;

const char *folder_of(arena_t *arena, const char *path);

/* The result lives in the arena. */
settings_t *settings_read(arena_t *arena, const char *path, diags_t *diags);

/* The files beside it, as slurmctld reads them; NULL if diags has any error. */
model_t *settings_load_model(const settings_t *settings, diags_t *diags);

/* Reports the settings that would keep Strata from loading. */
void settings_check(const settings_t *settings, const model_t *model,
		    diags_t *diags);

#endif
