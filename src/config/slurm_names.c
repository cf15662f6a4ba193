/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "config/config.h"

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
			   const char *hostnames, const char *features)
{
	names_t hosts = { .arena = names->nodes.arena };
	ints_t node_ids = { 0 }, host_ids = { 0 };
	int64_t allowance = MOST_IN_A_LINE;

	if (nodes)
		*ARENA_PUSH(hosts.arena, names->lines, names->line_count) =
			(named_line_t) { arena_strdup(hosts.arena, nodes),
					 arena_strdup(hosts.arena, features) };
	if (!nodes || !hostnames || !strcmp(nodes, hostnames) ||
	    hosts_expand(nodes, &names->nodes, &node_ids, &allowance) ||
	    hosts_expand(hostnames, &hosts, &host_ids, &allowance))
		return;
	for (int i = 0; i < node_ids.count && i < host_ids.count; i++)
		slurm_names_add_hostname(names, hosts.at[host_ids.at[i]],
					 node_ids.at[i]);
}

void slurm_names_put_set(slurm_names_t *names, const char *name,
			 const char *nodes)
{
	arena_t *arena = names->nodesets.arena;
	int count = names->nodesets.count;

	if (names_add(&names->nodesets, name) == count)
		*ARENA_PUSH(arena, names->set_nodes, count) =
			arena_strdup(arena, nodes);
}

static void put_lines(slurm_names_t *names, const char *name, bool takes_all,
		      const char *nodes, const char *feature)
{
	char *text = NULL, *end = NULL;

	for (int i = 0; i < names->line_count; i++) {
		if (takes_all ||
		    (feature && text_lists(names->lines[i].features, feature)))
			xstrfmtcatat(text, &end, "%s%s", text ? "," : "",
				     names->lines[i].nodes);
	}
	if (nodes && !takes_all)
		xstrfmtcatat(text, &end, "%s%s", text ? "," : "", nodes);
	slurm_names_put_set(names, name, text ? text : "");
	xfree(text);
}

void slurm_names_add_all(slurm_names_t *names)
{
	put_lines(names, ALL_NODES, true, NULL, NULL);
}

void slurm_names_add_set(slurm_names_t *names, const char *name,
			 const char *nodes, const char *feature)
{
	if ((feature && strpbrk(feature, "&|,[(*")) || xstrchr(nodes, '{'))
		slurm_names_put_set(names, name, NULL);
	else
		put_lines(names, name, !xstrcasecmp(nodes, ALL_NODES), nodes,
			  feature);
}

int slurm_names_find_set(const slurm_names_t *names, const char *name)
{
	return names_find(&names->nodesets,
			  strcasecmp(name, ALL_NODES) ? name : ALL_NODES);
}

void slurm_names_add_gres(slurm_names_t *names, const char *text)
{
	arena_t *arena = names->gres.arena;
	char *rest = arena_strdup(arena, text);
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
