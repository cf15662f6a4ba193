/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/earliest.h"

/* Keeps the distinct times from which on the job's fewest nodes are free. */
static int list_times(entry_t *entries, int count, const shape_t *shape)
{
	int lacking = MAX(shape->min_nodes, 1), kept = 0;

	sort_entries(entries, count);
	for (int i = 0; i < count; i++) {
		lacking -= entries[i].item;
		if (lacking <= 0 &&
		    (!kept || entries[kept - 1].key != entries[i].key))
			entries[kept++] = entries[i];
	}
	return kept;
}

time_t earliest_start(entry_t *entries, int count, const shape_t *shape,
		      const int64_t *room, free_by_fn free_by,
		      const void *context)
{
	int times = list_times(entries, count, shape);
	int too_early = NONE, fits = times;

	/* The first time often does; if the last does not, none can. */
	while (too_early + 1 < fits) {
		int at = too_early == NONE ? 0
			 : fits == times   ? times - 1
					   : (too_early + fits) / 2;
		candidates_t *candidates = free_by(context, entries[at].key);

		if (place_test(candidates, shape, room) == PLACE_FITS)
			fits = at;
		else
			too_early = at;
		candidates_destroy(candidates);
	}
	return fits < times ? entries[fits].key : 0;
}
