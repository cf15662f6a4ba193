/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One node's place in a topology: telling it, and changing it. */
#include "topology/topology.h"

/* A field for each level of the whole tree, empty where the node has none. */
static void add_switches(const topology_t *topology, const ints_t *leaves,
			 char **address, char **pattern)
{
	const char **names = xcalloc(topology->unit_count, sizeof(*names));
	int top = 0;

	for (int id = 0; id < topology->unit_count; id++)
		top = MAX(top, topology->units[id].level);
	for (int level = top; level >= 0; level--) {
		int count = 0;
		char *field;

		FOR_EACH (const unit_t, unit, topology->units,
			  topology->unit_count)
			if (unit->level == level &&
			    ints_overlap(leaves, &unit->leaves))
				names[count++] = unit->name;
		field = hosts_join(names, count, false);
		xstrfmtcat(*address, "%s.", field);
		xstrcat(*pattern, "switch.");
		xfree(field);
	}
	xfree(names);
}

int strata_topology_address(const char *name, char *node, char **address,
			    char **pattern)
{
	const topology_t *topology;

	*address = *pattern = NULL;
	site_lock();
	topology = site_topology(name);
	if (topology && topology->unit_count) {
		const topology_t *tree = topology->kind == TOPOLOGY_TREE
						 ? topology
						 : topology->fabric;
		int id = names_find(&site.model->nodes, node);
		const ints_t *units = membership_sets(&topology->members, id);

		if (tree && tree->unit_count)
			add_switches(tree, membership_sets(&tree->members, id),
				     address, pattern);
		if (topology->kind == TOPOLOGY_BLOCK && units->count) {
			xstrfmtcat(*address, "%s.",
				   topology->units[units->at[0]].name);
			xstrcat(*pattern, "block.");
		}
	}
	site_unlock();
	xstrcat(*address, node);
	xstrcat(*pattern, "node");
	return SLURM_SUCCESS;
}

/* Slurm asks this before each move, so it must not need a fresh index. */
char *strata_topology_path(const char *name, const node_record_t *node)
{
	const topology_t *topology;
	char *path = NULL;
	int id, unit = NONE;

	site_lock();
	topology = model_topology(site_load(), name);
	id = names_find(&site.model->nodes, node->name);
	for (int i = 0; topology && unit == NONE && i < topology->unit_count;
	     i++) {
		if (ints_has(&topology->units[i].nodes, id))
			unit = i;
	}
	for (; unit != NONE; unit = topology->units[unit].parent) {
		char *below = path;

		path = xstrdup_printf("%s%s%s", topology->units[unit].name,
				      below ? ":" : "", below ? below : "");
		xfree(below);
	}
	site_unlock();
	return path;
}

static void report_unit(const topology_t *topology, int id,
			unit_changed_fn changed, void *context)
{
	char *nodes =
		hosts_format(&site.model->nodes, &topology->units[id].nodes);

	changed(context, id, &topology->units[id], nodes);
	xfree(nodes);
}

static const char *move(topology_t *topology, int node, const char *path,
			unit_changed_fn changed, void *context)
{
	int count = topology->unit_count;
	bool *had = xcalloc(count + 1, sizeof(bool));
	const char *fault;

	for (int id = 0; id < count; id++)
		had[id] = ints_has(&topology->units[id].nodes, node);
	fault = topology_move_node(topology, node, path);
	for (int id = 0; changed && id < topology->unit_count; id++) {
		if (id >= count)
			report_unit(topology, topology->units[id].parent,
				    changed, context);
		if (id >= count ||
		    had[id] != ints_has(&topology->units[id].nodes, node))
			report_unit(topology, id, changed, context);
	}
	xfree(had);
	return fault;
}

int strata_topology_move(const char *name, const node_record_t *node,
			 const char *path, unit_changed_fn changed,
			 void *context)
{
	const char *fault = NULL;
	topology_t *topology;

	site_lock();
	topology = model_topology(site_load(), name);
	if (topology && topology->kind != TOPOLOGY_FLAT)
		fault = move(topology,
			     names_add(&site.model->nodes, node->name), path,
			     changed, context);
	site_nodes_changed();
	site_unlock();
	if (fault)
		error("Strata: cannot put %s in %s:%s: %s", node->name, name,
		      path, fault);
	return fault ? SLURM_ERROR : SLURM_SUCCESS;
}
