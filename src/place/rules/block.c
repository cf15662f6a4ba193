/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/rules/rules.h"

int block_level(const topology_t *topology, int nodes)
{
	int level = 0;

	while (level < topology->size_count && topology->sizes[level] < nodes)
		level++;
	return level;
}

int block_span(const topology_t *topology, int level)
{
	return level < topology->size_count ? topology_span(topology, level)
					    : topology->unit_count;
}

groups_t block_groups(const topology_t *topology, int nodes)
{
	int level = block_level(topology, nodes), lower = MAX(level - 1, 0);
	groups_t groups = { topology_span(topology, lower),
			    (int) divide_up(nodes, topology->sizes[lower]) };
	int span = MIN(block_span(topology, level), topology->unit_count);

	return groups.most < divide_up(span, groups.span) ? groups
							  : (groups_t) { 0 };
}

int block_class_floor(const topology_t *topology, int nodes)
{
	int level = block_level(topology, nodes);

	if (!level)
		return 1;
	return nodes - (nodes - 1) % topology->sizes[level - 1];
}

static bool range_may_suffice(const search_t *search, int first, int count)
{
	int64_t lack = search_need(search);

	count = MIN(count, search->supply->leaf_count - first);
	for (int i = 0; i < count && lack > 0; i++)
		lack -= search->supply->leaves[first + i].supply;
	return lack <= 0;
}

void search_blocks(search_t *search, const goal_t *goal, int first, int count)
{
	const topology_t *topology = search->supply->topology;
	int nodes = goal->least - search->supply->nodes;
	int span = block_span(topology, block_level(topology, nodes));
	int end = MIN(first + count, topology->unit_count);

	search_begin(search, goal);
	search->groups = block_groups(topology, nodes);
	/* Groups of one base block are just a limit on the leaves. */
	if (search->groups.span == 1) {
		search->goal.max_leaves =
			MIN(goal->max_leaves, search->groups.most);
		search->groups.span = 0;
	}
	for (int leaf = first; leaf < end && !search_is_over(search);
	     leaf += span) {
		if (!range_may_suffice(search, leaf, span))
			continue;
		search_set_range(search, leaf, span);
		search_scope(search);
	}
}
