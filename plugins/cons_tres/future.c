/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cons_tres/future.h"

#include "util/sort.h"

/* The distinct times from which on at least the job's fewest nodes are free. */
static int list_times(const node_avail_t *avail, entry_t *times)
{
	const sample_state_t *survey = avail->survey;
	int lacking = MAX(avail->method.shape.min_nodes, 1);
	int count = 0, kept = 0;

	for (int i = 0; i < survey->run_count; i++) {
		const class_run_t *run = &survey->runs[i];

		if (avail->tres[run->class].traits.tres_avail[0] &&
		    run->free_at <= MAX(survey->latest, survey->earliest))
			times[count++] = (entry_t) { run->free_at, run->count };
	}
	sort_entries(times, count);
	for (int i = 0; i < count; i++) {
		lacking -= times[i].item;
		if (lacking <= 0 &&
		    (!kept || times[kept - 1].key != times[i].key))
			times[kept++] = times[i];
	}
	return kept;
}

static bool fits_at(const node_avail_t *avail, time_t when)
{
	candidates_t *candidates = node_avail_candidates(avail, when);
	bool fits = place_exists(candidates, &avail->method.shape,
				 avail->trial->room);

	candidates_destroy(candidates);
	return fits;
}

time_t future_start(const node_avail_t *avail)
{
	entry_t *times = xmalloc_nz(avail->survey->run_count * sizeof(*times));
	int count = list_times(avail, times), too_early = NONE, fits = count;
	time_t start;

	/* The first time often does; if the last does not, none can. */
	while (too_early + 1 < fits) {
		int at = too_early == NONE ? 0
			 : fits == count   ? count - 1
					   : (too_early + fits) / 2;

		*(fits_at(avail, times[at].key) ? &fits : &too_early) = at;
	}
	start = fits < count ? times[fits].key : 0;
	xfree(times);
	return start;
}
