/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/state/state.h"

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
	int times = list_times(entries, count, shape), too_early = NONE,
	    fits = times;

	/* The first time often does; if the last does not, none can. */
	for (int at = 0; too_early + 1 < fits;
	     at = fits == times ? times - 1 : (too_early + fits) / 2) {
		candidates_t *candidates = free_by(context, entries[at].key);

		if (place_test(candidates, shape, room) == PLACE_FITS)
			fits = at;
		else
			too_early = at;
		candidates_destroy(candidates);
	}
	return fits < times ? entries[fits].key : 0;
}

time_t earliest_by_count(const time_t *free_at, const ints_t *indexes,
			 int nodes, time_t start, time_t end)
{
	time_t latest = end ? MAX(end, start) : INT64_MAX - 1;
	entry_t *later = xmalloc_nz((indexes->count + 1) * sizeof(*later));
	int count = 0, lacking = nodes, coming = 0;

	for (int i = 0; i < indexes->count && lacking > 0; i++) {
		time_t time = free_at[indexes->at[i]];

		if (time <= start) {
			lacking--;
		} else if (time <= latest) {
			if (!count || later[count - 1].key != time)
				later[count++] = (entry_t) { time, 0 };
			later[count - 1].item++;
			coming++;
		}
	}
	if (lacking > coming)
		start = 0;
	else if (lacking > 0)
		sort_entries(later, count);
	for (int i = 0; start && lacking > 0; lacking -= later[i++].item)
		start = later[i].key;
	xfree(later);
	return start;
}
