/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/rules/rules.h"

int search_tree(search_t *search, const goal_t *goal)
{
	const topology_t *topology = search->supply->topology;
	int top = NONE;

	search_begin(search, goal);
	for (int i = 0; i < topology->scopes.count && !search_is_over(search);
	     i++) {
		const unit_t *unit = &topology->units[topology->scopes.at[i]];

		if ((top != NONE && unit->level > topology->units[top].level) ||
		    (goal->max_levels && unit->level >= goal->max_levels))
			break;
		if (!search_may_suffice(search, &unit->leaves,
					search_need(search)))
			continue;
		search_set_leaves(search, &unit->leaves);
		search_scope(search);
		if (search->best.found &&
		    ints_has(&unit->leaves, search->best.takings[0].leaf) &&
		    (top == NONE || !ints_has(&topology->units[top].leaves,
					      search->best.takings[0].leaf)))
			top = topology->scopes.at[i];
	}
	return top;
}
