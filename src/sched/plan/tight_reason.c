/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/plan/plan.h"

wait_t tight_describe(const topology_t *topology, tight_kind_t kind,
		      const tight_note_t *note)
{
	wait_t wait = { .tight.until =
				note->until == FOREVER ? 0 : note->until };
	int most = note->most;

	if (kind == TIGHT_SWITCH)
		wait.tight.levels = most;
	else
		wait.tight.leaves = most;
	if (kind == TIGHT_SWITCH && most > 1)
		wait.text = xstrdup_printf(
			"wants a tight place, under one switch of level %d",
			most - 1);
	else if (kind == TIGHT_LEAVES && topology->kind == TOPOLOGY_BLOCK)
		wait.text = xstrdup_printf(
			"wants a tight place, on %d base block%s", most,
			most > 1 ? "s" : "");
	else
		wait.text = xstrdup_printf("wants a tight place, on %d %s",
					   most, most > 1 ? "leaves" : "leaf");
	return wait;
}
