/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The rows of scontrol show topology. Stock clients read what this packs. */
#include "topology/topology.h"

typedef struct {
	char *name;
	char *nodes;
	char *children;
	uint16_t number; /* a switch's level, or a block's index */
	uint32_t figure; /* a switch's link speed, or a block's size */
	bool aggregated;
} topoinfo_row_t;

struct topoinfo {
	topoinfo_row_t *at;
	uint32_t count;
	snapshot_t snapshot; /* follows the rows, where only strata looks */
};

static char *known_nodes(const ints_t *nodes)
{
	bitstr_t *bitmap = bit_alloc(node_record_count);
	char *text;

	site_set_bits(nodes, bitmap);
	text = bitmap2node_name(bitmap);
	FREE_NULL_BITMAP(bitmap);
	return text;
}

static topoinfo_row_t describe_unit(const topology_t *topology, int id)
{
	const unit_t *unit = &topology->units[id];
	bool is_block = topology->kind == TOPOLOGY_BLOCK;
	topoinfo_row_t row = {
		.name = xstrdup(unit->name),
		.nodes = is_block || compat_leaves_as_written()
				 ? xstrdup(unit->nodes_text)
				 : NULL,
		.children = xstrdup(unit->children_text),
		.number = is_block ? id : unit->level,
		.figure = is_block ? (uint32_t) topology->sizes[0]
				   : unit->link_speed,
	};

	if (!row.nodes) {
		arena_t *arena = arena_create();
		ints_t nodes = topology_nodes(topology, id, arena);

		row.nodes = known_nodes(&nodes);
		arena_destroy(arena);
	}
	return row;
}

/* A last group that adds nothing to the size below it is not listed. */
static bool is_aggregate(const topology_t *topology, int first, int level)
{
	return first % topology_span(topology, level) == 0 &&
	       topology->unit_count - first >
		       topology_span(topology, level - 1);
}

static char *aggregate_name(const topology_t *topology, int first, int level)
{
	return hosts_join(&topology->unit_names.at[first],
			  MIN(topology_span(topology, level),
			      topology->unit_count - first),
			  false);
}

/* Listed by size, but numbered by first base block and then by size. */
static void add_aggregates(const topology_t *topology, int level,
			   topoinfo_t *rows)
{
	int number = topology->unit_count;

	for (int first = 0; first < topology->unit_count; first++) {
		for (int other = 1; other < topology->size_count; other++) {
			arena_t *arena;
			ints_t nodes;

			if (!is_aggregate(topology, first, other))
				continue;
			number++;
			if (other != level)
				continue;
			arena = arena_create();
			nodes = topology_block_nodes(
				topology, first, topology_span(topology, level),
				arena);
			rows->at[rows->count++] = (topoinfo_row_t) {
				.name = aggregate_name(topology, first, level),
				.nodes = known_nodes(&nodes),
				.number = number - 1,
				.figure = topology->sizes[level],
				.aggregated = true,
			};
			arena_destroy(arena);
		}
	}
}

topoinfo_t *topoinfo_describe(const topology_t *topology)
{
	topoinfo_t *rows = xmalloc(sizeof(*rows));

	rows->snapshot = site_snapshot();
	if (!topology)
		return rows;
	rows->at = xcalloc(2 * topology->unit_count + MOST_BLOCK_SIZES,
			   sizeof(topoinfo_row_t));
	for (int id = 0; id < topology->unit_count; id++)
		rows->at[rows->count++] = describe_unit(topology, id);
	for (int level = 1; level < topology->size_count; level++)
		add_aggregates(topology, level, rows);
	return rows;
}

ints_t topoinfo_aggregate_nodes(const topology_t *topology, const char *name,
				arena_t *arena)
{
	for (int level = 1; level < topology->size_count; level++) {
		int span = topology_span(topology, level);

		for (int first = 0; first < topology->unit_count;
		     first += span) {
			char *candidate =
				aggregate_name(topology, first, level);
			bool found = !strcmp(candidate, name);

			xfree(candidate);
			if (found)
				return topology_block_nodes(topology, first,
							    span, arena);
		}
	}
	return (ints_t) { 0 };
}

void strata_topoinfo_free(topoinfo_t *rows)
{
	for (uint32_t i = 0; rows && rows->at && i < rows->count; i++) {
		xfree(rows->at[i].name);
		xfree(rows->at[i].nodes);
		xfree(rows->at[i].children);
	}
	if (rows) {
		xfree(rows->at);
		xfree(rows->snapshot.at);
	}
	xfree(rows);
}

