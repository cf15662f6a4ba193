/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "topology/future.h"

static int by_time(const void *a, const void *b)
{
	return ORDER(*(const time_t *) a, *(const time_t *) b);
}

/* The distinct times from which on there are at least the job's fewest nodes.
 */
static int list_times(const candidates_t *candidates, time_t *times)
{
	const survey_t *survey = candidates->survey;
	int count = 0, kept = 0,
	    lacking = MAX(candidates->method.shape.min_nodes, 1);

	for (int i = 0; i < survey->count; i++) {
		time_t free = survey->free_at[survey->members[i].index];

		if (!candidates->findings[survey->members[i].class]
			     .traits.gives[0] ||
		    free > survey->latest)
			continue;
		if (free > survey->earliest)
			times[count++] = free;
		else
			lacking--;
	}
	if (lacking <= 0) {
		times[count++] = survey->earliest;
		lacking = 1;
	}
	qsort(times, count, sizeof(*times), by_time);
	for (int i = lacking - 1; i < count; i++) {
		if (!kept || times[kept - 1] != times[i])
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
	time_t *times =
		xmalloc_nz((candidates->survey->count + 1) * sizeof(*times));
	int count = list_times(candidates, times), too_early = NONE,
	    fits = count;
	time_t start;

	/* The first time often does; if the last does not, none can. */
	while (too_early + 1 < fits) {
		int at = too_early == NONE ? 0
			 : fits == count   ? count - 1
					   : (too_early + fits) / 2;

		*(fits_at(candidates, times[at]) ? &fits : &too_early) = at;
	}
	start = fits < count ? times[fits] : 0;
	xfree(times);
	return start;
}
