/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "config/slurm_names.h"

#include "util/gres_text.h"
#include "util/hosts.h"

/* As many as Slurm has. */
#define MOST_IN_A_LINE (2 * 65536)

slurm_names_t slurm_names_create(arena_t *arena)
{
	return (slurm_names_t) { .nodesets.arena = arena,
				 .hostnames.arena = arena,
				 .nodes.arena = arena,
				 .gres.arena = arena };
}

void slurm_names_add_hostname(slurm_names_t *names, const char *hostname,
			      int node)
{
	if (names_add(&names->hostnames, hostname) == names->node_of.count)
		ints_push(names->nodes.arena, &names->node_of, node);
}

void slurm_names_add_nodes(slurm_names_t *names, const char *nodes,
			   const char *hostnames)
{
	names_t hosts = { .arena = names->nodes.arena };
	ints_t node_ids = { 0 }, host_ids = { 0 };
	int64_t allowance = MOST_IN_A_LINE;

	if (!nodes || !hostnames || !strcmp(nodes, hostnames) ||
	    hosts_expand(nodes, &names->nodes, &node_ids, &allowance) ||
	    hosts_expand(hostnames, &hosts, &host_ids, &allowance))
		return;
	for (int i = 0; i < node_ids.count && i < host_ids.count; i++)
		slurm_names_add_hostname(names, hosts.at[host_ids.at[i]],
					 node_ids.at[i]);
}

void slurm_names_add_gres(slurm_names_t *names, const char *text)
{
	arena_t *arena = names->gres.arena;
	char *rest = text ? arena_strdup(arena, text) : NULL;
	gres_item_t item;

	while (gres_text_next(&rest, &item)) {
		names_add(&names->gres, item.name);
		if (item.type)
			names_add(&names->gres,
				  arena_printf(arena, "%s:%s", item.name,
					       item.type));
	}
}

const char *slurm_names_node(const slurm_names_t *names, const char *name)
{
	int host = names_find(&names->hostnames, name);

	return host == NONE || names_find(&names->nodes, name) != NONE
		       ? name
		       : names->nodes.at[names->node_of.at[host]];
}
