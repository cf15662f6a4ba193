/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Questions about which nodes are in which switches and blocks. */
#include "topology/topology.h"

void strata_topology_loaded(topology_kind_t kind)
{
	site.topology_loaded[kind] = true;
}

topology_kind_t strata_topology_default_kind(topology_kind_t otherwise)
{
	char *yaml = get_extra_conf_path("topology.yaml");
	topology_kind_t kind = otherwise;

	if (config_if_present(yaml)) {
		const topology_t *topology;

		site_lock();
		topology = model_topology(site_load(), NULL);
		kind = topology && topology->kind != TOPOLOGY_FOREIGN
			       ? topology->kind
			       : TOPOLOGY_FLAT;
		site_unlock();
	}
	if (kind != otherwise && running_in_slurmctld())
		info("%s:1: warning: the default topology is not of the kind that TopologyPlugin names, so clients without Strata cannot show it; make them agree",
		     yaml);
	xfree(yaml);
	return kind;
}

void strata_topology_build(void)
{
	if (running_in_slurmctld() && !site.select_loaded)
		fatal("Strata: its topology plugin is loaded but not its select plugin; set SelectType=select/cons_tres, and put Strata's folder first in PluginDir");
	site_lock();
	site_begin_startup();
	site_load();
	site_nodes_changed();
	site_unlock();
}

int strata_topology_get(const char *name, topology_data_t type, uint32_t plugin,
			void *data)
{
	const topology_t *topology;
	int rc = SLURM_SUCCESS;

	site_lock();
	topology = site_topology(name);
	if (type == TOPO_DATA_REC_CNT) {
		*(int *) data = topology ? topology->unit_count : 0;
	} else if (type == TOPO_DATA_TOPOLOGY_PTR) {
		dynamic_plugin_data_t *result = xmalloc(sizeof(*result));

		result->plugin_id = plugin;
		result->data = topoinfo_describe(topology);
		*(dynamic_plugin_data_t **) data = result;
	} else {
		rc = SLURM_ERROR;
	}
	site_unlock();
	return rc;
}

void strata_topology_widen(const char *name, bitstr_t *nodes)
{
	const topology_t *topology;

	site_lock();
	if ((topology = site_topology(name))) {
		bitstr_t *given = bit_copy(nodes);

		FOR_EACH (const unit_t, unit, topology->units,
			  topology->unit_count) {
			if (site_count_bits(&unit->nodes, given))
				site_set_bits(&unit->nodes, nodes);
		}
		FREE_NULL_BITMAP(given);
	}
	site_unlock();
}

static bitstr_t *make_bitmap(const topology_t *topology, const char *unit)
{
	int id = names_find(&topology->unit_names, unit);
	arena_t *arena = arena_create();
	ints_t nodes =
		id != NONE ? topology_nodes(topology, id, arena)
			   : topoinfo_aggregate_nodes(topology, unit, arena);
	bitstr_t *bitmap = NULL;

	if (id != NONE || nodes.count) {
		bitmap = bit_alloc(node_record_count);
		site_set_bits(&nodes, bitmap);
	}
	arena_destroy(arena);
	return bitmap;
}

bitstr_t *strata_topology_bitmap(const char *name, const char *unit)
{
	const topology_t *topology;
	bitstr_t *bitmap = NULL;

	site_lock();
	if ((topology = site_topology(name)) &&
	    (bitmap = make_bitmap(topology, unit))) {
		bitstr_t **kept = site_kept_bitmap(unit);

		/* Another thread may be reading the one that is kept. */
		if (*kept)
			FREE_NULL_BITMAP(bitmap);
		else
			*kept = bitmap;
		bitmap = *kept;
	}
	site_unlock();
	return bitmap;
}

/* By unit: its number among the leaves or base blocks, from 1. */
static uint32_t *number_leaves(const topology_t *topology)
{
	uint32_t *numbers = xcalloc(topology->unit_count + 1, sizeof(*numbers));
	uint32_t count = 0;

	for (int id = 0; id < topology->unit_count; id++)
		numbers[id] = topology->units[id].level ? 0 : ++count;
	return numbers;
}

bool strata_topology_rank_nodes(const char *name, topology_kind_t by)
{
	const topology_t *topology;
	bool ranked;

	if (!xstrcasestr(slurm_conf.topology_param,
			 by == TOPOLOGY_BLOCK ? "BlockAsNodeRank"
					      : "SwitchAsNodeRank"))
		return false;
	site_lock();
	site_begin_startup();
	site_load();
	topology = site_topology(name);
	if (topology && topology->kind != by)
		topology = topology->fabric;
	ranked = topology && topology->unit_count;
	if (ranked) {
		uint32_t *numbers = number_leaves(topology);
		node_record_t *node;

		for (int i = 0; (node = next_node(&i)); i++) {
			const ints_t *units = membership_sets(
				&topology->members,
				names_find(&site.model->nodes, node->name));

			if (units->count)
				node->node_rank =
					numbers[units->at[units->count - 1]];
		}
		xfree(numbers);
	}
	site_unlock();
	return ranked;
}

/* Slurm numbers leaves from 1 and blocks from 0. */
static void add_ranks(const topology_t *topology, const ints_t *ids, int shift,
		      uint32_t *ranks)
{
	uint32_t *numbers = number_leaves(topology);

	for (int i = 0; i < ids->count; i++) {
		const ints_t *units =
			membership_sets(&topology->members, ids->at[i]);

		if (units->count)
			ranks[i] |= ((numbers[units->at[0]] -
				      (topology->kind == TOPOLOGY_BLOCK)) &
				     UINT16_MAX)
				    << shift;
	}
	xfree(numbers);
}

void strata_topology_rank_tasks(const char *name, bitstr_t *nodes, int shift,
				uint32_t *ranks)
{
	const topology_t *topology;

	site_lock();
	if ((topology = site_topology(name))) {
		ints_t ids = site_nodes_in(nodes);

		if (topology->fabric)
			add_ranks(topology->fabric, &ids, shift, ranks);
		add_ranks(topology, &ids, topology->fabric ? 0 : shift, ranks);
		xfree(ids.at);
	}
	site_unlock();
}

/* The unavailable nodes, and the size of each broken full-length block. */
static uint32_t score_blocks(const topology_t *topology, bitstr_t *available)
{
	int counted[MOST_BLOCK_SIZES] = { 0 };
	uint32_t score = 0;

	for (int id = 0; id < topology->unit_count; id++) {
		const ints_t *nodes = &topology->units[id].nodes;
		int free = site_count_bits(nodes, available);

		score += site_count_bits(nodes, NULL) - free;
		for (int level = 0;
		     free < topology->sizes[0] && level < topology->size_count;
		     level++) {
			int span = topology_span(topology, level);
			int end = (id / span + 1) * span;

			if (end <= topology->unit_count && end > counted[level])
				score += topology->sizes[level];
			counted[level] = end;
		}
	}
	return score;
}

uint32_t strata_topology_fragmentation(const char *name, bitstr_t *available)
{
	const topology_t *topology;
	uint32_t score = 0;

	site_lock();
	topology = site_topology(name);
	if (topology && topology->kind == TOPOLOGY_BLOCK)
		score = score_blocks(topology, available);
	site_unlock();
	return score;
}
