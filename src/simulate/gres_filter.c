/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "simulate/internal.h"

/* Those of the nodes that are not described, or NULL. */
static const char *undescribed(arena_t *arena, const char *list,
			       const names_t *described)
{
	names_t names = { arena };
	int64_t allowance = MOST_REPLAY_NODES;
	ints_t all = { 0 }, rest = { 0 };

	hosts_expand(list, &names, &all, &allowance);
	for (int i = 0; i < names.count; i++) {
		if (names_find(described, names.at[i]) == NONE)
			ints_push(arena, &rest, i);
	}
	return rest.count ? arena_adopt(arena, hosts_format(&names, &rest))
			  : NULL;
}

static void begin_line(char **text, const char *nodes, const gres_item_t *item)
{
	xstrfmtcat(*text, "NodeName=\"%s\" Name=\"%s\"", nodes, item->name);
	if (item->type)
		xstrfmtcat(*text, " Type=\"%s\"", item->type);
}

/*
 * Shards and MPS are spread over a node's GPUs, which need files for that.
 * slurmctld opens none.
 */
static void add_lines(arena_t *arena, char **text, const node_gres_t *line,
		      const char *lacking)
{
	char *rest = arena_strdup(arena, line->gres);
	int64_t devices = 0;
	gres_item_t item;

	while (gres_text_next(&rest, &item)) {
		if (!strcmp(item.name, "gpu") && lacking && item.count) {
			begin_line(text, lacking, &item);
			xstrfmtcat(*text,
				   " File=/dev/replay[%" PRId64 "-%" PRId64
				   "]\n",
				   devices, devices + item.count - 1);
			devices += item.count;
		} else if (!strcmp(item.name, "shard") ||
			   !strcmp(item.name, "mps")) {
			begin_line(text, line->nodes, &item);
			xstrfmtcat(*text, " Count=%" PRId64 "\n", item.count);
		}
	}
}

const char *gres_filter_fill(arena_t *arena, const node_gres_t *lines,
			     int count, const names_t *described)
{
	char *text = xstrdup("");

	FOR_EACH (const node_gres_t, line, lines, count) {
		if (line->gres)
			add_lines(arena, &text, line,
				  undescribed(arena, line->nodes, described));
	}
	return arena_adopt(arena, text);
}
