/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "simulate/internal.h"

/*
 * An even item is a job's end, and the odd one after it the start. Ends come
 * first.
 */
static int list_events(const history_t *history, entry_t *events)
{
	int count = 0;

	for (int is_start = 0; is_start <= 1; is_start++) {
		for (int i = 0; i < history->count; i++) {
			const past_job_t *job = &history->jobs[i];

			if (job->start != NO_START)
				events[count++] = (entry_t) {
					job->start + (is_start ? 0 : job->run),
					2 * i + is_start
				};
		}
	}
	sort_entries(events, count);
	return count;
}

static void stop_at(tally_t *tally, run_span_t **span, time_t now)
{
	tally_stop(tally, *span, now);
	xfree(*span);
}

time_t recount(controller_t *controller, const scenario_t *scenario,
	       tally_t *tally, result_t *result)
{
	const history_t *history = scenario->history;
	entry_t *events = xcalloc(history->count, 2 * sizeof(*events));
	run_span_t **spans = xcalloc(history->count, sizeof(run_span_t *));
	int count = list_events(history, events);
	time_t now = events->key,
	       until = scenario->until ? scenario->until : INT64_MAX;

	for (int i = 0; i < count && events[i].key <= until; i++) {
		int job = events[i].item / 2;
		time_t next =
			i + 1 < count ? MIN(events[i + 1].key, until) : now;
		grant_t grant;

		if (events[i].item % 2) {
			grant = controller_recorded_grant(controller,
							  &history->jobs[job]);
			spans[job] = xmalloc(sizeof(run_span_t));
			*spans[job] = tally_start(tally, &history->jobs[job],
						  &grant, now);
		} else {
			stop_at(tally, &spans[job], now);
		}
		if (next > now)
			tally_sample(tally, now);
		draw_pass(tally_draw(tally), now, next);
		now = next;
	}
	for (int i = 0; i < history->count; i++) {
		result->jobs += history->jobs[i].start != NO_START &&
				history->jobs[i].submit <= until;
		if (spans[i]) {
			result->node_hours_running +=
				tally_node_hours(spans[i], now);
			stop_at(tally, &spans[i], now);
		}
	}
	xfree(events);
	xfree(spans);
	return now;
}
