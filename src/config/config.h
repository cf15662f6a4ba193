/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_CONFIG_CONFIG_H
#define STRATA_CONFIG_CONFIG_H

#include "model/model.h"

/* diag.c: Faults in the configuration, collected for the caller to report. */

typedef struct {
	bool is_error;
	where_t where; /* line 0: the file as a whole */
	const char *text; /* what is wrong; how to mend it */
	bool is_note; /* less than a warning */
} diag_t;

typedef struct {
	arena_t *arena;
	diag_t *at;
	int count;
	int errors;
	int warnings;
	int notes;
} diags_t;

diags_t *diags_create(void);
void diags_destroy(diags_t *diags);

typedef enum {
	DIAG_NOTE,
	DIAG_WARNING,
	DIAG_ERROR
} severity_t;

void diag_add(diags_t *diags, severity_t severity, where_t where,
	      const char *format, ...) PRINTF(4, 5);
#define diag_error(diags, ...) diag_add(diags, DIAG_ERROR, __VA_ARGS__)
#define diag_warning(diags, ...) diag_add(diags, DIAG_WARNING, __VA_ARGS__)
#define diag_note(diags, ...) diag_add(diags, DIAG_NOTE, __VA_ARGS__)

/* Orders the faults by file and line. */
void diags_sort(diags_t *diags);

/* "file:line: error: text", owned by diags. */
const char *diag_format(diags_t *diags, const diag_t *diag);

/* Ends a message about an unknown word: the nearest known one, or them all. */
const char *diag_suggest(diags_t *diags, const char *word,
			 const char *const *known, int count);

/* An abbreviated hostlist for a message, owned by diags. */
const char *diag_hosts(diags_t *diags, const names_t *names, const ints_t *ids);

/* sources.c: A configuration's texts, kept so that it can be read elsewhere. */

typedef struct {
	names_t paths; /* all its memory is this arena's */
	const char **texts; /* by those, without comments */
	bool is_complete; /* so readers take these, and open no file */
} sources_t;

sources_t *sources_create(arena_t *arena);

/* Keeps a copy, unless it has the path. Lines keep their numbers. */
void sources_add(sources_t *sources, const char *path, const char *text);

/* The text, or NULL. */
const char *sources_find(const sources_t *sources, const char *path);

/* Whether some file, of any name, has this text. */
bool sources_have_text(const sources_t *sources, const char *text);

/* slurm_names.c: The names in slurm.conf that other files may use. */

#define ALL_NODES "ALL"

typedef struct {
	const char *nodes;
	const char *features; /* or NULL */
} named_line_t;

typedef struct {
	named_line_t *lines; /* of NodeName; a snapshot has none */
	int line_count;
	names_t nodesets; /* and ALL */
	const char **set_nodes; /* by those: a hostlist; NULL if unknown */
	names_t hostnames; /* each NodeHostname that is not its node's name */
	ints_t node_of; /* by hostname: the first such node, in nodes */
	names_t nodes; /* those that have such a hostname */
	names_t gres; /* name, and name:type */
} slurm_names_t;

/* All its memory is the arena's. */
slurm_names_t slurm_names_create(arena_t *arena);

/* Adds a NodeName line's two hostlists. One that is at fault adds nothing. */
void slurm_names_add_nodes(slurm_names_t *names, const char *nodes,
			   const char *hostnames, const char *features);

/* After all nodes: adds ALL, or a NodeSet of a hostlist, a feature or both. */
void slurm_names_add_all(slurm_names_t *names);
void slurm_names_add_set(slurm_names_t *names, const char *name,
			 const char *nodes, const char *feature);

/* The same, for a set that has been worked out. */
void slurm_names_put_set(slurm_names_t *names, const char *name,
			 const char *nodes);

/* The id of the set that has this name, or NONE. */
int slurm_names_find_set(const slurm_names_t *names, const char *name);

/* The node is one of nodes. A hostname keeps its first. */
void slurm_names_add_hostname(slurm_names_t *names, const char *hostname,
			      int node);

/* Adds those of GresTypes, or of a node's Gres=. The text may be NULL. */
void slurm_names_add_gres(slurm_names_t *names, const char *text);

/* The name of the node that has this hostname; otherwise the name itself. */
const char *slurm_names_node(const slurm_names_t *names, const char *name);

/* config.c: Reads a configuration into a model, reporting all faults. */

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
	const char *stock_resources; /* resources.yaml, which Slurm reads too */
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
 * snapshot.c: All that config_load() was given, as bytes that slurmctld saves,
 * and sends to the strata command. doc/formats.md defines them.
 */

/* In StateSaveLocation: the snapshot of the last files that had no errors. */
#define SNAPSHOT_FILE "strata_config"

typedef struct {
	char *at;
	size_t size;
} snapshot_t;

/* What a snapshot says besides the files. Any text may be NULL. */
typedef struct {
	const char *host; /* of the controller that saved it */
	const char *fault; /* why it has the last good resource file */
	const char *reach; /* as reach_write() gives it */
	bool is_private; /* it has digests in place of texts, and no names */
	names_t digests;
} snapshot_facts_t;

/* Of files loaded with sources and names. The caller xfrees the bytes. */
snapshot_t snapshot_write(const config_files_t *files,
			  const snapshot_facts_t *facts);

/*
 * Reads the snapshot with which the bytes end, into the arena. False if they
 * end otherwise.
 */
bool snapshot_read(arena_t *arena, const snapshot_t *bytes,
		   config_files_t *files, snapshot_facts_t *facts);

/* Whether a private snapshot was made of just these texts. */
bool snapshot_is_of(const snapshot_facts_t *facts, const sources_t *sources);

#endif