void strata_topoinfo_pack(topology_kind_t kind, const topoinfo_t *rows,
			  buf_t *buffer, uint16_t protocol)
{
	bool is_tree = kind == TOPOLOGY_TREE;
	bool sized = !is_tree && compat_rows_have_size(protocol);

	if (kind != TOPOLOGY_FLAT)
		pack32(rows->count, buffer);
	for (uint32_t i = 0; kind != TOPOLOGY_FLAT && i < rows->count; i++) {
		const topoinfo_row_t *row = &rows->at[i];

		if (sized)
			packbool(row->aggregated, buffer);
		pack16(row->number, buffer);
		if (is_tree)
			pack32(row->figure, buffer);
		packstr(row->name, buffer);
		packstr(row->nodes, buffer);
		if (is_tree)
			packstr(row->children, buffer);
		if (sized)
			pack32(row->figure, buffer);
	}
	if (rows->snapshot.size)
		packmem(rows->snapshot.at, rows->snapshot.size, buffer);
}

static int unpack_row(topoinfo_row_t *row, bool is_tree, bool sized,
		      buf_t *buffer)
{
	if (sized)
		safe_unpackbool(&row->aggregated, buffer);
	safe_unpack16(&row->number, buffer);
	if (is_tree)
		safe_unpack32(&row->figure, buffer);
	safe_unpackstr(&row->name, buffer);
	safe_unpackstr(&row->nodes, buffer);
	if (is_tree)
		safe_unpackstr(&row->children, buffer);
	if (sized)
		safe_unpack32(&row->figure, buffer);
	return SLURM_SUCCESS;
unpack_error:
	return SLURM_ERROR;
}

int strata_topoinfo_unpack(topology_kind_t kind, topoinfo_t **rows,
			   buf_t *buffer, uint16_t protocol)
{
	bool is_tree = kind == TOPOLOGY_TREE;
	uint32_t count = 0;

	*rows = xmalloc(sizeof(**rows));
	if (kind != TOPOLOGY_FLAT)
		safe_unpack32(&count, buffer);
	if (count > remaining_buf(buffer))
		goto unpack_error;
	(*rows)->at = xcalloc(count + 1, sizeof(topoinfo_row_t));
	while ((*rows)->count < count) {
		if (unpack_row(&(*rows)->at[(*rows)->count++], is_tree,
			       !is_tree && compat_rows_have_size(protocol),
			       buffer))
			goto unpack_error;
	}
	return SLURM_SUCCESS;
unpack_error:
	strata_topoinfo_free(*rows);
	*rows = NULL;
	return SLURM_ERROR;
}

bool strata_topoinfo_have(const topoinfo_t *rows, const char *unit)
{
	for (uint32_t i = 0; i < rows->count; i++) {
		if (!xstrcmp(rows->at[i].name, unit))
			return true;
	}
	return false;
}

static bool row_has(const topoinfo_row_t *row, const char *nodes)
{
	hostset_t *set =
		row->nodes && *row->nodes ? hostset_create(row->nodes) : NULL;
	bool has = set && hostset_within(set, nodes);

	if (set)
		hostset_destroy(set);
	return has;
}

static char *format_row(topology_kind_t kind, const topoinfo_row_t *row)
{
	char *line = NULL;

	if (kind == TOPOLOGY_TREE)
		xstrfmtcat(line, "SwitchName=%s Level=%u LinkSpeed=%u",
			   row->name, row->number, row->figure);
	else
		xstrfmtcat(line, "%s=%s BlockIndex=%u",
			   row->aggregated ? "AggregatedBlock" : "BlockName",
			   row->name, row->number);
	if (row->nodes)
		xstrfmtcat(line, " Nodes=%s", row->nodes);
	if (row->children)
		xstrfmtcat(line, " Switches=%s", row->children);
	if (kind == TOPOLOGY_BLOCK)
		xstrfmtcat(line, " BlockSize=%u", row->figure);
	return line;
}

char *strata_topoinfo_print(topology_kind_t kind, const topoinfo_t *rows,
			    const char *nodes, const char *unit)
{
	const char *limit = getenv("SLURM_TOPO_LEN");
	int length = limit ? (int) strtol(limit, NULL, 10) : INT_MAX;
	char *text = NULL, *end = NULL;

	FOR_EACH (const topoinfo_row_t, row, rows->at, rows->count) {
		char *line;

		if ((unit && *unit && xstrcmp(row->name, unit)) ||
		    (nodes && *nodes && !row_has(row, nodes)))
			continue;
		line = format_row(kind, row);
		xstrfmtcatat(text, &end, "%.*s\n", length, line);
		xfree(line);
	}
	return text;
}
