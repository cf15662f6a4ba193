/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Looks at the form of a YAML file: its kind, and what Slurm would stop on. */
#include "config/topology/topology.h"
#include "config/lint/lint.h"

#define STOPS "Slurm's own parser stops on "
#define RENAME "name the file " OWN_RESOURCES

typedef struct {
	diags_t *diags;
	stock_parser_t parser;
	reader_t *reader; /* of the file at hand */
} forms_t;

static const item_t *value_of(const item_t *map, const char *key)
{
	for (int i = 0; map && map->kind == ITEM_MAP && i < map->count;
	     i += 2) {
		if (!xstrcmp(map->at[i]->text, key))
			return map->at[i + 1];
	}
	return NULL;
}

static int length_of(const item_t *list)
{
	return list && list->kind == ITEM_LIST ? list->count : 0;
}

static void check_number(const forms_t *forms, const item_t *item)
{
	if (item && item->text && item->text[strspn(item->text, "-0123456789")])
		diag_add(forms->diags,
			 forms->parser ? DIAG_ERROR : DIAG_WARNING, item->where,
			 STOPS "%.40s, from Slurm 25.05 on; " RENAME,
			 item->text);
}

static void check_entries(const forms_t *forms, const item_t *entries)
{
	for (int i = 0; i < length_of(entries); i++)
		check_number(forms, value_of(entries->at[i], "value"));
}

static void check_mode(const forms_t *forms, const item_t *mode)
{
	if (forms->parser == STOCK_PARSER_TWO_MODES && mode &&
	    !xstrcasecmp(mode->text, "MODE_3"))
		diag_warning(
			forms->diags, mode->where,
			"Slurm 25.05 logs an error for MODE_3, and without Strata takes it for a plain licence; " RENAME);
}

static void check_resource(const forms_t *forms, const item_t *resource)
{
	const item_t *layers = value_of(resource, "layers");

	check_mode(forms, value_of(resource, "mode"));
	check_entries(forms, value_of(resource, "variables"));
	for (int i = 0; i < length_of(layers); i++) {
		check_number(forms, value_of(layers->at[i], "count"));
		check_entries(forms, value_of(layers->at[i], "base"));
		if (forms->parser && !value_of(layers->at[i], "nodes"))
			diag_error(
				forms->diags, layers->at[i]->where,
				STOPS
				"a layer without nodes; list them, or " RENAME);
	}
}

static void check_units(diags_t *diags, const item_t *units)
{
	for (int i = 0; i < length_of(units); i++) {
		if (length_of(value_of(units->at[i], "nodes")) ||
		    length_of(value_of(units->at[i], "children")))
			diag_error(diags, units->at[i]->where,
				   STOPS
				   "a list here; write one hostlist string");
	}
}

static void check_topology(const forms_t *forms, const item_t *topology)
{
	diags_t *diags = forms->diags;
	const item_t *block = value_of(topology, "block");
	const item_t *sizes = value_of(block, "block_sizes");

	check_rings(forms->reader, value_of(topology, "ring"));
	check_tori(forms->reader, value_of(topology, "torus3d"));
	if (!forms->parser)
		return;
	check_units(diags, value_of(value_of(topology, "tree"), "switches"));
	check_units(diags, value_of(block, "blocks"));
	if (sizes && sizes->kind == ITEM_SCALAR && strchr(sizes->text, ','))
		diag_error(diags, sizes->where,
			   STOPS "block_sizes as a string; write a list");
}

static void check_file(const char *path, forms_t *forms, bool may_be_empty,
		       void (*check_entry)(const forms_t *, const item_t *))
{
	diags_t *diags = forms->diags;
	/* Syntax errors are config_load()'s to report. */
	reader_t reader = reader_open(diags_create());
	const item_t *root = document_read(&reader, path);

	if (root && !root->count && !may_be_empty)
		diag_error(diags, root->where,
			   STOPS
			   "a file that defines nothing; remove the file");
	if (reader.alias.line && forms->parser)
		diag_error(diags, reader.alias,
			   STOPS "YAML aliases; write the values out");
	diags_destroy(reader.diags);
	reader.diags = diags;
	forms->reader = &reader;
	for (int i = 0; i < length_of(root); i++)
		check_entry(forms, root->at[i]);
	forms->reader = NULL;
	reader_close(&reader);
}

void config_check_stock_forms(const config_files_t *files,
			      stock_parser_t parser, diags_t *diags)
{
	forms_t forms = { diags, parser };

	if (files->topology_yaml)
		check_file(files->topology_yaml, &forms, !parser,
			   check_topology);
	if (files->stock_resources)
		check_file(files->stock_resources, &forms, true,
			   check_resource);
}

bool config_has_resources(const char *path)
{
	reader_t reader = reader_open(diags_create());
	const item_t *root = document_read(&reader, path);
	bool found = length_of(root) && (value_of(root->at[0], "resource") ||
					 value_of(root->at[0], "layers"));

	diags_destroy(reader.diags);
	reader_close(&reader);
	return found;
}
