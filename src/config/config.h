/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads a configuration into a model, reporting every fault in one pass. */
#ifndef STRATA_CONFIG_CONFIG_H
#define STRATA_CONFIG_CONFIG_H

#include "config/diag.h"
#include "config/slurm_names.h"
#include "config/sources.h"

typedef enum {
	CONF_UNUSED, /* no TopologyPlugin: topology.conf is not read */
	CONF_TREE,
	CONF_BLOCK,
	CONF_EITHER, /* whichever the file describes */
} conf_use_t;

/* A NULL path is a file that does not exist. */
typedef struct {
	const char *topology_conf;
	const char *topology_yaml; /* read in place of topology.conf */
	const char *resources_yaml; /* or strata-resources.yaml */
	const char *stock_resources; /* resources.yaml, which Slurm reads in any
					case */
	conf_use_t conf_use;
	bool topology_elsewhere; /* resources.yaml is being checked alone */
	const slurm_names_t *slurm_names; /* NULL without a slurm.conf */
	sources_t *sources; /* NULL, or gets or gives the texts */
} config_files_t;

/* The path, or NULL if there is certainly no such file. */
const char *config_if_present(const char *path);

/* Slurm's own parser does not read a file of this name. */
#define OWN_RESOURCES "strata-resources.yaml"

/* Sets the files of resources, from the paths that the two would have. */
void config_choose_resources(config_files_t *files, const char *own,
			     const char *stock);

/* Names the files that a folder has, and topology.conf if use requires it. */
config_files_t config_files_in(const char *folder, conf_use_t use,
			       arena_t *arena);

/* The use that a TopologyPlugin setting, or NULL, makes of topology.conf. */
conf_use_t config_conf_use(const char *topology_plugin);

/* Returns NULL if there are errors; otherwise the caller destroys the model. */
model_t *config_load(const config_files_t *files, diags_t *diags);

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
