/* SPDX-License-Identifier: GPL-2.0-or-later */
/* TopologyParam=RouteTree: a message fans out along the switches. */
#include "topology/topology.h"

#include "src/plugins/topology/common/common_topo.h"

typedef struct {
	char *name;
	int path[DEEPEST_TREE + 2]; /* from a root down to a leaf, then NONE */
} host_t;

static void find_path(const topology_t *topology, host_t *host)
{
	const ints_t *leaves = membership_sets(
		&topology->members, names_find(&site.model->nodes, host->name));
	int leaf = leaves->count ? leaves->at[0] : NONE, length = 0;

	for (int unit = leaf; unit != NONE; unit = topology->units[unit].parent)
		length++;
	host->path[length] = NONE;
	for (int unit = leaf; unit != NONE; unit = topology->units[unit].parent)
		host->path[--length] = unit;
}

/* The first step at which the paths differ, or NONE if they never do. */
static int find_fork(const host_t *hosts, int count)
{
	for (int step = 0;; step++) {
		for (int i = 1; i < count; i++) {
			if (hosts[i].path[step] != hosts[0].path[step])
				return step;
		}
		if (hosts[0].path[step] == NONE)
			return NONE;
	}
}

/* Returns the number of hops, which Slurm's timeouts grow with. */
static int split_at(const topology_t *topology, const host_t *hosts, int count,
		    int fork, hostlist_t **parts, int *part_count, int width)
{
	int *part_of = xcalloc(topology->unit_count + 1, sizeof(int));
	int levels = 0, largest = 1, hops = 1;

	for (int i = 0; i < count; i++) {
		int unit = hosts[i].path[fork], alone = 0;
		int *part = unit == NONE ? &alone : &part_of[unit];

		if (!*part) {
			parts[(*part_count)++] = hostlist_create(NULL);
			*part = *part_count;
		}
		hostlist_push_host(parts[*part - 1], hosts[i].name);
		largest = MAX(largest, hostlist_count(parts[*part - 1]));
		if (unit != NONE)
			levels = MAX(levels, topology->units[unit].level + 1);
	}
	for (int64_t reach = 1; reach < largest;
	     reach = reach * MAX(width, 2) + 1)
		hops++;
	xfree(part_of);
	return levels + hops;
}

static int split_by_switch(const topology_t *topology, hostlist_t *list,
			   hostlist_t ***parts, int *part_count, int width)
{
	int count = hostlist_count(list), fork, hops = NONE;
	host_t *hosts = xcalloc(count, sizeof(*hosts));
	hostlist_iterator_t *iterator = hostlist_iterator_create(list);

	for (int i = 0; i < count; i++) {
		hosts[i].name = hostlist_next(iterator);
		find_path(topology, &hosts[i]);
	}
	hostlist_iterator_destroy(iterator);
	if ((fork = find_fork(hosts, count)) != NONE) {
		*parts = xcalloc(count, sizeof(hostlist_t *));
		*part_count = 0;
		hops = split_at(topology, hosts, count, fork, *parts,
				part_count, width);
	}
	for (int i = 0; i < count; i++)
		free(hosts[i].name);
	xfree(hosts);
	return hops;
}

static void log_branches(hostlist_t **parts, int count)
{
	char *text = NULL;

	if (!(slurm_conf.debug_flags & DEBUG_FLAG_ROUTE))
		return;
	for (int i = 0; i < count; i++) {
		char *hosts = hostlist_ranged_string_xmalloc(parts[i]);

		xstrfmtcat(text, "%s%s", i ? " and " : "", hosts);
		xfree(hosts);
	}
	info("ROUTE: Strata sends along %s", text);
	xfree(text);
}

int strata_topology_split(hostlist_t *hosts, hostlist_t ***parts, int *count,
			  uint16_t width)
{
	int hops = NONE;

	if (common_topo_route_tree() && hostlist_count(hosts) > 1) {
		const topology_t *topology;

		site_lock();
		topology = topology_switches(site_topology(NULL));
		if (topology)
			hops = split_by_switch(topology, hosts, parts, count,
					       width);
		site_unlock();
	}
	if (hops == NONE)
		return common_topo_split_hostlist_treewidth(hosts, parts, count,
							    width);
	log_branches(*parts, *count);
	return hops;
}
