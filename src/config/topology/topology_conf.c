/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads topology.conf. */
#include "config/topology/topology.h"

typedef enum {
	KEY_SWITCH_NAME,
	KEY_SWITCHES,
	KEY_LINK_SPEED,
	KEY_NODES,
	KEY_BLOCK_NAME,
	KEY_BLOCK_SIZES,
	KEY_COUNT,
} conf_key_t;

static const char *const keys[KEY_COUNT] = {
	"SwitchName", "Switches",  "LinkSpeed",
	"Nodes",      "BlockName", "BlockSizes",
};

typedef struct {
	reader_t *reader;
	topology_t *topology;
	bool kind_is_open;
} conf_t;

/* Sorts a line's values by key. Returns false if any pair was faulty. */
static bool gather(diags_t *diags, const statement_t *line, const char **values)
{
	int errors = diags->errors;

	FOR_EACH (const pair_t, pair, line->pairs, line->count) {
		int key = text_among(pair->key, keys, KEY_COUNT);

		if (!pair->value)
			diag_error(
				diags, line->where,
				"\"%.40s\" is not of the form Key=Value; join a list with commas, and start a comment with #",
				pair->key);
		else if (key == NONE)
			diag_error(diags, line->where,
				   "unknown key \"%.40s\"; %s", pair->key,
				   diag_suggest(diags, pair->key, keys,
						KEY_COUNT));
		else if (values[key])
			diag_error(diags, line->where,
				   "%s is given twice on the line; keep one",
				   keys[key]);
		else
			values[key] = pair->value;
	}
	return diags->errors == errors;
}

static bool suits_kind(conf_t *conf, const char **values, where_t where)
{
	for (int key = 0; key < KEY_COUNT; key++) {
		topology_kind_t kind =
			key < KEY_NODES ? TOPOLOGY_TREE : TOPOLOGY_BLOCK;

		if (!values[key] || key == KEY_NODES)
			continue;
		if (conf->kind_is_open)
			conf->topology->kind = kind;
		conf->kind_is_open = false;
		if (kind != conf->topology->kind) {
			diag_error(
				conf->reader->diags, where,
				"%s belongs to topology/%s, which is not the topology in use; remove it or change TopologyPlugin",
				keys[key],
				kind == TOPOLOGY_TREE ? "tree" : "block");
			return false;
		}
	}
	return true;
}

static void read_line(void *context, const statement_t *line)
{
	conf_t *conf = context;
	const char *values[KEY_COUNT] = { 0 };
	bool well_formed = gather(conf->reader->diags, line, values);
	int name_key;

	if (!suits_kind(conf, values, line->where))
		return;
	name_key = conf->topology->kind == TOPOLOGY_TREE ? KEY_SWITCH_NAME
							 : KEY_BLOCK_NAME;
	if (values[KEY_BLOCK_SIZES])
		build_block_sizes(conf->reader, conf->topology,
				  values[KEY_BLOCK_SIZES], line->where);
	if (values[name_key])
		build_unit(conf->reader, conf->topology,
			   &(unit_text_t) {
				   .where = line->where,
				   .name = values[name_key],
				   .nodes = values[KEY_NODES],
				   .children = values[KEY_SWITCHES],
				   .link_speed = values[KEY_LINK_SPEED],
			   });
	else if (well_formed && (line->count > 1 || !values[KEY_BLOCK_SIZES]))
		diag_error(
			conf->reader->diags, line->where,
			"the line has no %s; add it, or end the line above with a backslash",
			keys[name_key]);
}

void read_topology_conf(reader_t *reader, const char *path, conf_use_t use)
{
	where_t where = { arena_strdup(reader->model->arena, path), 0 };
	conf_t conf = {
		.reader = reader,
		.topology = build_topology(reader, "default",
					   use == CONF_BLOCK ? TOPOLOGY_BLOCK
							     : TOPOLOGY_TREE,
					   where),
		.kind_is_open = use == CONF_EITHER,
	};

	reader->model->default_topology = 0;
	if (keyvalue_read(reader, path, read_line, &conf))
		build_finish(reader, conf.topology);
}
