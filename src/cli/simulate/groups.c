/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/simulate/simulate.h"

wait_groups_t runs_group_waits(const runs_t *runs, bool by_account)
{
	const history_t *history = runs->at->scenario.history;
	wait_groups_t groups = {
		{ runs->arena }, ARENA_NEW(runs->arena, waits_t *, runs->count)
	};
	int *ids = xcalloc(history->count, sizeof(*ids));
	bool has_any = false;

	for (int i = 0; i < history->count; i++) {
		const char *name = by_account ? history->jobs[i].account
					      : history->jobs[i].partition;

		has_any |= !!name;
		ids[i] = names_add(&groups.names, name ? name : "-");
	}
	for (int i = 0; i < runs->count; i++) {
		groups.waits[i] =
			ARENA_NEW(runs->arena, waits_t, groups.names.count);
		result_group_waits(runs->at[i].result, &runs->at[i].scenario,
				   ids, groups.names.count, groups.waits[i]);
	}
	xfree(ids);
	return has_any ? groups : (wait_groups_t) { { runs->arena } };
}
