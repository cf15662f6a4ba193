/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CONFIG_LINT_LINT_H
#define STRATA_CONFIG_LINT_LINT_H

#include "config/config.h"

/* slurm_settings.c: What the resources need of slurm.conf. */

/* Each is as slurm.conf has it, or NULL. */
typedef struct {
	const char *energy_type;
	const char *node_freq;
	const char *prolog_flags;
	const char *prep_plugins;
	const char *licences;
	const char *accounting_enforce;
} needed_settings_t;

/* Reports each that is missing, at the key that needs it. */
void config_check_settings(const model_t *model,
			   const needed_settings_t *settings, diags_t *diags);

/*
 * Warns of nodes that the files name and the cluster lacks, and of the
 * cluster's nodes that a topology or resource leaves out.
 */
void config_check_nodes(const model_t *model, const names_t *cluster,
			diags_t *diags);

/* Warns of, or notes, what loads but may not be what was meant. */
void config_check_intent(const model_t *model, diags_t *diags);

/* What reads the YAML files in Slurm itself. */
typedef enum {
	STOCK_PARSER_NONE,
	STOCK_PARSER_TWO_MODES,
	STOCK_PARSER_ALL_MODES
} stock_parser_t;

/*
 * Reports forms that Strata reads, but that stop Slurm's parser from 25.05.
 * Unless Slurm has that parser, it only warns of units. Rings and tori are
 * checked in any case.
 */
void config_check_stock_forms(const config_files_t *files,
			      stock_parser_t parser, diags_t *diags);

/* Whether a YAML file of any name is a resources.yaml. */
bool config_has_resources(const char *path);

#endif
