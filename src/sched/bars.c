/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sched/bars.h"

bars_t bars_find(arena_t *arena, pick_t *pick, const viewpoint_t *view)
{
	const sched_job_t *job = pick->job;
	bars_t bars = { 0 };

	/* Which plans bind a job that yields depends on its start. */
	for (int i = 0; !job->yields && i < job->request.count; i++) {
		const demand_t *demand = &job->request.at[i];
		const resource_t *resource =
			&pick->sched->model->resources[demand->resource];
		debit_t need = { resource->first + resource->count - 1,
				 demand->amount };

		if (resource->mode == MODE_1 || !resource->count ||
		    !pick_is_within(pick, need.layer))
			continue;
		if (resource->mode == MODE_3)
			need.amount = pick_least_total(pick, demand);
		if (!need.amount)
			continue;
		*ARENA_PUSH(arena, bars.at, bars.count) = starts_full_spans(
			arena, pick->sched->ledger, view, need);
	}
	return bars;
}

time_t bars_first_clear(const bars_t *bars, time_t start)
{
	for (int i = 0; start && i < bars->count; i++)
		start = starts_first_clear(&bars->at[i], start);
	return start;
}
