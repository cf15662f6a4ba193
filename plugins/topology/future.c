/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "topology/future.h"

#include "util/sort.h"

/* The distinct times from which on at least the job's fewest nodes are free. */
static int list_times(const candidates_t *candidates, entry_t *times)
{
	const survey_t *survey = candidates->survey;
	int lacking = MAX(candidates->method.shape.min_nodes, 1);
	int count = 0, kept = 0;

	for (int i = 0; i < survey->run_count; i++) {
		const run_t *run = &survey->runs[i];

		if (candidates->findings[run->class].traits.gives[0] &&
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

static bool fits_at(const candidates_t *candidates, time_t when)
{
	offer_t *offer = candidates_offer(candidates, when);
	bool fits = place_exists(offer, &candidates->method.shape,
				 candidates->trial->room);

	offer_destroy(offer);
	return fits;
}

time_t future_start(const candidates_t *candidates)
{
	entry_t *times =
		xmalloc_nz(candidates->survey->run_count * sizeof(*times));
	int count = list_times(candidates, times), too_early = NONE,
	    fits = count;
	time_t start;

	/* The first time often does; if the last does not, none can. */
	while (too_early + 1 < fits) {
		int at = too_early == NONE ? 0
			 : fits == count   ? count - 1
					   : (too_early + fits) / 2;

		*(fits_at(candidates, times[at].key) ? &fits : &too_early) = at;
	}
	start = fits < count ? times[fits].key : 0;
	xfree(times);
	return start;
}
